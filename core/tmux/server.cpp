#include "core/tmux/server.hpp"

#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::tmux {
namespace {

std::string exactly(const std::string& session) {
  return '=' + session + ':';
}

// The spaces keep it from being taken for an option or for the end of a command.
std::string as_bar_text(const std::string& text, std::size_t cells) {
  return ' ' + text::replace_all(text::fit(text::one_line(text), cells), "#", "##") + ' ';
}

os::Finished checked(os::Finished finished) {
  if (finished.code != 0) {
    throw Refusal(message("tmux_failed", "tmux failed: {}", text::one_line(finished.err)));
  }
  return finished;
}

// tmux limits a command to a few KB, and gives meaning to some characters in it.
void write_launch_file(const os::Path& file, const os::Command& command) {
  std::string words = command.directory.string() + '\0';
  for (const std::string& word : command.argv) {
    words.append(word).push_back('\0');
  }
  os::write_file(file, words);
}

}  // namespace

Server::Server(os::Paths paths, const std::string& search_path) : paths_(std::move(paths)) {
  const auto program = os::find_program("tmux", search_path);
  if (!program) {
    throw Refusal(
        message("tmux_missing",
                "terminals need tmux 3.3 or later, and it is not on the PATH. Install it, as with "
                "`apt install tmux`. The queue, /q and `cmdq tell` work without it."));
  }
  program_ = *program;
}

os::Command Server::command(const std::vector<std::string>& words) const {
  constexpr std::size_t longest_socket_path = 100;
  const os::Path socket = paths_.tmux_socket();
  os::Command command{
      .argv = {program_, "-u", "-S",
               socket.native().size() > longest_socket_path ? socket.filename() : socket},
      .directory = paths_.state_dir};
  command.argv.insert(command.argv.end(), words.begin(), words.end());
  return command;
}

os::Finished Server::run(const std::vector<std::string>& words, std::string_view input) const {
  return os::run(command(words), input);
}

pid_t Server::start(const std::string& session, const os::Command& program) const {
  os::make_private_directory(paths_.terminals());
  const os::Path launch_file = paths_.terminals() / session;
  write_launch_file(launch_file, program);

  // On a command line a token would be there for all to see. So tmux copies the variables from this
  // client into the session, and forgets those that it inherits if this call starts the server.
  std::vector<std::string> words{"-f", os::shared_file("tmux.conf")};
  std::vector<std::string> names;
  for (const auto& [name, value] : program.environment) {
    names.push_back(name);
    words.insert(words.end(), {"set-environment", "-gu", name, ";"});
  }
  words.insert(words.end(), {"set", "-g", "update-environment", text::join(names, " "), ";",
                             "new-session", "-d", "-P", "-F", "#{pane_pid}", "-s", session,
                             os::sibling_program("cmdq-keeper"), "terminal", launch_file});
  os::Command client = command(words);
  client.environment = program.environment;
  os::Finished finished;
  // A server whose last session has just ended may still answer, and then leave.
  os::poll_until(std::chrono::seconds(2), [&] {
    finished = os::run(client);
    return finished.code == 0 || !text::contains(finished.err, "server exited");
  });
  return text::parse_number<pid_t>(text::trim(checked(finished).out)).value_or(0);
}

std::optional<pid_t> Server::process_of(const std::string& session) const {
  return text::parse_number<pid_t>(
      text::trim(run({"list-panes", "-t", exactly(session), "-F", "#{pane_pid}"}).out));
}

void Server::remove(const std::string& session) const {
  run({"kill-session", "-t", exactly(session)});
}

void Server::collect_ended() const {
  run({"run-shell", "true"});
}

void Server::label(const std::string& session, const std::string& name,
                   const std::string& project) const {
  run({"set", "-t", exactly(session), "@name", as_bar_text(name, 28), ";", "set", "-t",
       exactly(session), "@project", as_bar_text(project, 60)});
}

std::string Server::screen(const std::string& session) const {
  return run({"capture-pane", "-p", "-J", "-S", "-200", "-t", exactly(session)}).out;
}

bool Server::is_watched(const std::string& session) const {
  return text::contains(describe_clients(session), "focused");
}

std::string Server::describe_clients(const std::string& session) const {
  const std::string format =
      "tmux #{version} #{client_width}x#{client_height} #{client_termname} #{client_flags}";
  return run({"list-clients", "-t", exactly(session), "-F", format}).out;
}

void Server::attach(const std::string& session) const {
  // -N, or it could start a server with all of this shell's environment; -E keeps the session's.
  std::vector<std::string> words{"-N", "attach-session", "-E", "-t", exactly(session)};
  // Most terminals that have 24-bit colour say so only in this variable, which tmux 3.3 ignores.
  if (const auto colours = os::env("COLORTERM"); colours == "truecolor" || colours == "24bit") {
    words.insert(words.begin(), {"-T", "RGB"});
  }
  os::Command client = command(words);
  client.environment = os::current_environment();
  client.environment.erase("TMUX");  // It may well be inside the person's own.
  os::run_in_foreground(client);
}

void Server::paste(const std::string& session, const std::string& text) const {
  checked(run({"load-buffer", "-b", session, "-", ";", "paste-buffer", "-p", "-d", "-b", session,
               "-t", exactly(session)},
              text::harmless(text)));
}

void Server::press_escape(const std::string& session) const {
  // The person may be scrolling back, and tmux would then take the key for itself.
  checked(run({"copy-mode", "-q", "-t", exactly(session), ";", "send-keys", "-t", exactly(session),
               "Escape"}));
}

void Server::copy(const std::string& text) const {
  checked(run({"load-buffer", "-w", "-"}, text));
}

bool show_own_pane(const os::Path& program, const std::string& pane, pid_t process) {
  os::Command tmux{.argv = {program, "display-message", "-p", "-t", pane, "#{pane_pid}"},
                   .environment = os::current_environment()};
  if (text::parse_number<pid_t>(text::trim(os::run(tmux).out)) != ::getsid(process)) {
    return false;
  }
  const char* enter = os::env("TMUX") ? "switch-client" : "attach-session";
  tmux.argv = {program, "select-window", "-t", pane, ";", "select-pane", "-t", pane};
  tmux.argv.insert(tmux.argv.end(), {";", enter, "-t", pane});
  os::run_in_foreground(tmux);
  return true;
}

}  // namespace cmdq::tmux

#include "tests/e2e/interactive.hpp"

#include <algorithm>
#include <iostream>

#include "core/text/text.hpp"

namespace cmdq::test {

void Interactive::TearDown() {
  if (HasFailure()) {
    std::cerr << screen() << terminals_tmux({"capture-pane", "-p"}).out
              << cmdq({"term", "list"}).out << cmdq({"held"}).out << cmdq({"notifications"}).out;
  }
  tmux({"kill-server"});
  for (const pid_t client : clients_) {
    eventually("the client to exit", [&] { return !is_alive(client); });
  }
  cmdq({"term", "kill", "--all", "--yes"});
  terminals_tmux({"kill-server"});
  EndToEnd::TearDown();
}

os::Path Interactive::trust(const std::string& project) {
  os::Path directory = home.make_project(project);
  if (!trusted_.contains(directory)) {
    trusted_[directory] = {{"hasTrustDialogAccepted", true}};
    os::write_file(home.root() / ".claude.json",
                   json{{"hasCompletedOnboarding", true}, {"projects", trusted_}}.dump());
  }
  return directory;
}

void Interactive::open_window(const Words& command, const std::string& project) {
  Words words{"new-session", "-d", "-x", "140", "-y", "40", "-c", trust(project)};
  words.insert(words.end(), command.begin(), command.end());
  eventually("a window", [&] { return tmux(words).code == 0; });  // The last server may be leaving.
}

void Interactive::open_session(const std::string& project, const Words& arguments) {
  Words command{gate("bin/claude"), "--permission-mode", "manual"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  open_window(command, project);
  clients_.push_back(await_state("idle").at("pid"));
  see("Sonnet");
}

os::Finished Interactive::tmux(Words words) {
  words.insert(words.begin(),
               {"/usr/bin/env", "tmux", "-u", "-S", gate("tmux"), "-f", "/dev/null"});
  return os::run({.argv = words, .environment = home.environment()});
}

os::Finished Interactive::terminals_tmux(Words words) {
  words.insert(words.begin(), {"/usr/bin/env", "tmux", "-u", "-S", home.paths().tmux_socket()});
  return os::run({.argv = words, .environment = home.environment()});
}

void Interactive::see(const std::string& text) {
  eventually(text + " on the screen", [&] { return text::contains(screen(), text); });
}

void Interactive::stop_seeing(const std::string& text) {
  eventually(text + " to leave the screen", [&] { return !text::contains(screen(), text); });
}

void Interactive::paste(const std::string& text) {
  tmux({"set-buffer", text, ";", "paste-buffer", "-p", "-d"});
}

void Interactive::type(const std::string& line) {
  paste(line);
  see(line);
  press("Enter");
}

void Interactive::click(const std::string& row, const std::string& label) {
  see(row);
  const auto has_row = [&](const std::string& line) {
    return text::contains(line, row) && text::contains(line, label);
  };
  // The client ignores a click on what has only just been drawn.
  eventually("a click on " + label + " to change " + row, [&] {
    const Words lines = text::split(screen(), '\n');
    const auto line = std::ranges::find_if(lines, has_row);
    if (line == lines.end()) {
      return true;
    }
    const std::string place = std::to_string(text::width(line->substr(0, line->rfind(label))) + 1) +
                              ';' + std::to_string(line - lines.begin() + 1);
    tmux({"send-keys", "-l", "\x1b[<0;" + place + "M\x1b[<0;" + place + "m"});
    return os::poll_until(std::chrono::seconds(5), [&] {
      return std::ranges::none_of(text::split(screen(), '\n'), has_row);
    });
  });
}

json Interactive::await_state(const std::string& state) {
  json sessions;
  eventually("the session to be " + state, [&] {
    sessions = query({"sessions", "--all"});
    return !sessions.empty() && sessions[0]["state"] == state;
  });
  return sessions[0];
}

std::vector<json> Interactive::turns() {
  std::vector<json> found = requests();
  std::erase_if(found, [](const json& request) { return request["tools"] == 0; });
  return found;
}

json Interactive::await_prompt(const std::string& text) {
  json found;
  eventually("the prompt " + text, [&] {
    for (const json& request : turns()) {
      if (found.is_null() &&
          text::contains(request["user_texts"].back().get<std::string>(), text)) {
        found = request;
      }
    }
    return !found.is_null();
  });
  return found;
}

Words Interactive::prompts() {
  Words found;
  for (const json& request : turns()) {
    found.emplace_back(text::trim(request["user_texts"].back().get<std::string>()));
  }
  return found;
}

}  // namespace cmdq::test

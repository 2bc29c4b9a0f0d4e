#include "tests/e2e/fixture.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <array>
#include <csignal>
#include <ctime>
#include <iostream>

#include "core/text/text.hpp"

namespace cmdq::test {
namespace {

os::Path pinned_client(const std::string& name = "claude") {
  os::Path client = CMDQ_BUILD_DIR "/clients/" + name;
  if (!std::filesystem::exists(client)) {
    throw std::runtime_error("the pinned " + name + " is missing; scripts/test installs it");
  }
  return client;
}

}  // namespace

void eventually(const std::string& what, const std::function<bool()>& condition) {
  // A shorter one shows a failure sooner, while a test is being written.
  const std::chrono::seconds patience(std::stoi(os::env("CMDQ_PATIENCE").value_or("90")));
  if (!os::poll_until(patience, condition)) {
    throw std::runtime_error("gave up waiting for " + what);
  }
}

bool is_alive(pid_t process) {
  const std::string state =
      os::run({.argv = {"/bin/ps", "-o", "stat=", "-p", std::to_string(process)}}).out;
  return !state.empty() && !text::contains(state, "Z");
}

std::string contents(const os::Path& file) {
  return os::read_file(file, std::string::npos).value_or("");
}

double parse_time(const std::string& rfc3339) {
  std::tm fields{};
  if (::strptime(rfc3339.c_str(), "%Y-%m-%dT%H:%M:%SZ", &fields) == nullptr) {
    throw std::runtime_error(rfc3339 + " is not a time");
  }
  return static_cast<double>(::timegm(&fields));
}

EndToEnd::EndToEnd() : EndToEnd(pinned_client()) {}

EndToEnd::EndToEnd(const os::Path& client) : home(CMDQ_BUILD_DIR "/bin/cmdq", client) {
  home.environment()["CLAUDE_CODE_MAX_RETRIES"] = "0";
}

WithFakeClient::WithFakeClient() : EndToEnd(CMDQ_TESTS_DIR "/e2e/fake-claude") {}

void EndToEnd::TearDown() {
  if (HasFailure()) {
    std::cerr << cmdq({"list"}).out << contents(home.paths().broker_log());
  }
}

os::Finished EndToEnd::cmdq(const Words& words, std::string_view input) {
  return home.cmdq(words, input);
}

std::string EndToEnd::succeed(const Words& words, std::string_view input) {
  const os::Finished finished = cmdq(words, input);
  if (finished.code != 0) {
    throw std::runtime_error("cmdq " + text::join(words, " ") + " failed: " + finished.out +
                             finished.err);
  }
  return finished.out;
}

json EndToEnd::query(Words words) {
  words.insert(words.begin() + 1, "--json");
  return json::parse(succeed(words));
}

pid_t EndToEnd::in_background(const Words& words, const std::string& output) {
  const os::Fd nothing = os::open_file("/dev/null", O_RDONLY);
  const os::Fd out = os::open_file(gate(output), O_WRONLY | O_CREAT | O_APPEND);
  os::Command command = home.command(words);
  command.fds = {nothing.get(), out.get(), out.get()};
  return os::spawn(command);
}

void EndToEnd::expect_refusal(const Words& words, int code, const std::string& cause) {
  SCOPED_TRACE(text::join(words, " "));
  const json before = query({"list", "--all"});
  const os::Finished finished = cmdq(words);
  EXPECT_EQ(finished.code, code);
  EXPECT_THAT(finished.err, HasSubstr(cause));
  EXPECT_EQ(query({"list", "--all"}), before);
}

void EndToEnd::set(const std::string& key, const std::string& value) {
  succeed({"config", "set", key, value});
}

std::string EndToEnd::add(const std::string& project, const std::string& prompt, Words options) {
  options.insert(options.begin(), {"add", "-C", home.make_project(project), prompt});
  return query(options).at("id").dump();
}

os::Finished EndToEnd::on_terminal(const Words& words, const std::string& typed,
                                   unsigned short columns) {
  const os::Fd master(::posix_openpt(O_RDWR | O_NOCTTY));
  if (!master || ::grantpt(master.get()) != 0 || ::unlockpt(master.get()) != 0) {
    os::fail("open", "a terminal");
  }
  const winsize size{.ws_row = 24, .ws_col = columns};
  ::ioctl(master.get(), TIOCSWINSZ, &size);
  os::Command command = home.command(words);
  pid_t child = 0;
  {
    const os::Fd slave = os::open_file(::ptsname(master.get()), O_RDWR | O_NOCTTY);
    command.fds = {slave.get(), slave.get(), slave.get()};
    child = os::spawn(command);
  }
  os::write_all(master.get(), typed, "the terminal");
  std::string out;
  std::array<char, 4096> chunk{};
  for (ssize_t got = 0; (got = ::read(master.get(), chunk.data(), chunk.size())) > 0;) {
    out.append(chunk.data(), static_cast<std::size_t>(got));
  }
  return {.code = os::wait_for_exit(child), .out = text::replace_all(out, "\r\n", "\n")};
}

json EndToEnd::await_status(const std::string& id, const std::string& status) {
  json task;
  eventually("#" + id + " to be " + status,
             [&] { return (task = show(id)).at("status") == status; });
  return task;
}

json EndToEnd::settled(const std::string& id) {
  return json::parse(cmdq({"wait", id, "--timeout", "90", "--json"}).out).at(0);
}

std::string EndToEnd::session_of(const std::string& project, const std::string& prompt,
                                 Words options) {
  return settled(add(project, prompt, std::move(options))).at("session_id");
}

json EndToEnd::holds() {
  return query({"status"}).at("accounts").at(0).at("holds");
}

pid_t EndToEnd::broker_pid() {
  const json pid = query({"status"}).at("broker").at("pid");
  return pid.is_null() ? 0 : pid.get<pid_t>();
}

std::vector<json> EndToEnd::requests() {
  const std::string log = contents(home.request_log());
  std::vector<json> parsed;
  for (const std::string& line : text::split(log.substr(0, log.rfind('\n') + 1), '\n')) {
    parsed.push_back(json::parse(line));
  }
  return parsed;
}

void EndToEnd::await_requests(std::size_t count) {
  eventually(counted(count, "request").english(), [&] { return requests().size() >= count; });
}

os::Finished EndToEnd::hook(const Words& words, const std::string& payload, pid_t claude) {
  os::Command command = home.command(words);
  command.argv.front() = CMDQ_BUILD_DIR "/bin/cmdq-hook";
  command.environment["CLAUDE_PID"] = std::to_string(claude);
  return os::run(command, payload);
}

void EndToEnd::send_event(const std::string& session, const std::string& project,
                          const std::string& event, pid_t claude) {
  hook(
      {"event"},
      json{{"session_id", session}, {"cwd", home.make_project(project)}, {"hook_event_name", event}}
          .dump(),
      claude);
}

std::string EndToEnd::set_up_codex(const std::string& directory) {
  if (!std::filesystem::exists(gate("bin/codex"))) {
    std::filesystem::create_symlink(pinned_client("codex"), gate("bin/codex"));
  }
  const os::Path codex_home = home.make_project(directory);
  std::filesystem::copy(CMDQ_TESTS_DIR "/e2e/codex-home/auth.json", codex_home);
  os::write_file(codex_home / "config.toml",
                 text::replace_all(contents(CMDQ_TESTS_DIR "/e2e/codex-home/config.toml"),
                                   "STAND_IN", home.environment().at("ANTHROPIC_BASE_URL")));
  return codex_home;
}

os::Path EndToEnd::install_copies() {
  os::Path programs = home.make_project("prefix/bin");
  for (const char* name :
       {"cmdq", "cmdq-hook", "cmdq-keeper", "cmdq-screen", "cmdq-web", "cmdq-broker"}) {
    std::filesystem::copy(os::Path(CMDQ_BUILD_DIR "/bin") / name, programs / "new");
    std::filesystem::rename(programs / "new", programs / name);
  }
  home.use_program(programs / "cmdq");
  return programs;
}

std::string EndToEnd::make_image(const std::string& name) {
  std::filesystem::copy(CMDQ_TESTS_DIR "/e2e/pixel.png", gate(name));
  return gate(name);
}

void EndToEnd::open_gate(const std::string& name) {
  os::write_file(gate(name), "");
}

pid_t EndToEnd::await_pid(const std::string& name) {
  eventually(name, [&] { return contents(gate(name)).ends_with('\n'); });
  return std::stoi(contents(gate(name)));
}

}  // namespace cmdq::test

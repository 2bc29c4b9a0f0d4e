#include "standin/sealed_home.hpp"

#include <cstdio>
#include <cstdlib>

namespace cmdq::standin {
namespace fs = std::filesystem;

SealedHome::SealedHome(os::Path cmdq, const os::Path& claude) : cmdq_(std::move(cmdq)) {
  for (const char* name : {"bin", "tmp"}) {
    fs::create_directory(root() / name);
  }
  fs::create_symlink(claude, root() / "bin/claude");

  os::Pipe input = os::make_pipe();
  os::Pipe output = os::make_pipe();
  api_ = os::spawn({.argv = {cmdq_.parent_path() / "cmdq-standin", root()},
                    .fds = {input.read_end.get(), output.write_end.get(), STDERR_FILENO}});
  api_input_ = std::move(input.write_end);
  output.write_end = os::Fd();
  std::string port = os::read_up_to(output.read_end.get(), 16);
  if (port.empty()) {
    throw std::runtime_error("the stand-in API did not start");
  }
  port.pop_back();

  environment_ = {{"HOME", root()},
                  {"CMDQ_HOME", root() / "cmdq"},
                  {"TMPDIR", root() / "tmp"},
                  {"PATH", (root() / "bin").string() + ":/usr/local/bin:/usr/bin:/bin"},
                  {"LANG", "C.UTF-8"},
                  {"DBUS_SYSTEM_BUS_ADDRESS", "unix:path=" + (root() / "no-bus").string()},
                  {"ANTHROPIC_BASE_URL", "http://127.0.0.1:" + port},
                  {"CLAUDE_CODE_OAUTH_TOKEN", "made-up-token"},
                  {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"}};
}

SealedHome::~SealedHome() {
  try {
    if (fs::exists(paths().web_lock())) {
      cmdq({"web", "--stop"});
    }
    if (fs::exists(paths().store())) {
      cmdq({"stop"});
    }
    api_input_ = os::Fd();
    os::wait_for_exit(api_);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "while cleaning up: %s\n", error.what());
  }
}

os::Paths SealedHome::paths() const {
  const os::Path home = environment_.at("CMDQ_HOME");
  return {.config_dir = home, .state_dir = home};
}

void SealedHome::set_script(const std::string& json) const {
  os::replace_file(root() / "script.json", json, os::Survive::crash);
}

os::Path SealedHome::make_project(const std::string& name) const {
  fs::create_directories(root() / name);
  return root() / name;
}

os::Command SealedHome::command(const std::vector<std::string>& arguments) const {
  os::Command command{.argv = {cmdq_}, .environment = environment_, .directory = root()};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  return command;
}

os::Finished SealedHome::cmdq(const std::vector<std::string>& arguments,
                              std::string_view input) const {
  return os::run(command(arguments), input);
}

}  // namespace cmdq::standin

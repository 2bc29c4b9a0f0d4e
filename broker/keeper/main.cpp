#include <cstdio>
#include <exception>

#include "broker/keeper/keeper.hpp"
#include "core/agents/env_command.hpp"
#include "core/os/secret_holder.hpp"

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 1 && words[0] == "broker") {
      return cmdq::keeper::keep_broker() ? 0 : 1;
    }
    if (words.size() > 1 && words[0] == "notifier") {
      return cmdq::keeper::keep_notifier({words.begin() + 1, words.end()}) ? 0 : 1;
    }
    if (words.size() == 4 && words[0] == "logs") {
      cmdq::keeper::keep_logs({.state_dir = words[1]}, std::chrono::days(std::stoi(words[2])),
                              std::chrono::days(std::stoi(words[3])));
      return 0;
    }
    if (words.size() == 2 && words[0] == "terminal") {
      cmdq::keeper::become_terminal(words[1]);
    }
    if (words.size() == 2 && words[0] == "secrets") {
      cmdq::os::hold_secrets({.state_dir = words[1]});
      return 0;
    }
    if (!words.empty() && words[0] == "client") {
      return cmdq::agents::become_client(std::span(words).subspan(1));
    }
    if (words.size() == 2 && words[0] == "shell") {
      return cmdq::keeper::run_shell(words[1]);
    }
    if (words.size() > 4 && words[0] == "run") {
      cmdq::keeper::keep_run(words[1], words[2], words[3], {words.begin() + 4, words.end()});
      return 0;
    }
    std::fputs("cmdq-keeper is started by cmdq. See `cmdq --help`.\n", stderr);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cmdq-keeper: %s\n", error.what());
    return 1;
  }
}

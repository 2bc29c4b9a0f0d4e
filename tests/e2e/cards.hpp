#pragma once

#include <unistd.h>

#include <algorithm>

#include "tests/e2e/screen.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {

// With the plugin installed, a broker running, and "shop" in git.
class WithCards : public OnScreen {
 protected:
  void SetUp() override {
    OnScreen::SetUp();
    trust("blog");
    make_repository(gate("shop"));
    succeed({"setup", "--yes"});
    succeed({"start"});
  }

  // Returns its id.
  std::string await_card(const std::string& kind, const std::string& summary = "") {
    std::string id;
    eventually("a card of kind " + kind + " " + summary, [&] {
      for (const json& card : query({"inbox"})) {
        id = id.empty() && card["kind"] == kind &&
                     text::contains(card["summary"].get<std::string>(), summary)
                 ? card["id"].dump()
                 : id;
      }
      return !id.empty();
    });
    return id;
  }

  std::string await_closing(const std::string& id) {
    json closed;
    eventually("card " + id + " to close",
               [&] { return !(closed = query({"inbox", id})["closed"]).is_null(); });
    return closed;
  }

  // Until a request brings the model this, as in a tool's result.
  void await_news(const std::string& text) {
    eventually("the model to get " + text, [&] {
      return std::ranges::any_of(requests(), [&](const json& request) {
        return text::contains(request["news"].get<std::string>(), text);
      });
    });
  }

  // An event as this process's own session in "shop" would send it.
  std::string event(const std::string& name, json fields = json::object()) {
    fields.update({{"session_id", "s"}, {"cwd", gate("shop")}, {"hook_event_name", name}});
    return fields.dump();
  }

  // A turn in which the commands are run.
  void turn(const std::string& commands) {
    hook({"event"}, event("UserPromptSubmit"));
    shell(gate("shop"), commands);
    hook({"event"}, event("Stop"));
  }

  struct WaitingHook {
    pid_t process = 0;
    os::Fd output = os::file_holding("");

    std::string answer() const {
      EXPECT_EQ(os::wait_for_exit(process), 0);
      return os::read_back(output);
    }
  };

  WaitingHook ask(const std::string& tool, const json& input, Words options = {},
                  pid_t client = ::getpid()) {
    options.insert(options.begin(), {"hook", "event"});
    const os::Fd payload =
        os::file_holding(event("PermissionRequest", {{"tool_name", tool}, {"tool_input", input}}));
    WaitingHook waiting;
    os::Command command = home.command(options);
    command.environment["CLAUDE_PID"] = std::to_string(client);
    command.fds = {payload.get(), waiting.output.get(), STDERR_FILENO};
    waiting.process = os::spawn(command);
    return waiting;
  }
};

}  // namespace cmdq::test

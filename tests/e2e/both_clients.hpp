#pragma once

#include "tests/e2e/fixture.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {

// Each test runs once with either real client, in the repository "shop".
class WithBothClients : public EndToEnd, public ::testing::WithParamInterface<std::string> {
 protected:
  WithBothClients() { set_up_codex(); }

  static bool is_codex() { return GetParam() == "codex"; }

  // Its agent may run any command, though Codex only in its sandbox.
  std::string queue(const std::string& prompt, Words options = {}) {
    options.insert(options.end(),
                   {is_codex() ? "--agent" : "--allow", is_codex() ? "codex" : "Bash"});
    return add("shop", prompt, std::move(options));
  }

  // These make the steps of the stand-in's script.
  static json run(const std::string& line) {
    return is_codex() ? json{{"tool", "exec_command"}, {"input", {{"cmd", line}, {"login", false}}}}
                      : json{{"tool", "Bash"}, {"input", {{"command", line}}}};
  }
  static json report(const std::string& reply, const std::string& outcome = "done",
                     const std::string& summary = "") {
    return {{"text", reply}, {"outcome", outcome}, {"summary", summary}};
  }
  static json prose(const std::string& text) { return {{"text", text}, {"prose", true}}; }

  void answer(const std::string& phrase, const std::vector<json>& steps) {
    script_[phrase] = steps;
    script(script_.dump());
  }

  // All that the model was told in the latest request.
  std::string last_told() { return requests().back()["user_texts"].dump(); }

  os::Path shop = make_repository(gate("shop"));

 private:
  json script_;
};

inline const auto both_clients = ::testing::Values("claude", "codex");
inline std::string client_name(const ::testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace cmdq::test

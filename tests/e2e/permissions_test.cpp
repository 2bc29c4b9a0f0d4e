#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class Permissions : public EndToEnd {
 protected:
  // The model makes the same call in each turn, and then ends the turn.
  void insist_on(const std::string& phrase, const std::string& tool, const json& input) {
    const json call{{"tool", tool}, {"input", input}};
    const json end{{"text", "over"}};
    script(json{{phrase, {call, end, call, end, call, end}}}.dump());
  }

  os::Path write_test_script(const std::string& project) {
    const os::Path directory = home.make_project(project);
    os::write_file(directory / "test.sh", "echo ran >> tested\n");
    return directory / "tested";
  }
};

TEST_F(Permissions, ADeniedTestCommandRunsAfterAllowDenied) {
  const os::Path tested = write_test_script("shop");
  insist_on("fix the tests", "Bash", {{"command", "sh test.sh"}});
  const auto id = add("shop", "fix the tests");
  const json denied = settled(id);
  EXPECT_EQ(denied["status"], "needs_input");
  EXPECT_EQ(denied["reason"], "denied Bash: sh test.sh");
  EXPECT_THAT(succeed({"show", id}), HasSubstr("cmdq retry 1 --allow-denied"));
  EXPECT_THAT(succeed({"list"}), HasSubstr("cmdq retry 1 --allow-denied"));
  EXPECT_EQ(contents(tested), "");

  succeed({"retry", id, "--allow-denied"});
  const json done = settled(id);
  EXPECT_EQ(done["status"], "done");
  EXPECT_EQ(done["session_id"], denied["session_id"]);
  EXPECT_EQ(contents(tested), "ran\n");
  EXPECT_EQ(settled(add("shop", "fix the tests"))["status"], "needs_input");
}

TEST_F(Permissions, RememberGrantsItToThatProjectAndKeepsTheGlobalRules) {
  const os::Path tested = write_test_script("shop");
  set("run.allow", "WebSearch");
  insist_on("fix the tests", "Bash", {{"command", "sh test.sh"}});
  const auto id = add("shop", "fix the tests");
  settled(id);
  succeed({"retry", id, "--allow-denied", "--remember"});
  EXPECT_EQ(settled(add("shop", "fix the tests"))["status"], "done");
  EXPECT_EQ(contents(tested), "ran\nran\n");
  EXPECT_EQ(query({"config", "get", "run.allow", "-C", "shop"}),
            (json{"WebSearch", "Bash(sh test.sh)"}));
  EXPECT_EQ(query({"config", "get", "run.allow"}), json{"WebSearch"});
}

TEST_F(Permissions, AllowDeniedCoversCommandsAsModelsWriteThem) {
  const Words commands{"sh test.sh 2>&1 | tail -5",
                       "sh test.sh 2>&1 | perl -ne 'print if /a|b/'; perl -e 1",
                       "cd . && CI=1 sh test.sh > out.txt || perl -e 'exit(1)'",
                       "sh test.sh \"$(date)\" *.sh",
                       "(cd . && sh test.sh) | cat - /etc/passwd",
                       "sh <<'END'\nsh test.sh\nEND"};
  for (std::size_t index = 0; index < commands.size(); ++index) {
    SCOPED_TRACE(commands[index]);
    const std::string name = "case" + std::to_string(index);
    const os::Path tested = write_test_script(name);
    insist_on(name, "Bash", {{"command", commands[index]}});
    const auto id = add(name, name);
    ASSERT_EQ(settled(id)["status"], "needs_input");
    succeed({"retry", id, "--allow-denied"});
    EXPECT_EQ(settled(id)["status"], "done");
    EXPECT_EQ(contents(tested), "ran\n");
  }
}

TEST_F(Permissions, AllowDeniedGrantsNoMoreThanWasDeniedButAllowCan) {
  const os::Path tested = write_test_script("shop");
  script(R"({"task": [{"tool": "Bash", "input": {"command": "sh *.md"}}, {},
                      {"tool": "Bash", "input": {"command": "sh test.sh a.md"}}, {},
                      {"tool": "Bash", "input": {"command": "sh test.sh b.md"}}, {}]})");
  const auto id = add("shop", "task");
  settled(id);
  succeed({"retry", id, "--allow-denied"});
  EXPECT_EQ(settled(id)["reason"], "denied Bash: sh test.sh a.md");
  EXPECT_EQ(contents(tested), "");
  succeed({"retry", id, "--allow", "Bash(sh test.sh:*)"});
  EXPECT_EQ(settled(id)["status"], "done");
}

TEST_F(Permissions, TheUsersOwnDenyRuleOutranksAllowDenied) {
  const os::Path tested = write_test_script("shop");
  os::write_file(home.make_project(".claude") / "settings.json",
                 R"json({"permissions": {"deny": ["Bash(sh:*)"]}})json");
  insist_on("task", "Bash", {{"command", "sh test.sh"}});
  const auto id = add("shop", "task");
  settled(id);
  succeed({"retry", id, "--allow-denied"});
  EXPECT_THAT(settled(id)["next_step"], HasSubstr("deny rules"));
  EXPECT_EQ(contents(tested), "");
}

TEST_F(Permissions, AllowDeniedCoversAFileOutsideTheProject) {
  const os::Path outside = home.make_project("else where") / "notes.txt";
  insist_on("note it", "Write", {{"file_path", outside}, {"content", "noted"}});
  const auto id = add("shop", "note it");
  ASSERT_EQ(settled(id)["status"], "needs_input");
  succeed({"retry", id, "--allow-denied"});
  settled(id);
  EXPECT_EQ(contents(outside), "noted");
}

TEST_F(Permissions, ADenialBeforeALimitIsNotForgottenAndAcceptMarksItDone) {
  script(R"({"task": [{"tool": "Bash", "input": {"command": "sh test.sh"}},
                      {"limit": "five_hour", "reset_in": 3600}, {"text": "all done"}]})");
  const auto id = add("shop", "task");
  await_status(id, "waiting_limit");
  succeed({"probe"});
  EXPECT_EQ(settled(id)["reason"], "denied Bash: sh test.sh");
  EXPECT_EQ(query({"accept", id})["status"], "done");
  EXPECT_EQ(succeed({"result", id}), "all done\n");
}

TEST_F(Permissions, GrantedRulesStandBesideTheUsersOwn) {
  const os::Path tested = write_test_script("shop");
  os::write_file(home.make_project(".claude") / "settings.json",
                 R"json({"permissions": {"allow": ["Bash(perl:*)"]}})json");
  insist_on("task", "Bash", {{"command", "perl -e 1 && sh test.sh"}});
  EXPECT_EQ(settled(add("shop", "task", {"--allow", "bash(sh test.sh)"}))["status"], "done");
  EXPECT_EQ(contents(tested), "ran\n");
}

TEST_F(Permissions, TheWarningAboutAnUntrustedProjectIsPassedOn) {
  os::write_file(home.make_project("shop/.claude") / "settings.json",
                 R"json({"permissions": {"allow": ["Bash(sh test.sh)"]}})json");
  const auto id = add("shop", "task");
  EXPECT_THAT(succeed({"wait", id}), HasSubstr("has not been trusted"));
  EXPECT_EQ(show(id)["warnings"].size(), 1);
}

TEST_F(Permissions, ASandboxThatCannotStartHoldsTheAccountRatherThanRunWithoutIt) {
  set("run.sandbox", "true");
  home.environment()["PATH"] = home.root() / "bin";  // No bubblewrap here.
  EXPECT_EQ(settled(add("shop", "task"))["status"], "queued");
  EXPECT_EQ(holds().at(0)["kind"], "setup");
  EXPECT_EQ(requests().size(), 0);
}

using FirstAdd = WithFakeClient;

TEST_F(FirstAdd, AsksOnceOnATerminalAndNeverInAScript) {
  succeed({"add", "finish"});
  EXPECT_FALSE(std::filesystem::exists(home.paths().config_file()));
  const os::Finished first = on_terminal({"add", "finish"}, "what?\n2\n");
  EXPECT_EQ(first.code, 0);
  EXPECT_THAT(first.out, HasSubstr("What may they do?"));
  EXPECT_EQ(query({"config", "get", "run.sandbox"}), true);
  EXPECT_THAT(on_terminal({"add", "finish"}, "").out, Not(HasSubstr("What may they do?")));
}

TEST_F(FirstAdd, LeavingTheQuestionUnansweredAddsNothing) {
  EXPECT_EQ(on_terminal({"add", "finish"}, "\x04").code, 1);
  EXPECT_EQ(query({"list"}), json::array());
}

TEST_F(FirstAdd, BypassIsRefusedForRootAndOtherwiseNeedsConsent) {
  const bool is_root = ::geteuid() == 0;
  const Words add_bypass{"add", "finish", "--permission-mode", "bypasspermissions"};
  const os::Finished refused = cmdq(add_bypass);
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.err, HasSubstr(is_root ? "root" : "consent"));
  EXPECT_EQ(on_terminal(add_bypass, "no\n").code, 1);
  EXPECT_EQ(query({"list"}), json::array());

  EXPECT_EQ(on_terminal(add_bypass, "YES\n").code, is_root ? 1 : 0);
  EXPECT_EQ(query({"config", "get", "claude.bypass_consent"}), !is_root);
}

TEST_F(FirstAdd, ATaskDoesNotRunInBypassModeWithoutConsent) {
  succeed({"pause"});
  const auto id = add("shop", "touch ran; finish");
  set("run.permission_mode", "bypassPermissions");
  succeed({"unpause"});
  EXPECT_THAT(settled(id)["reason"], HasSubstr("consent"));
  EXPECT_FALSE(std::filesystem::exists(home.root() / "shop/ran"));
}

}  // namespace
}  // namespace cmdq::test

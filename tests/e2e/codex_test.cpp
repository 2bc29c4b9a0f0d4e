#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class Codex : public EndToEnd {
 protected:
  Codex() { set_up_codex(); }

  std::string add_codex(const std::string& project, const std::string& prompt, Words options = {}) {
    options.insert(options.end(), {"--agent", "codex"});
    return add(project, prompt, options);
  }
  static json command(const std::string& line) {
    return {{"tool", "exec_command"}, {"input", {{"cmd", line}, {"login", false}}}};
  }
};

TEST_F(Codex, ALimitedTaskContinuesItsThreadWhileClaudeTasksRunOn) {
  script(json{
      {"port it",
       {command("touch made"), {{"limit", "five_hour"}, {"reset_in", 7200}}, {{"text", "ported"}}}}}
             .dump());
  const auto id = add_codex("shop", "port it", {"--model", "special"});
  const auto child = add("shop", "then this", {"--under", id});
  const json limited = await_status(id, "waiting_limit");
  EXPECT_EQ(limited["reason"], "5-hour limit");
  EXPECT_NEAR(parse_time(holds()[0]["until"]), requests().back()["at"].get<double>() + 7200, 2);
  EXPECT_TRUE(std::filesystem::exists(gate("shop/made")));

  const auto held = add_codex("docs", "held too");
  EXPECT_EQ(settled(add("blog", "for claude"))["status"], "done");
  EXPECT_EQ(show(held)["runs"], 0);
  expect_refusal({"run", held}, 1, "5-hour limit");
  const auto behind = add("docs", "behind it");
  EXPECT_THAT(show(behind)["next_step"].dump(), HasSubstr("cmdq move " + held + " --bottom"));
  succeed({"move", held, "--bottom"});
  EXPECT_EQ(settled(behind)["status"], "done");
  succeed({"rm", held});

  succeed({"probe"});
  EXPECT_EQ(settled(child)["status"], "done");
  EXPECT_EQ(show(id)["response"], "ported");
  const json last = requests().back();
  EXPECT_EQ(last["session"], limited["session_id"]);
  EXPECT_EQ(last["model"], "special");
  EXPECT_THAT(last["user_texts"].dump(), ::testing::ContainsRegex("port it.*Continue.*then this"));
  EXPECT_THAT(succeed({"logs", id}),
              ::testing::ContainsRegex("> Command: .*touch made.*usage limit.*ported"));
}

TEST_F(Codex, ATaskContinuesByItselfAtTheReset) {
  script(R"({"go": [{"limit": "seven_day", "reset_in": 3}, {"text": "went"}]})");
  set("limits.resume_buffer_secs", "0");
  const json task = settled(add_codex("shop", "go"));
  EXPECT_EQ(task["response"], "went");
  EXPECT_EQ(task["runs"], 2);
}

TEST_F(Codex, ASessionTaskWaitsForAnotherCodexAndRunsInItsDirectoryWithItsModel) {
  script(json{{"by hand", {{{"wait_for", gate("go")}}}}}.dump());
  const os::Fd nothing = os::file_holding("");
  const pid_t other = os::spawn(
      {.argv = {gate("bin/codex"), "exec", "--skip-git-repo-check", "-m", "chosen", "by hand"},
       .environment = home.environment(),
       .directory = home.make_project("shop"),
       .fds = {nothing.get(), nothing.get(), nothing.get()},
       .lifetime = os::Lifetime::with_parent});
  await_requests(1);
  const std::string process = "codex (process " + std::to_string(other) + ")";
  EXPECT_THAT(cmdq({"resume", requests()[0]["session"]}).err, HasSubstr(process));
  EXPECT_THAT(reason("1"), HasSubstr(process));

  open_gate("go");
  os::wait_for_exit(other);
  EXPECT_EQ(settled("1")["status"], "done");
  EXPECT_EQ(show("1")["path"], gate("shop"));
  EXPECT_EQ(requests().back()["model"], "chosen");
  EXPECT_EQ(requests().back()["user_texts"], json({"by hand", "Continue where you left off."}));
}

TEST_F(Codex, AnApiKeyReachesARunOnlyWhenAllowed) {
  home.environment()["CODEX_API_KEY"] = "paid-key";
  settled(add_codex("shop", "one"));
  EXPECT_THAT(requests().back()["authorization"].dump(), Not(HasSubstr("paid-key")));
  set("codex.api_billing", "true");
  settled(add_codex("shop", "two"));
  EXPECT_EQ(requests().back()["authorization"], "Bearer paid-key");
}

TEST_F(Codex, PaidCreditsHoldTheAccountAndKeepFinishedWork) {
  script(R"({"last": [{"overage": true, "reset_in": 3600}]})");
  EXPECT_EQ(settled(add_codex("shop", "last"))["status"], "done");
  EXPECT_THAT(reason(add_codex("shop", "next")), HasSubstr("paid overage"));
}

TEST_F(Codex, ARefusedApprovalIsNotDone) {
  json escalating = command("touch ~/outside");
  escalating["input"].update(
      {{"sandbox_permissions", "require_escalated"}, {"justification", "x"}});
  script(json{
      {"leave", {escalating, {{"text", "All done."}}}},
      {"patch",
       {command("apply_patch <<'E'\n*** Begin Patch\n*** Add File: .git/x\n+x\n*** End Patch\nE"),
        {{"text", "All done."}}}}}
             .dump());
  const json task = settled(add_codex("shop", "leave"));
  EXPECT_EQ(task["status"], "needs_input");
  EXPECT_THAT(task["reason"].dump(), HasSubstr("touch ~/outside"));
  EXPECT_THAT(settled(add_codex("shop", "patch"))["reason"].dump(), HasSubstr(".git/x"));
}

TEST_F(Codex, AnExpiredLoginHoldsItsAccountAndDoctorSaysSo) {
  EXPECT_THAT(cmdq({"doctor"}).out, HasSubstr("~/.codex is logged in"));
  script(R"({"work": [{"status": 403, "text": "expired"}]})");
  const json task = settled(add_codex("shop", "work"));
  EXPECT_EQ(task["status"], "queued");
  EXPECT_EQ(task["failed_attempts"], 0);
  EXPECT_THAT(cmdq({"doctor"}).out, HasSubstr("codex is held: login needed"));
}

TEST_F(Codex, UsageComesWithNoModelRequest) {
  succeed({"account", "set", "codex", "--codex-home", "~/.codex"});
  const json account = query({"usage", "--refresh"})["accounts"][0];
  EXPECT_EQ(account["agent"], "codex");
  EXPECT_EQ(account["plan"], "plus");
  EXPECT_EQ(account["five_hour"]["used_percent"], 42);
  EXPECT_EQ(account["seven_day"]["used_percent"], 13);
  EXPECT_TRUE(requests().empty());
}

TEST_F(Codex, ImagesAreCheckedAndCopiedOnAddingAndReachBothAgents) {
  const auto image = make_image("사진 #1.png");
  os::write_file(gate("notes.png"), "text");
  expect_refusal({"add", "x", "-i", image + ",missing.png"}, 2, "no image file missing.png");
  expect_refusal({"add", "x", "-i", gate("notes.png")}, 2, "not a PNG");
  os::write_file(gate("half.png"), contents(image).substr(0, 40));
  expect_refusal({"add", "x", "-i", gate("half.png")}, 2, "cut short");
  expect_refusal({"add", "x", "-i", ""}, 2, "needs the name");
  succeed({"pause"});
  add("shop", "look", {"-i", image + "," + image});
  add_codex("shop", "look", {"-i", image, "--image", make_image("a,b.png")});
  std::filesystem::remove(image);
  succeed({"unpause"});
  succeed({"wait"});

  ASSERT_EQ(requests().size(), 2);
  EXPECT_EQ(requests()[0]["images"], 2);
  EXPECT_EQ(requests()[1]["images"], 2);
  succeed({"clean"});
  EXPECT_TRUE(std::filesystem::is_empty(home.paths().images()));
}

TEST_F(Codex, EachAccountHasItsOwnHomeAndHoldsAndIsNeverSwapped) {
  const auto work = set_up_codex("work-home");
  script(R"({"at work": [{"limit": "five_hour", "reset_in": 3600}]})");
  for (const char* name : {"todo", "Model", "json", "help"}) {
    expect_refusal({"account", "set", name, "--agent", "codex", "--home", work}, 2, "is an option");
  }
  succeed({"account", "set", "Work", "--agent", "codex", "--home", work});
  const auto limited = add("shop", "at work", {"--work"});
  await_status(limited, "waiting_limit");
  EXPECT_TRUE(std::filesystem::exists(work + "/sessions"));
  EXPECT_EQ(settled(add_codex("blog", "at home"))["status"], "done");
  EXPECT_EQ(show(add("a", "x", {"--account", "work"}))["reason"], "5-hour limit");
  EXPECT_EQ(show(add("b", "x", {"--codex-home", work + "/"}))["account"], "work");
  home.environment()["CODEX_HOME"] = work;
  EXPECT_EQ(show(add_codex("c", "x"))["account"], "work");
  expect_refusal({"add", "x", "--play"}, 2, "--play");
  expect_refusal({"add", "x", "--work", "--agent", "claude"}, 2, "is for codex");

  succeed({"account", "remove", "work"});
  EXPECT_EQ(show(limited)["account"], "codex-2");
  EXPECT_EQ(show(limited)["reason"], "5-hour limit");
}

class CodexQueue : public Codex {
 protected:
  os::Command as_cq(const Words& words) {
    os::Command command = home.command(words);
    command.argv.front() = CMDQ_BUILD_DIR "/bin/cq";
    command.environment["CQ_HOME"] = command.environment.extract("CMDQ_HOME").mapped();
    command.environment["CQ_CODEX_BIN"] = CMDQ_BUILD_DIR "/clients/codex";
    command.environment["CQ_NOTIFY"] = "0";
    return command;
  }
  os::Finished cq(const Words& words) { return os::run(as_cq(words)); }
};

TEST_F(CodexQueue, ItsWordsAndVariablesAreAccepted) {
  std::filesystem::remove(gate("bin/codex"));
  set("notify.command", "cat >>~/notified");
  script(json{{"job", {{{"wait_for", gate("go")}}}}}.dump());
  EXPECT_EQ(cq({"alias", "set", "main", "--codex-home", "~/.codex"}).code, 0);
  EXPECT_THAT(cq({"alias", "list"}).out, ::testing::ContainsRegex("main +codex"));
  const pid_t replaced = broker_pid();
  const os::Fd output = os::file_holding("");
  os::Command foreground = as_cq({"worker"});
  foreground.fds = {output.get(), output.get(), output.get()};
  const pid_t worker = os::spawn(foreground);
  eventually("the worker to take over", [&] { return broker_pid() == worker; });
  EXPECT_NE(worker, replaced);

  EXPECT_EQ(json::parse(cq({"add", "job", "--json"}).out)["account"], "main");
  cq({"add", "another"});
  await_status("1", "running");
  EXPECT_EQ(cq({"wait", "--timeout", "300"}).code, 124);
  EXPECT_EQ(json::parse(cq({"list", "--status", "pending", "--json"}).out).size(), 1);
  open_gate("go");
  EXPECT_EQ(cq({"wait", "--timeout", "90000"}).code, 0);
  EXPECT_EQ(json::parse(cq({"list", "--status", "completed", "--json"}).out).size(), 2);
  EXPECT_THAT(cq({"logs", "worker"}).out, HasSubstr("#2 is Done"));
  EXPECT_THAT(cq({"add", "--todo", "later"}).out, HasSubstr("`cq promote 3`"));

  succeed({"stop"});
  EXPECT_EQ(os::wait_for_exit(worker), 0);
  EXPECT_THAT(os::read_back(output), HasSubstr("#1 is Done"));
  EXPECT_EQ(contents(gate("notified")), "");
}

}  // namespace
}  // namespace cmdq::test

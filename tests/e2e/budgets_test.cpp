#include <ctime>

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class Budgets : public EndToEnd {
 protected:
  Budgets() { set("budget.reserve_percent", "30%"); }
  void await_reason(const std::string& id, const std::string& part) {
    eventually(part, [&] { return text::contains(reason(id), part); });
  }
};

TEST_F(Budgets, AReserveHoldsTheQueueUntilTheReset) {
  script(R"({"first": [{"used": 80, "reset_in": 12}]})");
  succeed({"pause"});
  const auto first = add("shop", "first");
  const auto second = add("blog", "second");
  succeed({"unpause"});
  await_reason(second, "budget.reserve_percent: 80% of the 5-hour window is used");
  const double reset = parse_time(show(second)["not_before"]);
  EXPECT_EQ(query({"status"})["accounts"][0]["ceilings"]["five_hour"]["percent"], 70);
  EXPECT_EQ(settled(second)["status"], "done");
  EXPECT_EQ(show(first)["runs"], 1);
  ASSERT_EQ(requests().size(), 2);
  EXPECT_GE(requests().back()["at"].get<double>(), reset);
}

TEST_F(Budgets, ARunThatCrossesTheCeilingStopsAndRunOverridesThatInItsSession) {
  script(json{{"go",
               {{{"tool", "Bash"}, {"input", {{"command", "sleep 1"}}}, {"used", 75}},
                {{"used", 76}, {"wait_for", gate("stopped")}}}}}
             .dump());
  const auto id = add("shop", "go");
  const json stopped = await_status(id, "waiting_limit");
  EXPECT_THAT(stopped["reason"].dump(), HasSubstr("budget.reserve_percent"));
  EXPECT_EQ(stopped["failed_attempts"], 0);
  open_gate("stopped");
  succeed({"run", id});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(requests().back()["session"], stopped["session_id"]);
}

TEST_F(Budgets, CodexIsFollowedInItsRolloutFile) {
  set_up_codex();
  script(json{
      {"go",
       {{{"tool", "exec_command"}, {"input", {{"cmd", "true"}, {"login", false}}}, {"used", 90}},
        {{"wait_for", gate("end")}}}}}
             .dump());
  const auto id = add("shop", "go", {"--agent", "codex"});
  EXPECT_THAT(await_status(id, "waiting_limit")["reason"].dump(),
              HasSubstr("90% of the 5-hour window"));
  open_gate("end");
  const json spent = query({"usage", "--by", "task"}).at(0);
  EXPECT_EQ(spent["five_hour_percent"], 90 - 42);
  EXPECT_EQ(spent["input_tokens"], 2000);
}

TEST_F(Budgets, TheQueueYieldsAfterAPromptOfYourOwnAndSpareWorkWaits) {
  set("budget.yield_percent", "80");
  EXPECT_EQ(settled(add("shop", "brings the figures"))["status"], "done");
  await_reason(add("docs", "some day", {"--spare"}), "--spare");
  hook({"event"},
       R"({"session_id": "mine", "hook_event_name": "UserPromptSubmit", "prompt": "hi"})");
  send_event("mine", "blog", "Stop");
  const auto id = add("shop", "later");
  await_reason(id, "budget.yield_percent");
  set("budget.yield_percent", "0");
  EXPECT_EQ(settled(id)["status"], "done");
}

using Ledger = EndToEnd;

TEST_F(Ledger, ItSaysWhereTheQuotaWentAndThePlanGoesByIt) {
  set("budget.auto", "false");
  EXPECT_THAT(succeed({"status"}), HasSubstr("may use everything"));
  EXPECT_THAT(succeed({"plan"}), ::testing::ContainsRegex("may use everything.*no history"));
  script(R"({"first": [{"used": 10}], "second": [{"used": 50}]})");
  settled(add("shop", "first"));
  settled(add("blog", "second"));
  const json projects = query({"usage", "--by", "Project"});
  EXPECT_EQ(projects[0]["path"], gate("blog"));
  EXPECT_EQ(projects[0]["five_hour_percent"], 40);
  EXPECT_EQ(projects[0]["output_tokens"], 20);
  EXPECT_EQ(projects[0]["estimated"], false);
  EXPECT_EQ(projects[1]["estimated"], true);

  succeed({"pause"});
  set("budget.reserve_percent", "20");
  add("shop", "fits");
  add("shop", "does not");
  const json plan = query({"plan"});
  EXPECT_EQ(plan["little_history"], true);
  const json reset = query({"status"})["accounts"][0]["five_hour"]["resets_at"];
  EXPECT_LT(plan["tasks"][0]["done_at"], reset);
  EXPECT_GE(plan["tasks"][1]["done_at"], reset);
  EXPECT_EQ(plan["resets"].at(0)["at"], reset);
  succeed({"clean"});
  EXPECT_THAT(succeed({"usage", "--by", "task"}), HasSubstr("#2 blog: (deleted)"));
}

TEST_F(Ledger, ARunThatNeverReportsStillGetsItsPartOfAnOverlap) {
  script(json{{"first", {{{"used", 10}}}},
              {"silent", {{{"wait_for", gate("never")}}}},
              {"second", {{{"used", 50}}}}}
             .dump());
  settled(add("shop", "first"));
  const auto silent = add("blog", "silent");
  await_requests(2);
  settled(add("shop", "second"));
  succeed({"cancel", silent});
  await_status(silent, "cancelled");
  open_gate("never");
  double total = 0;
  for (const json& project : query({"usage", "--by", "project"})) {
    total += project["five_hour_percent"].get<double>();
  }
  EXPECT_EQ(total, 40);
}

TEST_F(Ledger, OnlyASessionOnTheSameAccountSharesARunsCost) {
  script(R"({"first": [{"used": 10}], "second": [{"used": 30}], "third": [{"used": 50}]})");
  const auto share_of = [&](const std::string& project, const std::string& prompt) {
    settled(add(project, prompt));
    for (const json& spending : query({"usage", "--by", "project"})) {
      if (spending["path"] == gate(project)) {
        return spending["five_hour_percent"];
      }
    }
    return json();
  };
  settled(add("shop", "first"));
  home.environment()["CLAUDE_CONFIG_DIR"] = home.make_project(".claude-work");
  send_event("on-another", "notes", "PreToolUse");
  home.environment().erase("CLAUDE_CONFIG_DIR");
  EXPECT_EQ(share_of("blog", "second"), 20);
  send_event("on-the-same", "notes", "PreToolUse");
  EXPECT_EQ(share_of("docs", "third"), 10);
}

using BudgetSettings = EndToEnd;

TEST_F(BudgetSettings, OneThatLetsNothingRunIsReportedAtOnce) {
  EXPECT_THAT(cmdq({"config", "set", "budget.weekly_reserve_percent", "100"}).err,
              HasSubstr("no task can ever run"));
  EXPECT_THAT(settled(add("shop", "finish"))["reason"].dump(), HasSubstr("may use nothing"));
  expect_refusal({"config", "set", "budget.back_at", "morning"}, 2, "not a time of day");
}

TEST_F(BudgetSettings, SetUpAsksForNoneAndStatusNamesThoseThatAreSet) {
  set("run.permission_mode", "acceptEdits");
  EXPECT_THAT(on_terminal({"setup"}, "y\n").out, ::testing::EndsWith("load the plugin.\n"));
  EXPECT_THAT(succeed({"status"}), HasSubstr("has yet to learn"));
  set("budget.back_at", "9am");
  set("budget.weekly_reserve_percent", "25%");
  EXPECT_THAT(succeed({"status"}),
              HasSubstr("keeps 80% of the window at 09:00; keeps 25% of the week"));
}

class KeepAwake : public WithFakeClient {
 protected:
  KeepAwake() {
    os::write_file(gate("bin/systemd-inhibit"),
                   "#!/bin/sh\necho $$ >\"$HOME/inhibitor\"\nshift 3\nexec \"$@\"\n");
    std::filesystem::permissions(gate("bin/systemd-inhibit"), std::filesystem::perms::owner_all);
  }
  void await_release(pid_t helper) {
    eventually("the release", [&] { return !is_alive(helper); });
    std::filesystem::remove(gate("inhibitor"));
  }
  void report_limit(int hours_ahead) {
    hook({"statusline"}, json{{"session_id", "s"},
                              {"cost", {{"total_api_duration_ms", hours_ahead}}},
                              {"rate_limits",
                               {{hours_ahead > 5 ? "seven_day" : "five_hour",
                                 {{"used_percentage", 100},
                                  {"resets_at", std::time(nullptr) + (hours_ahead * 3600L)}}}}}}
                             .dump());
  }
};

TEST_F(KeepAwake, ItLastsWhileATaskRunsOrANearResetIsAwaited) {
  const auto id = add("shop", "await go; finish");
  const pid_t helper = await_pid("inhibitor");
  EXPECT_TRUE(is_alive(helper));
  open_gate("go");
  settled(id);
  await_release(helper);

  report_limit(4);
  eventually("a hold", [&] { return !holds().empty(); });
  EXPECT_FALSE(std::filesystem::exists(gate("inhibitor")));
  add("shop", "finish");
  const pid_t waiting = await_pid("inhibitor");
  set("run.keep_awake", "false");
  await_release(waiting);
  set("run.keep_awake", "true");
  const pid_t again = await_pid("inhibitor");
  report_limit(7);
  await_release(again);
}

}  // namespace
}  // namespace cmdq::test

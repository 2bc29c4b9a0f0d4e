#include "core/queue/decide.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace cmdq {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

class Decide : public ::testing::Test {
 protected:
  Candidate& waiting(int id, const std::string& path) {
    return input.waiting.emplace_back(Candidate{
        .id = TaskId{id}, .conversation = ConversationId{id}, .account = "claude", .path = path});
  }

  Pulse& running(int id, const std::string& path) {
    input.runs.push_back({.id = RunId{id},
                          .task = TaskId{id},
                          .conversation = ConversationId{id},
                          .account = "claude",
                          .path = path,
                          .started_awake = now.awake});
    return input.pulses[RunId{id}] = {.last_output = now.awake,
                                      .watchdogs = {.silence = 30min, .duration = 6h}};
  }

  Hold& held_for(Seconds length) {
    return input.holds.emplace_back(Hold{.account = "claude",
                                         .obstacle = {.reason = verbatim("5-hour limit")},
                                         .raised_at = now.wall,
                                         .next_try = now.wall + length,
                                         .newest_run = RunId{10}});
  }

  void pass(Seconds length) {
    now.wall += length;
    now.awake += length;
  }

  Decision decision() const { return decide(input, now); }
  Wait wait_of(int id) const { return decision().waits.at(TaskId{id}); }

  std::vector<std::int64_t> started() const {
    std::vector<std::int64_t> ids;
    for (const Candidate& task : decision().start) {
      ids.push_back(number(task.id));
    }
    return ids;
  }

  DecisionInput input{.max_runs = 3, .max_runs_per_path = 2};
  Now now{.wall = WallTime(1'000'000s), .awake = AwakeTime(500s)};
};

TEST_F(Decide, StartsTheFirstOfEachPathUpToTheCapAndExplainsTheRest) {
  input.max_runs = 2;
  waiting(4, "/c");
  waiting(2, "/a");
  waiting(1, "/a");
  waiting(3, "/b");
  EXPECT_THAT(started(), ElementsAre(1, 3));
  EXPECT_THAT(wait_of(2).reason.english(), HasSubstr("after #1"));
  EXPECT_EQ(wait_of(4).reason.code(), "no_free_run");
}

TEST_F(Decide, AStartedTaskGoesFirstAndKeepsItsPathWhileItBacksOff) {
  input.max_runs = 1;
  waiting(1, "/a");
  waiting(2, "/b");
  Candidate& started_before = waiting(3, "/a");
  started_before.owns_path = true;
  EXPECT_THAT(started(), ElementsAre(3));

  started_before.retry_at = now.wall + 5s;
  EXPECT_THAT(started(), ElementsAre(2));
  EXPECT_EQ(decision().look_again_in, 5s);
}

TEST_F(Decide, ARunThatIsStoppingKeepsItsPath) {
  running(1, "/a");
  input.runs[0].stop_reason = StopReason::cancelled;
  waiting(2, "/a");
  EXPECT_THAT(started(), IsEmpty());
}

TEST_F(Decide, WithNothingToDoThereIsNoTimer) {
  held_for(1h);
  EXPECT_EQ(decision().look_again_in, std::nullopt);
}

TEST_F(Decide, AHoldStartsNothingThenOneProbeAndOnlyOne) {
  held_for(100h);
  waiting(1, "/a");
  waiting(2, "/b");
  pass(99h);
  EXPECT_THAT(started(), IsEmpty());
  EXPECT_EQ(wait_of(2).until, now.wall + 1h);

  pass(1h);
  EXPECT_THAT(started(), ElementsAre(1));
  running(11, "/z");
  EXPECT_THAT(started(), IsEmpty());
}

TEST_F(Decide, AHoldBindsOnlyItsAccountAndFamily) {
  held_for(1h).obstacle.model_family = "opus";
  waiting(1, "/a").model = "claude-opus-5-6";
  waiting(2, "/a").model = "sonnet";
  waiting(3, "/b").model = "sonnet";
  waiting(4, "/c").model = "opus";
  input.waiting.back().account = "work";
  EXPECT_THAT(started(), ElementsAre(3, 4));
}

TEST_F(Decide, ATaskBehindOneThatNeedsAPersonNeedsOneToo) {
  Hold& hold = held_for(1h);
  hold.obstacle.kind = HoldKind::login;
  waiting(1, "/a");
  waiting(2, "/a").account = "work";
  EXPECT_TRUE(wait_of(2).needs_person);
  hold.obstacle.kind = HoldKind::outage;
  EXPECT_FALSE(wait_of(2).needs_person);
}

TEST_F(Decide, RunsThatALimitBindsGetSixtySecondsToFinish) {
  running(1, "/a");
  running(2, "/b");
  input.runs[0].model = "opus";
  held_for(1h).obstacle.model_family = "opus";
  pass(59s);
  EXPECT_THAT(decision().stop, IsEmpty());
  EXPECT_EQ(decision().look_again_in, 1s);
  pass(1s);
  EXPECT_THAT(decision().stop, ElementsAre(Pair(RunId{1}, StopReason::held)));
}

TEST_F(Decide, ARunIsNotStoppedForALimitThatHasResetOrForAnOutage) {
  running(1, "/a");
  held_for(30s);
  held_for(1h).obstacle.kind = HoldKind::outage;
  pass(2min);
  EXPECT_THAT(decision().stop, IsEmpty());
}

TEST_F(Decide, OverageStopsARunAtOnceUnlessItIsWrappingUp) {
  running(1, "/a");
  running(2, "/b").activity = Activity::wrapping_up;
  held_for(1h).obstacle = {.kind = HoldKind::billing, .paid_overage = true};
  EXPECT_THAT(decision().stop, ElementsAre(Pair(RunId{1}, StopReason::held)));
}

TEST_F(Decide, SleepingThroughARunIsNotSilence) {
  running(1, "/a");
  now.wall += 8h;
  EXPECT_THAT(decision().stop, IsEmpty());
  pass(30min);
  EXPECT_THAT(decision().stop, ElementsAre(Pair(RunId{1}, StopReason::silent)));
}

TEST_F(Decide, AResetThatFallsDuringSleepFiresPromptlyOnWaking) {
  held_for(2h);
  waiting(1, "/a");
  EXPECT_EQ(decision().look_again_in, 30s);
  now.wall += 5h;
  now.awake += 30s;
  EXPECT_THAT(started(), ElementsAre(1));
}

TEST_F(Decide, ATaskWaitsForAPersonsTurnInItsPathAndLooksAgainSoon) {
  input.busy_paths = {"/a"};
  waiting(1, "/a");
  waiting(2, "/b");
  EXPECT_THAT(started(), ElementsAre(2));
  EXPECT_EQ(wait_of(1).reason.code(), "person_at_work");
  EXPECT_EQ(decision().look_again_in, session_check_step);
}

TEST_F(Decide, PathsTakeTurnsAtProbingAHoldThatHasNoReset) {
  Hold& hold = held_for(0s);
  Candidate& probed_last = waiting(1, "/a");
  probed_last.owns_path = true;
  probed_last.last_run = RunId{10};
  waiting(2, "/a");
  waiting(3, "/b");
  EXPECT_THAT(started(), ElementsAre(1));
  hold.obstacle.kind = HoldKind::outage;
  EXPECT_THAT(started(), ElementsAre(3));
}

TEST_F(Decide, AChildGoesFirstInItsPathAndPriorityDecidesBetweenPaths) {
  waiting(1, "/a").priority = Priority::high;
  Candidate& child = waiting(2, "/a");
  child.is_child = true;
  child.priority = Priority::low;
  waiting(3, "/b").position = -1;
  waiting(4, "/b").priority = Priority::high;
  EXPECT_THAT(started(), ElementsAre(4, 2));
}

TEST_F(Decide, TasksThatStandAsideBlockNobody) {
  waiting(1, "/a").start_at = now.wall + 10s;
  waiting(2, "/a").after = {.id = TaskId{9}, .status = Status::failed};
  waiting(3, "/a").open_in = verbatim("claude (process 7)");
  waiting(4, "/a");

  EXPECT_THAT(started(), ElementsAre(4));
  EXPECT_EQ(wait_of(1).until, now.wall + 10s);
  EXPECT_TRUE(wait_of(2).needs_person);
  EXPECT_THAT(wait_of(3).reason.english(), HasSubstr("process 7"));
  pass(10s);
  EXPECT_THAT(started(), ElementsAre(1));
}

TEST_F(Decide, WorkUnderWayKeepsItsPathWhileItsSessionIsOpen) {
  Candidate& begun = waiting(1, "/a");
  begun.owns_path = true;
  begun.open_in = verbatim("claude (process 7)");
  waiting(2, "/a");
  EXPECT_THAT(started(), IsEmpty());
  EXPECT_EQ(decision().look_again_in, session_check_step);
}

TEST_F(Decide, AManualRunIgnoresThePauseAndTheGlobalCapButNotItsPathsCap) {
  input.max_runs = 1;
  input.switches.paused = true;
  running(1, "/a");
  waiting(2, "/a").run_now = true;
  waiting(3, "/a").run_now = true;
  EXPECT_THAT(started(), ElementsAre(2));
  EXPECT_EQ(wait_of(3).reason.code(), "no_free_run_in_path");

  input.switches.paused = false;
  input.runs[0].manual = true;
  waiting(4, "/b");
  EXPECT_THAT(started(), ElementsAre(2, 4));
}

TEST_F(Decide, AManualRunWaitsForItsSessionAndItsAccount) {
  running(1, "/a");
  Candidate& task = waiting(2, "/a");
  task.run_now = true;
  task.conversation = ConversationId{1};
  EXPECT_THAT(wait_of(2).reason.english(), HasSubstr("#1 is under way in its session"));
  held_for(1h);
  EXPECT_EQ(wait_of(2).reason.english(), "5-hour limit");
}

TEST_F(Decide, AStalledRunIsStopped) {
  running(1, "/a").activity = Activity::stalled;
  EXPECT_THAT(decision().stop, ElementsAre(Pair(RunId{1}, StopReason::stalled)));
}

TEST_F(Decide, PauseSparesRunsAndStopDoesNot) {
  running(1, "/a");
  waiting(2, "/b");
  input.switches = {.paused = true};
  EXPECT_THAT(started(), IsEmpty());
  EXPECT_THAT(decision().stop, IsEmpty());
  input.switches = {.stopped = true};
  EXPECT_THAT(started(), IsEmpty());
  EXPECT_THAT(decision().stop, ElementsAre(Pair(RunId{1}, StopReason::shutdown)));
}

TEST_F(Decide, ACheckThatIsRetriedWaitsForWorkThatIsUnderWayInItsPath) {
  held_for(1h);
  waiting(1, "/a").needs_agent = false;
  waiting(2, "/b").needs_agent = false;
  waiting(3, "/c").needs_agent = false;
  running(4, "/a");
  waiting(5, "/b").owns_path = true;
  EXPECT_THAT(started(), ElementsAre(3));
  EXPECT_THAT(wait_of(1).reason.english(), HasSubstr("after #4"));
  EXPECT_THAT(wait_of(2).reason.english(), HasSubstr("after #5"));
}

class DecideUnderBudget : public Decide {
 protected:
  DecideUnderBudget() { input.budget.reserve = 30; }
  void report(double percent) { standing().usage.five_hour = {percent, now.wall + 1h, now.wall}; }
  Standing& standing() { return input.standings["claude"]; }
};

TEST_F(DecideUnderBudget, TheCeilingHoldsAndStopsAllButWhatAPersonRuns) {
  report(70);
  running(1, "/a");
  running(2, "/b");
  input.runs.back().manual = true;
  waiting(3, "/c");
  waiting(4, "/d").run_now = true;
  waiting(5, "/e").needs_agent = false;
  input.waiting.back().owns_path = true;
  EXPECT_THAT(decision().stop, ElementsAre(Pair(RunId{1}, StopReason::budget)));
  EXPECT_THAT(started(), ElementsAre(5, 4));
  EXPECT_EQ(wait_of(3).reason.code(), "over_budget");
  EXPECT_EQ(wait_of(3).until, now.wall + 1h);
}

TEST_F(DecideUnderBudget, FewerStartCloseToTheCeiling) {
  waiting(1, "/a");
  waiting(2, "/b");
  waiting(3, "/c");
  report(67);
  EXPECT_THAT(started(), ElementsAre(1, 2));
  report(69);
  EXPECT_THAT(started(), ElementsAre(1));
}

TEST_F(DecideUnderBudget, OldFiguresAreReadFirstAndIfThatFailsOneTaskFindsOut) {
  waiting(1, "/a");
  waiting(2, "/b");
  EXPECT_THAT(started(), IsEmpty());
  EXPECT_THAT(decision().read_usage, ElementsAre("claude"));
  standing().check = {.result = CheckResult::unavailable, .finished_at = now.wall};
  EXPECT_THAT(started(), ElementsAre(1));
  EXPECT_THAT(wait_of(2).reason.english(), HasSubstr("until #1 reports"));
}

TEST_F(DecideUnderBudget, ASpareTaskBlocksNobodyInItsPath) {
  report(10);
  pass(-1s);
  waiting(1, "/a").is_spare = true;
  EXPECT_EQ(wait_of(1).reason.code(), "no_spare_quota");
  waiting(2, "/a");
  EXPECT_THAT(started(), ElementsAre(2));
}

TEST_F(Decide, ATaskFallsBackOnlyAtALimitAndOnlyToAFreeAccount) {
  waiting(1, "/a").fallback = "codex";
  waiting(2, "/b");
  held_for(1h);
  EXPECT_THAT(started(), ElementsAre(1));
  EXPECT_EQ(decision().start.at(0).account, "codex");
  held_for(2h).account = "codex";
  EXPECT_THAT(started(), IsEmpty());
  input.holds.clear();
  held_for(1h).obstacle.kind = HoldKind::login;
  EXPECT_THAT(started(), IsEmpty());
}

}  // namespace
}  // namespace cmdq

#include "core/queue/settle.hpp"

#include <gtest/gtest.h>

#include "core/queue/edits.hpp"
#include "core/queue/next_step.hpp"

namespace cmdq {
namespace {

using namespace std::chrono_literals;

constexpr WallTime ended_at{1'000'000s};

Facts served(Activity activity = Activity::finished) {
  return {.session_id = "s",
          .message_accepted = true,
          .served = true,
          .activity = activity,
          .report = AgentReport()};
}

void run_once(Task& task, Outcome outcome, Facts facts = served(),
              std::optional<StopReason> stop_reason = std::nullopt) {
  begin_run(task, Stage::agent, ended_at);
  settle(task, {.outcome = std::move(outcome),
                .facts = std::move(facts),
                .stop_reason = stop_reason,
                .max_attempts = 2,
                .at = ended_at});
}

Status status_after(StopReason reason, Outcome outcome, Activity activity) {
  Task task;
  run_once(task, std::move(outcome), served(activity), reason);
  EXPECT_EQ(task.failed_attempts, 0);
  return task.status;
}

TEST(Settle, TheReasonForAStopDecidesAndUsesNoAttempt) {
  const Outcome cut_off = outcome::Interrupted{};
  EXPECT_EQ(status_after(StopReason::shutdown, cut_off, Activity::working), Status::interrupted);
  EXPECT_EQ(status_after(StopReason::held, cut_off, Activity::working), Status::waiting_limit);
  EXPECT_EQ(status_after(StopReason::silent, cut_off, Activity::working), Status::failed);
  EXPECT_EQ(status_after(StopReason::cancelled, outcome::Done{}, Activity::finished),
            Status::cancelled);
}

TEST(Settle, FinishedWorkSurvivesAStopButAResultWithBackgroundWorkDoesNot) {
  EXPECT_EQ(status_after(StopReason::held, outcome::Done{}, Activity::finished), Status::done);
  EXPECT_EQ(status_after(StopReason::shutdown, outcome::Done{}, Activity::working),
            Status::interrupted);
}

TEST(Settle, ATaskThatIsParkedAsItsAgentFinishesKeepsItsCheckForLater) {
  Task task;
  begin_run(task, Stage::agent, ended_at);
  Ending ending{.outcome = outcome::Done{}, .facts = served(), .stop_reason = StopReason::parked};
  ending.check = "make test";
  settle(task, ending);
  EXPECT_EQ(task.status, Status::todo);
  EXPECT_EQ(next_stage(task), Stage::check);
}

TEST(NextStep, AllowingADenialIsAdvisedOnlyUntilThatHasProvedUseless) {
  Task task;
  Facts denied = served();
  denied.denials = {{"Bash", "make", {"Bash(make)"}}};
  run_once(task, outcome::Done{}, denied);
  EXPECT_EQ(next_step_for(task, {}).move, Move::allow_denied);
  retry(task, {.allow_denied = true});
  run_once(task, outcome::Done{}, denied);
  EXPECT_EQ(next_step_for(task, {}).move, Move::reply);
  EXPECT_TRUE(next_step_for(task, {}).advice.mentions("no_rule_helps"));
}

TEST(Settle, AFreshRetrySendsTheRepliesThatHaveHadNoAnswer) {
  Task task{.prompt = "prompt"};
  run_once(task, outcome::Done{});
  reply(task, "answered");
  run_once(task, outcome::Done{});
  for (const char* text : {"first", "second"}) {
    reply(task, text);
    run_once(task, outcome::Failed{});
  }
  reply(task, "cancelled before it was sent");
  cancel(task, ended_at);
  reply(task, "third");
  cancel(task, ended_at);
  retry(task, {.fresh = true});
  EXPECT_EQ(next_message(task, "continue"), "prompt\n\nfirst\n\nsecond\n\nthird");
}

TEST(Settle, AFullContextCannotMakeATaskBeginNewSessionsWithoutEnd) {
  Task task;
  run_once(task, outcome::ContextFull{});
  EXPECT_EQ(task.status, Status::queued);
  EXPECT_EQ(task.conversation.session_id, std::nullopt);
  run_once(task, outcome::ContextFull{});
  EXPECT_EQ(task.status, Status::failed);
}

TEST(Settle, APersonsFullSessionIsNotSwappedForOneThatKnowsNothing) {
  Task task{.conversation = {.session_id = "s"}, .targets_session = true};
  run_once(task, outcome::ContextFull{}, {.session_id = "s", .message_accepted = true});
  EXPECT_EQ(task.status, Status::needs_input);
  EXPECT_EQ(task.conversation.session_id, "s");
}

TEST(Settle, CrashesBackOffAndUseAttemptsWhileHoldsDoNot) {
  Task task;
  run_once(task, outcome::Interrupted{});
  EXPECT_EQ(task.retry_at, ended_at + 5s);
  run_once(task, outcome::Held{{.kind = HoldKind::outage}});
  EXPECT_EQ(task.status, Status::queued);
  EXPECT_TRUE(task.owns_path);
  run_once(task, outcome::Transient{});
  EXPECT_EQ(task.status, Status::failed);
  EXPECT_FALSE(task.owns_path);
}

TEST(Settle, ContinueIsSentOnlyWhenTheSessionHasEverythingElse) {
  Task task{.prompt = "prompt"};
  run_once(task, outcome::Interrupted{}, {.session_id = "s"});
  EXPECT_EQ(next_message(task, "continue"), "prompt");
  run_once(task, outcome::Done{});
  reply(task, "reply");
  run_once(task, outcome::Interrupted{}, {.session_id = "s"});
  EXPECT_EQ(next_message(task, "continue"), "reply");
  run_once(task, outcome::Held{});
  EXPECT_EQ(next_message(task, "continue"), "continue");
}

TEST(Settle, AReplyThatAKilledClientMayNotHaveSavedIsRepeated) {
  Task task{.prompt = "prompt"};
  run_once(task, outcome::Done{});
  reply(task, "the reply");
  run_once(task, outcome::Interrupted{.abruptly = true});
  EXPECT_TRUE(next_message(task, "continue").ends_with("do not redo finished work.\n\nthe reply"));
}

TEST(Settle, AReplyToATaskCancelledBeforeItsPromptArrivedCarriesThePrompt) {
  Task task{.prompt = "prompt"};
  run_once(task, outcome::Interrupted{}, {.session_id = "s"}, StopReason::cancelled);
  reply(task, "reply");
  EXPECT_EQ(next_message(task, "continue"), "prompt\n\nreply");
}

TEST(Settle, ACancelledReplyIsNotSentWithTheNext) {
  Task task{.prompt = "prompt"};
  run_once(task, outcome::Done{});
  reply(task, "drop the tables");
  cancel(task, ended_at);
  reply(task, "list the tables");
  EXPECT_EQ(next_message(task, "continue"), "list the tables");
}

TEST(Settle, AMissingSessionRerunsThePromptButNeverAReply) {
  Task task{.prompt = "prompt"};
  run_once(task, outcome::Held{});
  run_once(task, outcome::SessionMissing{}, {});
  EXPECT_EQ(task.conversation.session_id, std::nullopt);
  EXPECT_EQ(next_message(task, "continue"), "prompt");

  run_once(task, outcome::Done{});
  reply(task, "reply");
  run_once(task, outcome::SessionMissing{}, {});
  EXPECT_EQ(task.status, Status::needs_input);
}

TEST(Settle, OnlyQuickUnknownErrorsInARowHoldTheAccount) {
  Account account;
  const auto fail_after = [&](Millis run_time, bool unexplained = true) {
    Outcome outcome = outcome::Failed{.unexplained = unexplained};
    return count_unexplained_failure(account, outcome, {}, run_time).has_value();
  };
  const std::vector held{fail_after(1s), fail_after(1s), fail_after(5min),
                         fail_after(1s), fail_after(1s), fail_after(1s, false),
                         fail_after(1s), fail_after(1s), fail_after(1s)};
  EXPECT_EQ(held, (std::vector{false, false, false, false, false, false, false, false, true}));
}

}  // namespace
}  // namespace cmdq

#include "core/queue/delivery.hpp"

#include <gtest/gtest.h>

#include "core/queue/edits.hpp"
#include "core/queue/next_step.hpp"
#include "core/queue/settle.hpp"

namespace cmdq {
namespace {

class Deliveries : public ::testing::Test {
 protected:
  // Ends the task's next run, in which its stage may have left a setback.
  Stage run(Ending ending = {.exit = {0}}, const std::optional<Setback>& setback = {}) {
    ending.stage = next_stage(task);
    ending.check_rounds = 2;
    begin_run(task, ending.stage, {});
    task.landing.setback = setback;
    settle(task, ending);
    return next_stage(task);
  }
  Stage answer(Claim claim, const std::string& summary) {
    return run({.facts = {.session_id = "s",
                          .message_accepted = true,
                          .served = true,
                          .report = AgentReport{claim, summary}},
                .footprint = Footprint::some,
                .quoted_reply = summary});
  }
  void fail_to_land() { run({.exit = {0}}, Setback{message("any", "a conflict"), "Mend it."}); }

  Task task{.options = {.delivery = Delivery::merge}, .conversation = {.worktree = Worktree()}};
};

TEST_F(Deliveries, RepairsHaveTheirOwnRoundsAndKeepTheSummaryOfTheWork) {
  answer(Claim::done, "The work");
  task.check.rounds = 2;
  for (int round = 1; round <= 2; ++round) {
    EXPECT_EQ(run(), Stage::land);
    fail_to_land();
    EXPECT_EQ(task.follow_up, "Mend it.");
    answer(Claim::done, "The repair");
  }
  run();
  fail_to_land();
  EXPECT_TRUE(is_stuck_on_its_way(task));
  EXPECT_EQ(next_step_for(task, true).move, Move::retry);
  EXPECT_EQ(task.findings.report.value_or(AgentReport()).summary, "The work");

  accept(task, {});
  EXPECT_EQ(work_state_of(task), WorkState::ready);
}

TEST_F(Deliveries, CancellingWithdrawsAMergeOrAPushThatWasAskedForOnce) {
  task.options.delivery = Delivery::keep;
  answer(Claim::done, "The work");
  run();
  send_on(task, {Delivery::pull_request});
  cancel(task, {});
  reply(task, "Only here");
  answer(Claim::done, "More work");
  run();
  EXPECT_EQ(work_state_of(task), WorkState::ready);
}

TEST_F(Deliveries, WorkThatHasLandedIsDoneWhateverStoppedItsRun) {
  answer(Claim::done, "The work");
  run();
  task.landing.fate = WorkFate::merged;
  run({.stop_reason = StopReason::cancelled});
  EXPECT_EQ(task.status, Status::done);
}

TEST_F(Deliveries, AReviewersFailureIsNeitherAnApprovalNorTheTasksFailure) {
  task.options.reviewer = {Agent::codex, "codex"};
  answer(Claim::done, "The work");
  EXPECT_EQ(run(), Stage::review);
  EXPECT_EQ(
      run({.outcome = outcome::Held{{.kind = HoldKind::limit}}, .facts = {.session_id = "other"}}),
      Stage::review);
  EXPECT_EQ(task.conversation.session_id, "s");
  for (const Outcome& outcome :
       {Outcome(outcome::Done()), Outcome(outcome::Failed()), Outcome(outcome::ContextFull())}) {
    run({.outcome = outcome});
    EXPECT_EQ(task.reason.code(), "no_review");
    EXPECT_EQ(task.status, Status::needs_input);
    retry(task, {});
  }
  EXPECT_EQ(answer(Claim::done, "Fine"), Stage::land);
}

TEST_F(Deliveries, AcceptingADoubtLetsItLandAndAReplyIsReviewedAgain) {
  task.options.reviewer = {Agent::codex, "codex"};
  answer(Claim::question, "Which?");
  accept(task, {});
  EXPECT_EQ(run(), Stage::review);
  answer(Claim::done, "Fine");
  run();
  reply(task, "More");
  answer(Claim::done, "More work");
  EXPECT_EQ(run(), Stage::review);
}

}  // namespace
}  // namespace cmdq

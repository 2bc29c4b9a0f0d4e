#include "core/queue/terminal.hpp"

#include <gtest/gtest.h>

namespace cmdq {
namespace {

using namespace std::chrono_literals;

constexpr WallTime present{1'800'000'000s};
constexpr Circumstances usual{.is_alive = true, .input_wait = 8s, .resume_buffer = 5s};

Terminal limited_for(Seconds time) {
  Terminal terminal{.phase = Phase::working};
  enter(terminal, Phase::idle, present);
  meet_limit(terminal, present + time, present);
  return terminal;
}

void expect_due(const Terminal& terminal, const Circumstances& around, Step step,
                WallTime at = {}) {
  const auto due = next_step(terminal, around);
  ASSERT_TRUE(due);
  EXPECT_EQ(due.value_or(Due()).step, step);
  EXPECT_EQ(due.value_or(Due()).at, at);
}

TEST(TerminalRules, ANearResetIsTheClientsUntilTwoMinutesAfterIt) {
  Terminal terminal = limited_for(1h);
  see_menu(terminal, present + 1min);  // The person's own, such as /model.
  expect_due(terminal, usual, Step::nudge, present + 1h + 2min);
  leave_limit(terminal);
  enter(terminal, Phase::working, present + 1h);
  EXPECT_FALSE(next_step(terminal, usual));
}

TEST(TerminalRules, ADistantResetOrTheLimitsMenuClosesItButNeverAPersonsOwn) {
  Terminal with_menu = limited_for(1h);
  see_menu(with_menu, present + 1s);
  expect_due(with_menu, usual, Step::close, present + 2s);
  Terminal distant = limited_for(30h);
  expect_due(distant, usual, Step::close, present + 2s);

  distant.is_adopted = true;
  expect_due(distant, usual, Step::forget);
  expect_due(distant, {.is_alive = true, .resumes_own_sessions = true}, Step::nudge,
             present + 30h + 2min);
}

TEST(TerminalRules, AClosedOneReopensAfterTheResetUnlessPausedOrGivenUp) {
  Terminal terminal = limited_for(1h);
  expect_due(terminal, {}, Step::bury);
  enter(terminal, Phase::waiting_limit, present);
  expect_due(terminal, {.resume_buffer = 5s}, Step::reopen, present + 1h + 5s);
  expect_due(terminal, {.task_has_moved = true}, Step::forget);
  EXPECT_FALSE(next_step(terminal, {.is_paused = true}));
}

TEST(TerminalRules, ThereIsAtMostOneContinuationAReset) {
  Terminal terminal = limited_for(1h);
  note_continuation(terminal, present + 1h);
  meet_limit(terminal, present + 1h, present + 1h + 10s);
  EXPECT_FALSE(terminal.resets_at);
  meet_limit(terminal, present + 6h, present + 1h + 10s);
  EXPECT_EQ(terminal.resets_at, present + 6h);
}

TEST(TerminalRules, ItNotifiesOfAnEndedTurnADialogOrAStuckStartAndNotOfAFreshPrompt) {
  Terminal terminal;
  EXPECT_FALSE(next_step(terminal, {.has_run = true}));
  enter(terminal, Phase::starting, present);
  expect_due(terminal, usual, Step::notify, present + usual_start + 8s);
  enter(terminal, Phase::idle, present);
  EXPECT_FALSE(next_step(terminal, usual));
  for (const Phase waiting : {Phase::needs_input, Phase::idle}) {
    enter(terminal, Phase::working, present);
    enter(terminal, waiting, present + 1min);
    expect_due(terminal, usual, Step::notify, present + 1min + 8s);
    EXPECT_FALSE(next_step(terminal, {.is_alive = true, .input_wait = 0s}));
  }
}

}  // namespace
}  // namespace cmdq

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "core/outbox/order.hpp"

namespace cmdq::outbox {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr WallTime now{Seconds(1'800'000'000)};

Outbox holding(const std::vector<std::string>& texts) {
  Outbox outbox;
  for (const std::string& text : texts) {
    add_entry(outbox, {.id = std::ssize(outbox.entries) + 1, .text = text});
  }
  return outbox;
}

void type(Outbox& outbox, const std::string& line) {
  carry_out(outbox, parse_order(line), now);
}

// Empty if nothing goes.
std::string deliver(Outbox& outbox, const Moment& moment = {}) {
  const Dispatch dispatch = claim(outbox, moment).value_or(Dispatch());
  confirm(outbox, dispatch.ids);
  return dispatch.text;
}

TEST(Orders, AreOnlyAVerbWithNumbersAndAllElseIsText) {
  EXPECT_EQ(parse_order(" \n").verb, Verb::list);
  EXPECT_EQ(parse_order("CLEAR\r\n").verb, Verb::clear);
  EXPECT_THAT(parse_order("mv  #3 １").rows, ElementsAre(3, 1));
  for (const char* text :
       {"clear the cache", "now fix it", "rm 2 files", "hold", "status?", "-- a list"}) {
    EXPECT_EQ(parse_order(text).verb, Verb::hold) << text;
    EXPECT_EQ(parse_order(text).text, text);
  }
  EXPECT_EQ(parse_order(as_typed("rm 2")).text, "rm 2");
}

TEST(Orders, RearrangeTheRowsOrListThem) {
  Outbox outbox = holding({"a", "b\nmore", "c", "d"});
  for (const char* line : {"up 1", "down 4", "up 2", "down 3", "mv 4 1", "rm 3"}) {
    type(outbox, line);
  }
  EXPECT_THAT(describe_rows(outbox), ElementsAre("1. c", "2. b (+1 line)", "3. d"));
  const Outbox before = outbox;
  for (const char* line : {"rm 4", "rm 0", "up -1", "mv 1 9", "mv 1", "rm", "clear 2", "edit 9"}) {
    EXPECT_THAT([&] { type(outbox, line); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("3. d")))
        << line;
  }
  EXPECT_EQ(outbox, before);
}

TEST(Outbox, SendsOneAtATimeAndOnlyWhenIdle) {
  Outbox outbox = holding({"a", "b"});
  EXPECT_FALSE(claim(outbox, {.in_turn = true}));
  EXPECT_FALSE(claim(outbox, {.in_dialog = true}));
  EXPECT_FALSE(claim(outbox, {.editing = 1}));
  EXPECT_TRUE(claim(outbox, {.editing = 2}));
  EXPECT_FALSE(claim(outbox, {}));
  EXPECT_THROW(type(outbox, "rm 1"), std::runtime_error);
  type(outbox, "clear");
  EXPECT_THAT(describe_rows(outbox), ElementsAre("1. (sending) a"));
}

TEST(Outbox, PushesTextIntoATurnButACommandOnlyToTheFront) {
  Outbox outbox = holding({"a", "b", "/compact now"});
  type(outbox, "now 2");
  EXPECT_FALSE(claim(outbox, {.in_turn = true, .in_dialog = true}));
  EXPECT_EQ(deliver(outbox, {.in_turn = true}), "b");
  type(outbox, "now 2");
  EXPECT_FALSE(claim(outbox, {.in_turn = true}));
  const SlashCommand command =
      claim(outbox, {}).value_or(Dispatch()).command.value_or(SlashCommand());
  EXPECT_EQ(command.name, "compact");
  EXPECT_EQ(command.arguments, "now");
}

TEST(Outbox, JoinsUpToACommandAndWithinTheLimitOfAPrompt) {
  const std::string half(max_prompt_bytes / 2, 'x');
  Outbox outbox = holding({"a", "/etc/hosts is odd", "/clear", half, half});
  EXPECT_FALSE(claim(outbox, {.joined = true, .editing = 2}));
  EXPECT_EQ(deliver(outbox, {.joined = true}), "a\n\n/etc/hosts is odd");
  EXPECT_EQ(deliver(outbox, {.joined = true}), "\u200b/clear");
  EXPECT_EQ(deliver(outbox, {.joined = true}), half);
}

TEST(Outbox, NeverResendsAnUnconfirmedClaimByItself) {
  Outbox outbox = holding({"a", "b"});
  serve(outbox, 10);
  claim(outbox, {});
  serve(outbox, 11);
  end_turn(outbox, Pause::none, std::nullopt);
  EXPECT_EQ(deliver(outbox), "");
  EXPECT_EQ(why_waiting(outbox, {}, now).code(), "maybe_sent");
  type(outbox, "send");
  EXPECT_EQ(deliver(outbox), "a");
}

TEST(Outbox, SendsNothingAfterAHeldExit) {
  Outbox outbox = holding({"/exit", "a"});
  deliver(outbox);
  EXPECT_EQ(deliver(outbox), "");
}

TEST(Outbox, KeepsWhatTheClientDropsAndSaysWhy) {
  Outbox outbox = holding({"a"});
  take_back(outbox, claim(outbox, {}).value_or(Dispatch()).ids, "a hook blocked it");
  EXPECT_EQ(deliver(outbox), "");
  EXPECT_EQ(why_waiting(outbox, {}, now).english(), "paused: a hook blocked it");
}

TEST(Outbox, ALimitHoldsLaterEntriesOnlyUntilItsReset) {
  Outbox outbox;
  end_turn(outbox, Pause::limit, now + Seconds(60));
  Outbox later = outbox;
  add_entry(outbox, {.text = "a", .held_at = now});
  EXPECT_EQ(deliver(outbox), "");
  add_entry(later, {.text = "a", .held_at = now + Seconds(61)});
  EXPECT_EQ(deliver(later), "a");
}

TEST(Outbox, AContinuationPassesAPauseAndIsDroppedIfTheSessionGoesOnFirst) {
  Outbox outbox = holding({"a"});
  end_turn(outbox, Pause::limit, now);
  add_entry(outbox,
            {.id = 9, .text = "go on", .source = Source::continuation, .timing = Timing::next});
  Outbox overtaken = outbox;
  EXPECT_EQ(deliver(outbox, {.joined = true}), "go on");
  EXPECT_EQ(deliver(outbox), "");
  begin_turn(overtaken);
  EXPECT_THAT(describe_rows(overtaken), ElementsAre("1. a"));
}

TEST(Outbox, RefusesPastItsLimits) {
  Outbox full = holding(std::vector<std::string>(max_entries, "a"));
  EXPECT_THAT([&] { type(full, "one more"); }, ThrowsMessage<std::runtime_error>(HasSubstr("100")));
  EXPECT_THROW(holding({std::string(max_prompt_bytes + 1, 'x')}), std::invalid_argument);
  EXPECT_THROW(rewrite(full, 1, " "), std::invalid_argument);
}

TEST(Outbox, WhateverHappensEachEntryIsDeliveredExactlyOnce) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Outbox outbox;
    std::map<EntryId, int> deliveries;
    const auto try_sending = [&](const Moment& moment, bool is_dropped) {
      const Dispatch dispatch = claim(outbox, moment).value_or(Dispatch());
      if (is_dropped) {
        take_back(outbox, dispatch.ids, "dropped");
        return;
      }
      confirm(outbox, dispatch.ids);
      std::ranges::for_each(dispatch.ids, [&](EntryId id) { ++deliveries[id]; });
    };
    for (EntryId id = 1; id <= 30; ++id) {
      add_entry(outbox, {.id = id, .text = random() % 5 == 0 ? "/compact" : "text"});
      deliveries[id] = 0;
      const std::array verbs{"up ", "down ", "now ", "mv 1 "};
      type(outbox, verbs.at(random() % verbs.size()) +
                       std::to_string((random() % outbox.entries.size()) + 1));
      end_turn(outbox, static_cast<Pause>(random() % 4), std::nullopt);
      try_sending({.in_turn = random() % 2 == 0, .joined = random() % 2 == 0}, random() % 3 == 0);
    }
    send(outbox);
    for (std::size_t left = outbox.entries.size(); left > 0; --left) {
      try_sending({}, false);
    }
    EXPECT_THAT(deliveries, ::testing::Each(::testing::Pair(::testing::_, 1))) << "seed " << seed;
  }
}

}  // namespace
}  // namespace cmdq::outbox

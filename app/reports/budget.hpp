#pragma once

#include "app/context.hpp"
#include "core/queue/habits.hpp"

// What the queue keeps for the person.
namespace cmdq::app {

// "keeps 20% of each 5-hour window; …", or that the queue may use everything.
Message describe_budget(Context& context);

// `until` is a length such as "3d", or a time with or without "until" before it.
Message go_away(Context& context, const std::string& until);
Message come_back(Context& context);

struct AccountsHabits {
  std::string account;
  Habits habits;
};
// It reads the person's saved sessions first, so it is in transcripts/habits.cpp.
std::vector<AccountsHabits> list_habits(Context& context);

}  // namespace cmdq::app

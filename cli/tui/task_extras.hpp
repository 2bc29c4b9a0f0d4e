#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/tui/desk.hpp"
#include "cli/tui/dialogs.hpp"

namespace cmdq::cli::tui {

// How a task is to run unattended, as the add bar and a card's options set it.
struct Extras {
  std::string check;  // Empty for the project's.
  bool in_worktree = false;
  bool is_spare = false;
  bool falls_back = false;  // To the other agent.

  static Extras of(const Task& task);
  // For `cmdq add`, and for a `cmdq edit` that is to change `before` into these.
  Words options(Agent agent, const Extras& before) const;
  // "check, worktree"; empty for none.
  std::string summary(Desk& desk) const;
};

// One for each, which passes on all of them with that one changed.
std::vector<Choice> choices_for(Desk& desk, const Extras& extras,
                                const std::function<void(const Extras&)>& accept);

}  // namespace cmdq::cli::tui

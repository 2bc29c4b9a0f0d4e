#pragma once

#include "app/tasks/spec.hpp"
#include "tui/dialogs.hpp"

namespace cmdq::tui {

// How a task is to run unattended, as the add bar and a task's options set it.
struct Extras {
  std::string check;  // Empty for the project's.
  bool in_worktree = false;
  bool is_spare = false;
  bool falls_back = false;  // To the other agent.
  bool merges = false;
  bool opens_pull_request = false;
  bool is_reviewed = false;
  // Each of these is empty to leave it as it is.
  std::string base;
  std::string max_time;
  std::string max_quota;

  std::string after;
  std::string tags;

  static Extras of(const Task& task);
  // Fills in what it takes to change `before` into these.
  void put_into(app::TaskSpec& spec, Agent agent, const Extras& before) const;
  // "check, worktree"; empty for none.
  std::string summary(Ui& ui) const;
};

// One for each, which passes on all of them with that one changed.
std::vector<Choice> choices_for(Ui& ui, const Extras& extras,
                                const std::function<void(const Extras&)>& accept);

}  // namespace cmdq::tui

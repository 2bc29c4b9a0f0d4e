#pragma once

#include "core/board/board.hpp"
#include "core/config/settings.hpp"
#include "core/store/store.hpp"

// Gathers what decide() needs from the store, the settings and the processes outside the queue.
namespace cmdq::engine {

// For a Candidate or a Run. It runs no program.
std::string working_tree_of(store::Store& store, const std::string& path,
                            const std::string& project);

struct Surroundings {
  const config::Settings& settings;
  const std::vector<board::Session>& sessions;
  WallTime now;
};

// By account.
std::map<std::string, Standing> standings(store::Store& store, const Surroundings& around);

// With the tasks that could start next, and also those in `asked_about`, which must be waiting.
// With `only_in`, what a task waits for is still true, but one that would start may have rivals
// in other paths.
DecisionInput decision_input(store::Store& store, const Surroundings& around,
                             const std::vector<const Task*>& asked_about = {},
                             const store::SomePaths& only_in = {});

// "claude (process 4242, tmux pane %3)", if some process has the session open.
std::optional<std::string> session_holder(const Account& account, const std::string& session_id,
                                          const std::vector<board::Session>& sessions);

// Has a task started out of turn. Throws std::runtime_error, saying why, if it could not start now.
// Call it inside a write transaction.
void run_now(store::Store& store, TaskId id, const Surroundings& around);

}  // namespace cmdq::engine

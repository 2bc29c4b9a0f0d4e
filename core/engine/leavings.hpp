#pragma once

#include "core/queue/blocker.hpp"
#include "core/store/store.hpp"

// What tasks leave behind in a checkout that they share, so that nobody builds on it unawares.
namespace cmdq::engine {

// Set if another task has left a merge or the like half done where this one would run. One that a
// person began stops nothing, since finishing it may be the task. This runs no program.
std::optional<Blocker> half_done_operation(store::Store& store, const Task& task);

// For a task whose agent is about to start: finds the unfinished edits and the branch that others
// have left in its checkout, and notes that on both sides. Returns what the agent has yet to be
// told, which is mostly nothing. This runs git, so call it outside a transaction.
std::string pass_on_leavings(store::Store& store, const Task& task);

}  // namespace cmdq::engine

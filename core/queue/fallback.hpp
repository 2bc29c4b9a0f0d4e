#pragma once

#include <string>

#include "core/queue/chain.hpp"
#include "core/queue/task.hpp"

namespace cmdq {

// Moving a task that a limit holds to the agent that it was given as its fallback.

// Whether this step goes along when an earlier one moves.
bool follows_a_move(const Task& step);

// The task starts over there with what it was last asked. Options that only the old agent knows
// are put aside. `usual_mode` is the permission mode that the settings give the old agent.
// `is_first` is false for the later steps of its chain.
void fall_back(Task& task, const Fallback& to, const std::string& usual_mode, bool is_first,
               WallTime now);
// For when the other agent turns out to be held too, before it has done anything.
void undo_fallback(Task& task, const Conversation& old);

// What the new agent is told before the prompt. Empty if there is nothing to pass on.
std::string handover_notes(const Chain& chain, const Task& task, const std::string& diff);

// Whether those notes tell of that other step of its chain.
bool is_in_handover_notes(const Task& step, const Task& task);

}  // namespace cmdq

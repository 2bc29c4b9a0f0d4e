#pragma once

#include <vector>

#include "core/queue/task.hpp"

// A chain is a parent and its children, which run after it, one by one, in its session. Each edit
// here throws std::runtime_error, naming the rule that it would break.
namespace cmdq {

// The parent comes first. A task on its own is a chain of one.
using Chain = std::vector<Task>;

enum class Side : std::uint8_t { before, after };

Task& step_of(Chain& chain, TaskId id);
void number_steps(Chain& chain);

// Makes `task` the last child if `under` is the parent, and otherwise the next sibling of `under`.
// It moves to the list that the chain is in. A step of this chain already only changes its place.
void join(Chain& chain, Task task, TaskId under);

// A child takes --spare, the fallback and the check from its parent, and so follows when those are
// edited. False if they were not.
bool follow_edit(Task& child, const RunOptions& before, const RunOptions& after);

// Makes a child a task on its own.
void leave(Task& child, const Task& parent);

// These two move every step that is not Done, and a cancelled one only if it is named. A running
// step is for the caller to stop.
void park(Chain& chain, TaskId named, WallTime now);
void promote(Chain& chain, TaskId named);

// Marks a step to be started out of turn. If the chain is in To Do, the rest of it will follow.
void ask_to_run(Chain& chain, TaskId id);

// Aims a task on its own at another path, account or, if the conversation has one, session. Under
// another agent it loses the options that only the old one knows.
void retarget(Chain& chain, TaskId id, const Conversation& target);

}  // namespace cmdq

#pragma once

#include "core/queue/task.hpp"

// The way of committed work to its branch: the second opinion, the landing and repairs.
namespace cmdq {

Errand errand_of(const Task& task);

// The review or the landing. Unset if neither is due, so that the task is Done.
std::optional<Stage> stage_after_commit(const Task& task);

// Queues a task whose work is finished for the rest of that way.
void send_on(Task& task, const Errand& errand);

// Its work is finished and committed, and has only not got past its reviewer or onto its branch.
bool is_stuck_on_its_way(const Task& task);
// The same, and no reviewer stands in its way.
bool only_has_to_land(const Task& task);

bool may_repair(const Task& task, int rounds_allowed);
// Each has the agent hear of it in the task's next run.
void begin_repair(Task& task, std::string request);
void pass_on_review(Task& task);
// Around such a run, so that the task's summary is still that of its work.
void keep_account(Task& task);
void restore_account(Task& task);

// The task as its reviewer runs it: in a new session, with none of its options.
Task as_reviewer(const Task& task);
std::string review_request(const Task& task);

// What an agent must know before it goes on with work that has been taken away. Mostly empty.
std::string news_of_its_work(const Task& task);
// For a task whose agent begins a run, and so may make new work.
void reopen(Task& task);

enum class WorkState : std::uint8_t { ready, in_review, merged, discarded, undone };

constexpr std::array<std::string_view, 5> names_of(WorkState /*tag*/) {
  return {"ready", "in_review", "merged", "discarded", "undone"};
}

// Unset while it is unfinished, and if there is nothing to land.
std::optional<WorkState> work_state_of(const Task& task);
// Its assurance and that state, as in "proven, merged". It may be empty.
Message describe_result(const Task& task);

}  // namespace cmdq

#pragma once

#include "app/tasks/feed.hpp"
#include "app/tasks/spec.hpp"
#include "app/tasks/view.hpp"
#include "core/queue/chain.hpp"
#include "core/queue/edits.hpp"
#include "core/queue/ledger.hpp"
#include "core/worktrees/trash.hpp"

// Everything that a person can do with tasks. The comments name the file that has each.
namespace cmdq::app {

// add.cpp
struct Addition {
  TaskView view;
  bool is_new = false;  // False if an unfinished task has the same key; `view` is then of that.
  attachments::List attached;
};
Addition add_task(Context& context, const TaskSpec& spec);

// edit.cpp
TaskView edit_task(Context& context, TaskId id, const TaskSpec& spec);
// Throws if it is running or Done.
Task editable_task(Context& context, TaskId id);
// For an editor that was open for a while. It is refused if the task has changed since `before`.
TaskView rewrite_prompt(Context& context, const Task& before, const std::string& prompt);

// order.cpp
TaskView promote_task(Context& context, TaskId id);
// Returns once a run that it has stopped is gone.
TaskView park_task(Context& context, TaskId id);
// To one side of `anchor` or, with none, of all tasks.
TaskView move_task(Context& context, TaskId id, Side side, std::optional<TaskId> anchor);
TaskView schedule_task(Context& context, TaskId id, const std::string& time);
// Out of turn. Returns once it has started, or something is in its way.
TaskView run_task(Context& context, TaskId id);
TaskView chain_task(Context& context, TaskId id, TaskId under);
TaskView detach_task(Context& context, TaskId id);

// follow_up.cpp. With `remembers`, the rules that it grants go into the project's settings too.
TaskView retry_task(Context& context, TaskId id, RetryOptions options, bool remembers);
TaskView reply_to_task(Context& context, TaskId id, const std::string& words);
TaskView accept_task(Context& context, TaskId id);
TaskView cancel_task(Context& context, TaskId id);

// remove.cpp. Unmerged work stops both unless they are forced, and then goes to the trash.
struct Removal {
  std::optional<TaskId> named;  // Unset for all finished tasks.
  std::vector<TaskId> tasks;    // The named one comes first.
  std::vector<worktrees::Trashed> trashed;
};
Removal remove_task(Context& context, TaskId id, bool is_forced);
Removal remove_finished_tasks(Context& context, const std::optional<std::string>& directory,
                              bool is_forced);

// list.cpp
struct TaskQuery {
  std::vector<Status> statuses;
  std::optional<std::string> directory;
  std::optional<std::size_t> newest;
  bool all = false;
  std::optional<std::string> tag;
  std::optional<std::string> search;
  bool is_for_rows = false;  // It wants no more of a task than a row of a list shows.

  // Otherwise it asks for the open tasks and the last few that have finished.
  bool is_filtered() const {
    return all || !statuses.empty() || directory || newest || tag || search;
  }
};
// The finished ones as they were added, then the queue in its order, then To Do. A chain stays
// together, where its open steps belong.
std::vector<TaskView> list_tasks(Context& context, const TaskQuery& query);
// In the same order, and quick for any number.
std::vector<TaskOutline> outline_open_tasks(Context& context);
// The same for a front end that stays open. It begins with that many finished tasks.
class TaskOutlines {
 public:
  explicit TaskOutlines(std::size_t finished) : finished_(finished) {}

  // Reads only what has changed. False if nothing has.
  bool catch_up(Context& context);
  const std::vector<TaskOutline>& all() const { return tasks_; }

 private:
  std::size_t finished_;
  std::optional<std::int64_t> last_change_;
  std::vector<TaskOutline> tasks_;
};

// show.cpp
Task stored_task(Context& context, TaskId id);
struct TaskDetails {
  TaskView view;
  Chain chain;
  attachments::List attached;
  std::string check;
  std::set<std::string> variables;
  Spending spent;
  std::optional<Liveness> live;
};
TaskDetails details_of(Context& context, TaskId id);
// Throws unless it has a final reply.
TaskView result_of(Context& context, TaskId id);

// What the operations above would accept now. It asks their own rules, on a copy of the task.
struct Possibilities {
  Task task;
  std::size_t chain_length = 1;
  bool can_promote = false;
  bool can_run = false;
  bool can_park = false;
  bool can_detach = false;
  bool can_edit = false;
  bool can_reply = false;
  bool can_accept = false;
  bool can_cancel = false;
  bool can_retry = false;
  bool can_start_afresh = false;
  bool can_allow_denied = false;
  bool can_review = false;
  bool can_diff = false;
  bool can_merge = false;
  bool can_discard = false;
  bool can_undo = false;
  bool can_restore = false;
  bool can_follow_up = false;
  bool can_open_terminal = false;
};
// Unset if it has been deleted.
std::optional<Possibilities> possibilities_for(Context& context, TaskId id);

// wait.cpp
struct Waited {
  std::size_t asked_for = 0;
  std::vector<TaskView> views;  // Less those that were deleted meanwhile.
  bool is_in_time = true;
};
// Until each has ended or needs a person. With no ids, for all that are open now.
Waited wait_for_tasks(Context& context, std::vector<TaskId> ids, std::optional<Millis> timeout);
// False once it has ended, needs a person or has been deleted.
bool advances_alone(Context& context, TaskId id);

}  // namespace cmdq::app

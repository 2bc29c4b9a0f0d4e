#pragma once

#include "app/tasks/view.hpp"
#include "core/language/refusal.hpp"
#include "core/worktrees/offer.hpp"

// What becomes of a task's work. The comments name the file that has each operation.
namespace cmdq::app {

// diff.cpp
struct TaskDiff {
  TaskId task{};
  worktrees::Offer offer;
  std::vector<Message> caveats;  // What a person who reads the diff should know.
};
// In a worktree, what a merge into that branch, or else its target, would land. If that is nothing,
// the work that has landed or been taken back.
TaskDiff diff_task(Context& context, TaskId id, const std::optional<std::string>& into);
// A sentence for each thing that a merge would not bring.
std::vector<Message> omissions_of(const worktrees::Offer& offer);

// merge.cpp
struct MergeSpec {
  bool force = false;
  bool no_check = false;
  bool fix = false;
  std::optional<std::string> into;
  std::optional<std::string> reviewer;
};
struct Merge {
  TaskId task{};
  worktrees::Offer offer;
  worktrees::Merged merged;
  Message obstacle;        // Why it has not landed. Empty if it has.
  bool is_queued = false;  // It lands by itself, after a repair or a review.

  Message outcome() const;
};
// Throws unless it has landed or is queued.
Merge merge_task(Context& context, TaskId id, const MergeSpec& spec);
// Each on top of the last, passing over those that fail.
std::vector<Merge> merge_tasks(Context& context, const std::vector<TaskId>& ids,
                               const MergeSpec& spec);
// The same for all that are ready in that directory's repository. With no directory that is the
// caller's, and outside any repository it is every project.
std::vector<Merge> merge_ready_tasks(Context& context, const std::optional<std::string>& directory,
                                     const MergeSpec& spec);
std::vector<Merge> merge_tagged_tasks(Context& context, const std::string& tag,
                                      const MergeSpec& spec);
std::vector<TaskId> ready_tasks(Context& context, const std::optional<std::string>& repository);

// taking_back.cpp. The first two need the caller's consent to what will go.
struct WorkMoved {
  TaskView view;
  git::Diff files;
  Message said;

  Message outcome() const { return said; }
};
WorkMoved discard_task(Context& context, TaskId id, bool is_forced);
WorkMoved undo_task(Context& context, TaskId id, bool skips_check);
WorkMoved restore_task(Context& context, TaskId id);

// pull_request.cpp
WorkMoved open_pull_request(Context& context, TaskId id, bool is_forced);
// Queues the task with the new failed checks and comments. What it then changes is pushed.
WorkMoved follow_up_pull_request(Context& context, TaskId id);

// init.cpp
struct ProjectSetup {
  std::string project;
  std::vector<std::string> toolchains;
  std::string set_up;
  std::string check;
  std::vector<std::string> allow;
  Message failure;  // Of the check in the trial. It is then not saved.
  bool is_saved = false;

  Message outcome() const;
};
// Proposes what the project's settings lack, and tries it in a scratch copy. It saves nothing, and
// throws if the set-up fails.
ProjectSetup try_project_setup(Context& context, const std::optional<std::string>& directory);
// With the caller's consent.
ProjectSetup save_project_setup(Context& context, ProjectSetup setup);
// Both of those.
ProjectSetup init_project(Context& context, const std::optional<std::string>& directory);
// The caller is adding the project's first task in a worktree, and can be offered that.
struct ProjectIsUnready : Refusal {
  ProjectIsUnready(const Message& cause, std::string directory)
      : Refusal(cause), project(std::move(directory)) {}

  std::string project;
};

// upkeep.cpp. Notes the work that has been merged by hand, and removes worktrees that are spent.
void notice_landings(Context& context);

}  // namespace cmdq::app

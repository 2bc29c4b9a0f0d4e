#pragma once

#include "app/context.hpp"
#include "app/tasks/spec.hpp"
#include "core/engine/targets.hpp"
#include "core/queue/shell.hpp"

// The steps that adding a task, editing one and opening a terminal share.
namespace cmdq::app {

// target.cpp. What is not named comes from `base` or, without one, from the caller. It changes
// nothing.
engine::Target resolve_target(Context& context, const TargetSpec& spec,
                              const std::optional<Conversation>& base);

// spec.cpp. Sets the options that are given, except the images. What is valid depends on the task's
// agent.
void apply_spec(const TaskSpec& spec, Task& task);
// The rest, which needs the task's id and a write transaction.
void apply_spec_in_store(Context& context, const TaskSpec& spec, Task& task,
                         bool was_in_worktree = false);
// Saves the task. It gets a worktree if it could not otherwise start from their work.
void apply_links(Context& context, const std::vector<TaskId>& earlier, Task& task);
// Gives those after it the worktrees that they need, now that it has changed.
void keep_followers_within_reach(Context& context, const Task& task);
AgentAccount reviewer_for(Context& context, const Task& task, Agent agent);
void take_out_of_worktree(Context& context, Task& task);
std::string checked_model(Agent agent, const std::string& word);
std::string checked_mode(Agent agent, const std::string& word);

// can_run.cpp. Throws BadInput if its check, its worktree or its fallback agent could not start.
void check_can_run(Context& context, const TaskSpec& spec, const Task& task);
void require_reviewer(Context& context, Agent agent);
// A script of the project's that is missing gets only a notice, since the task may be to write it.
void check_can_start(Context& context, const std::string& command, const std::string& directory,
                     const config::Settings& settings);
// Gives notice if its client is missing, its key is withheld, or another process has its session.
void notice_delays(Context& context, const Task& task);

// shell.cpp. Has the task's client looked for as the caller would.
void record_search_path(const Caller& caller, Task& task);
// Values that a task has lost may come from the caller, but only from inside its project.
void offer_callers_secrets(Context& context, TaskId id);
// The caller's, for a task or a terminal in that directory. Unset for a run, since an agent must
// not choose the environment that its proposal would run in.
std::optional<Shell> callers_shell(Context& context, const std::string& path);
// Stores it with a stored task. Without one, the task gets its project's last.
void give_shell(store::Store& store, const Task& task, const std::optional<Shell>& shell);
// The names of those that the task has from its shell.
std::set<std::string> variables_of(Context& context, const Task& task);

// edit.cpp. One durable change to one task. Returns the task as it is then.
Task change_task(Context& context, TaskId id, const std::function<void(Task&)>& change);
// Tells of what an edit has cost a task that had begun.
void notice_losses(const Context& context, const Task& before, const Task& after);

// images.cpp. cmdq's own copies of a task's images, which it needs after the originals have moved.
// They are deleted again unless they are kept.
class ImageCopies {
 public:
  ImageCopies(Context& context, const std::vector<std::string>& words);
  ImageCopies(const ImageCopies&) = delete;
  ImageCopies& operator=(const ImageCopies&) = delete;
  ~ImageCopies();

  const std::vector<std::string>& names() const { return names_; }
  void keep() { names_.clear(); }

 private:
  // Once this has run, the destructor also clears up after a copy that fails.
  explicit ImageCopies(os::Paths paths) : paths_(std::move(paths)) {}

  os::Paths paths_;
  std::vector<std::string> names_;
};

void remove_images(const os::Paths& paths, const std::vector<std::string>& names);

// add.cpp. A task whose options have been checked, and that has yet to be stored.
Task checked_task(Context& context, const TaskSpec& spec);
// Inside the transaction, for one that has just been inserted.
void complete_new_task(Context& context, const TaskSpec& spec, const std::optional<Shell>& shell,
                       Task& task);

// follow_up.cpp. To the `run.allow` of the project at that path.
void add_project_rules(config::Editor& editor, const os::Path& file, const std::string& path,
                       const std::vector<std::string>& rules);

}  // namespace cmdq::app

#include "core/landing/taking_back.hpp"

#include "app/landing/job.hpp"
#include "app/landing/landing.hpp"
#include "core/queue/edits.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::app {
namespace {

// "2 files, +4 -1: a.txt and b.txt".
Message describe_going(const git::Diff& files) {
  std::vector<std::string> names;
  std::ranges::transform(files, std::back_inserter(names), &git::FileDiff::path);
  return files.empty() ? message("whatever_it_has", "whatever its worktree holds")
                       : joined({describe_size(files), first_few(names)}, ": ");
}

Message labels_in(const std::set<TaskId>& tasks) {
  std::vector<std::string> labels;
  std::ranges::transform(tasks, std::back_inserter(labels), [](TaskId id) { return label(id); });
  return first_few(labels);
}

Message how_to_restore(TaskId id) {
  return message("how_to_restore", "`cmdq restore {}` brings it back within {} days.", number(id),
                 worktrees::time_in_trash.count());
}

Task task_at_rest(Context& context, TaskId id) {
  context.caller.require_outside_run();
  context.require_config();
  notice_landings(context);
  Task task = context.store().task(id);
  if (task.status == Status::running) {
    refuse(task, message("cancel_first", "let it end, or run `cmdq cancel {}` first.", number(id)));
  }
  return task;
}

void require_not_taken_back(const Task& task) {
  if (task.landing.is_taken_back()) {
    refuse(task, message("taken_back_already", "its work has been taken back already."));
  }
}

WorkMoved report_move(Context& context, TaskId id, git::Diff files, const Message& said) {
  context.edit_quietly([](store::Store& /*for those who wait*/) {});
  return {view_of(context, id), std::move(files), said};
}

}  // namespace

WorkMoved discard_task(Context& context, TaskId id, bool is_forced) {
  const Task task = task_at_rest(context, id);
  require_not_taken_back(task);
  if (task.landing.fate == WorkFate::merged || task.conversation.task_worktree() == nullptr) {
    refuse(task, message("undo_instead",
                         "its work is in no worktree of its own. `cmdq undo {}` takes it back.",
                         number(id)));
  }
  const auto confirm = [&](const git::Diff& going, const std::set<TaskId>& /*only its own*/) {
    context.caller.require_consent(message("will_discard", "This discards the work of {}, {}.",
                                           label(id), describe_going(going)));
  };
  git::Diff gone = landing::discard(job_for(context, task), id, is_forced, confirm);
  for (const TaskId later : context.store().followers_of(id)) {
    if (std::ranges::count(context.store().task(later).landing.stacked_on, id) > 0) {
      context.notice(message("built_on_that",
                             "{} is built on that work, and will not land without it.",
                             label(later)));
    }
  }
  for (const Task& step : context.store().chain_of(id)) {
    if (step.step > task.step && is_waiting(step.status)) {
      context.notice(message("step_is_left",
                             "{} was to go on from that work. `cmdq cancel {}` drops it too.",
                             label(step.id), number(step.id)));
    }
  }
  if (const auto& request = task.landing.pull_request; request && !request->url.empty()) {
    context.notice(
        message("pull_request_stays", "{} stays open until you close it.", request->url));
  }
  const Message said = gone.empty() ? message("discarded_nothing",
                                              "Discarded {}, which had nothing to land.", label(id))
                                    : message("discarded", "Discarded the work of {}, {}. {}",
                                              label(id), describe_going(gone), how_to_restore(id));
  return report_move(context, id, std::move(gone), said);
}

WorkMoved undo_task(Context& context, TaskId id, bool skips_check) {
  const Task task = task_at_rest(context, id);
  require_not_taken_back(task);
  const bool has_worktree = task.conversation.task_worktree() != nullptr;
  if (has_worktree && task.landing.fate != WorkFate::merged) {
    refuse(task,
           message("discard_instead",
                   "its latest work has not landed. `cmdq discard {}` drops that.", number(id)));
  }
  const std::string place =
      has_worktree ? task.landing.branch : os::short_path(task.conversation.path);
  const auto confirm = [&](const git::Diff& going, const std::set<TaskId>& tasks) {
    context.caller.require_consent(message("will_undo", "This takes the work of {} out of {}, {}.",
                                           labels_in(tasks), place, describe_going(going)));
  };
  const landing::Job job = job_for(context, task);
  git::Diff gone;
  try {
    gone = has_worktree ? landing::revert(job, id, skips_check, confirm)
                        : landing::undo_edits(job, id, confirm);
  } catch (const landing::FailedCheck& failure) {
    throw Refusal(message("not_undone",
                          "{} was not undone: {} Add --no-check to undo it all the same.",
                          label(id), failure.why().as_sentence()));
  }
  if (has_worktree) {
    landing::tidy(context.store(), context.paths(), worktrees::worktree_of(task),
                  tidying_for(context));
  }
  const Message said =
      gone.empty()
          ? message("not_there_any_more", "{} no longer has the work of {}.", place, label(id))
          : message("undone", "Took the work of {0} ({2}) out of {1}. {3}", label(id), place,
                    describe_going(gone), how_to_restore(id));
  return report_move(context, id, std::move(gone), said);
}

WorkMoved restore_task(Context& context, TaskId id) {
  const Task task = task_at_rest(context, id);
  if (!task.landing.is_taken_back()) {
    refuse(task, message("nothing_to_restore", "it has no work that was discarded or undone."));
  }
  const Worktree* tree = task.conversation.task_worktree();
  const landing::Job job = job_for(context, task);
  tree != nullptr ? landing::restore(job.store, job.paths(), id) : landing::redo_edits(job, id);
  const Message how =
      tree == nullptr ? Message()
                      : joined({verbatim(" "),
                                message("merge_restored", "`cmdq merge {}{}` lands it.", number(id),
                                        task.status == Status::done ? "" : " --force")});
  return report_move(
      context, id, diff_task(context, id, {}).offer.diff.files,
      message("restored", "The work of {} is back in {}.{}", label(id),
              tree != nullptr
                  ? context.store().task(id).conversation.worktree.value_or(*tree).branch
                  : os::short_path(task.conversation.path),
              how));
}

}  // namespace cmdq::app

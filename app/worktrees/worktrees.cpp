#include "app/worktrees/worktrees.hpp"

#include "core/engine/task_changes.hpp"
#include "core/worktrees/landing.hpp"

namespace cmdq::app {
namespace {

Message labels_of(const std::set<TaskId>& tasks) {
  std::vector<std::string> labels;
  std::ranges::transform(tasks, std::back_inserter(labels), [](TaskId id) { return label(id); });
  return first_few(labels);
}

// A sentence for each thing that a merge would not bring.
std::vector<Message> omissions_of(const worktrees::Offer& offer) {
  std::vector<Message> sentences = describe(offer.left_out);
  if (!offer.passed_over.empty()) {
    sentences.push_back(message("work_passed_over",
                                "left out of the merge, as unfinished or deleted: the work of {}",
                                labels_of(offer.passed_over)));
  }
  return sentences;
}

std::vector<Message> caveats_of(TaskId id, const worktrees::Offer& offer) {
  std::vector<Message> caveats;
  if (offer.diff.files.empty() && offer.trouble.empty()) {
    caveats.push_back(offer.left_out.empty()
                          ? message("changed_nothing", "{} changed no files.", label(id))
                          : message("changed_nothing_mergeable",
                                    "{} changed no files that can be merged.", label(id)));
  } else if (!offer.tasks.empty() && offer.tasks != std::set{id}) {
    caveats.push_back(message("shared_branch", "this is the work of {}, which share a branch.",
                              labels_of(offer.tasks)));
  }
  if (offer.is_merged) {
    caveats.push_back(
        message("target_has_this", "{} has all of this already.", offer.into.value_or("")));
  }
  if (!offer.trouble.empty()) {
    caveats.push_back(
        message("latest_work_hidden", "its latest work is not shown, since {}", offer.trouble));
  }
  std::ranges::move(omissions_of(offer), std::back_inserter(caveats));
  return caveats;
}

}  // namespace

TaskDiff diff_task(Context& context, TaskId id, const std::optional<std::string>& into) {
  const Task task = context.store().task(id);
  try {
    const worktrees::Offer offer =
        task.conversation.task_worktree()
            ? worktrees::offer_of(context.store(), context.paths(), task, {.into = into})
            : worktrees::Offer{
                  .diff = engine::change_of(context.store(), context.paths(), task).diff,
                  .tasks = {id}};
    return {id, offer, caveats_of(id, offer)};
  } catch (const worktrees::Trouble& trouble) {
    throw Refusal(
        message("cannot_show_work", "the work of {} cannot be shown: {}", label(id), why(trouble)));
  }
}

Merge merge_task(Context& context, TaskId id, worktrees::MergeOptions options) {
  const Task task = context.store().task(id);
  context.caller.require_outside_run();
  worktrees::check_mergeable(task, options);
  worktrees::Offer offer;
  try {
    offer = worktrees::offer_of(context.store(), context.paths(), task, options);
  } catch (const worktrees::Trouble& trouble) {
    throw Refusal(message("not_merged", "{} was not merged: {}", label(id), why(trouble)));
  }
  options.shown = offer.trouble.empty() ? std::optional(offer.files) : std::nullopt;
  for (const TaskId step : offer.tasks) {
    if (const auto other = step == id ? std::nullopt : context.store().find_task(step);
        other && !offer.is_merged && assurance_of(*other) != Assurance::checked) {
      context.notice(message("unchecked_step",
                             "the branch also has the work of {}, which is unchecked.",
                             label(step)));
    }
  }
  for (const Message& omission : omissions_of(offer)) {
    context.notice(omission);
  }
  if (!offer.left_out.empty() && !offer.is_merged && !offer.diff.files.empty() &&
      context.caller.can_be_asked) {
    context.caller.require_consent(message("may_need_left_out",
                                           "{}. The rest of the work may need that.",
                                           joined(describe(offer.left_out), ". ")));
  }
  return {id, offer, worktrees::merge(context.store(), context.paths(), id, options)};
}

Message Merge::outcome() const {
  return merged.commits == 0
             ? message("merged_before", "{} has all of {} already.", merged.into, merged.branch)
             : message("merged", "Merged {} from {} into {}. `cmdq clean` removes the worktree.",
                       counted(merged.commits, "commit"), merged.branch, merged.into);
}

}  // namespace cmdq::app

#include "app/landing/landing.hpp"
#include "core/engine/task_changes.hpp"
#include "core/landing/taking_back.hpp"
#include "core/worktrees/offering.hpp"

namespace cmdq::app {
namespace {

Message labels_of(const std::set<TaskId>& tasks) {
  std::vector<std::string> labels;
  std::ranges::transform(tasks, std::back_inserter(labels), [](TaskId id) { return label(id); });
  return first_few(labels);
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

worktrees::Offer offer_for(Context& context, const Task& task,
                           const std::optional<std::string>& into) {
  const Worktree* tree = task.conversation.task_worktree();
  if (tree == nullptr) {
    return {.diff = engine::change_of(context.store(), context.paths(), task).diff,
            .tasks = {task.id}};
  }
  const Landing& landing = task.landing;
  if (landing.patches.empty() || (!landing.is_taken_back() && !tree->base.empty())) {
    worktrees::Offer offer =
        worktrees::offer_of(context.store(), context.paths(), task, {.into = into});
    if (landing.patches.empty() || !offer.diff.files.empty() || !offer.trouble.empty()) {
      return offer;
    }
  }
  const worktrees::Workspace workspace(context.store(), context.paths(), tree->id,
                                       worktrees::Access::look);
  const std::string branch = into.value_or(landing.branch);
  return {
      .diff = landing::compare_patches(workspace.repository(), landing.latest_patches()),
      .into = branch,
      .is_merged = !landing.is_taken_back() && landing::is_on(workspace.repository(), task, branch),
      .tasks = {task.id}};
}

}  // namespace

std::vector<Message> omissions_of(const worktrees::Offer& offer) {
  std::vector<Message> sentences = describe(offer.left_out);
  if (!offer.passed_over.empty()) {
    sentences.push_back(message("work_passed_over",
                                "left out of the merge, as unfinished or deleted: the work of {}",
                                labels_of(offer.passed_over)));
  }
  return sentences;
}

TaskDiff diff_task(Context& context, TaskId id, const std::optional<std::string>& into) {
  notice_landings(context);
  const Task task = context.store().task(id);
  try {
    const worktrees::Offer offer = offer_for(context, task, into);
    TaskDiff diff{id, offer, caveats_of(id, offer)};
    if (task.landing.is_taken_back()) {
      diff.caveats.push_back(
          message("was_taken_back",
                  "this work has been taken back. `cmdq restore {}` brings it again.", number(id)));
    }
    return diff;
  } catch (const worktrees::Trouble& trouble) {
    throw Refusal(
        message("cannot_show_work", "the work of {} cannot be shown: {}", label(id), why(trouble)));
  }
}

}  // namespace cmdq::app

#include "core/landing/merge.hpp"

#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "app/landing/job.hpp"
#include "app/landing/landing.hpp"
#include "app/tasks/preparing.hpp"
#include "core/engine/quoting.hpp"
#include "core/landing/stacking.hpp"
#include "core/landing/taking_back.hpp"
#include "core/queue/delivery.hpp"
#include "core/worktrees/offering.hpp"

namespace cmdq::app {
namespace {

worktrees::MergeOptions options_in(const MergeSpec& spec) {
  return {.is_forced = spec.force, .into = spec.into, .skips_check = spec.no_check};
}

Message not_merged(TaskId id, const Message& cause) {
  return message("not_merged", "{} was not merged: {}", label(id), cause.as_sentence());
}

// All that may need a word with the person comes before anything lands.
Merge look_at(Context& context, TaskId id, const MergeSpec& spec) {
  const Task task = context.store().task(id);
  worktrees::check_mergeable(task, options_in(spec));
  const Worktree tree = task.conversation.worktree.value_or(Worktree());
  Merge merge{
      .task = id,
      .merged = {.branch = tree.branch, .into = spec.into.value_or(tree.target.value_or(""))}};
  if (tree.base.empty()) {
    return merge;
  }
  try {
    merge.offer = worktrees::offer_of(context.store(), context.paths(), task, options_in(spec));
  } catch (const worktrees::Trouble& trouble) {
    throw Refusal(not_merged(id, trouble.why()));
  }
  const worktrees::Offer& offer = merge.offer;
  for (const TaskId step : offer.tasks) {
    if (const auto other = step == id ? std::nullopt : context.store().find_task(step);
        other && !offer.is_merged && assurance_of(*other) != Assurance::checked) {
      context.notice(message("unchecked_step",
                             "the branch also has the work of {}, which is unchecked.",
                             label(step)));
    }
  }
  if (!offer.left_out.empty() && !offer.is_merged && !offer.diff.files.empty() &&
      context.caller.can_be_asked) {
    context.caller.require_consent(message("may_need_left_out",
                                           "{}: {}. The rest of the work may need that.", label(id),
                                           joined(describe(offer.left_out), ". ")));
  }
  for (const Message& omission : omissions_of(offer)) {
    context.notice(omission);
  }
  return merge;
}

// Work that has landed and lost its worktree is brought back for a branch that lacks it.
void bring_back_if_lacking(const landing::Job& job, const Task& task, const MergeSpec& spec) {
  const Worktree tree = task.conversation.worktree.value_or(Worktree());
  if (!tree.base.empty() || task.landing.patches.empty()) {
    return;
  }
  const bool is_there = [&] {
    const worktrees::Workspace workspace(job.store, job.paths(), tree.id, worktrees::Access::look);
    const auto branch = spec.into ? spec.into : workspace.target();
    worktrees::require_tip(workspace, task, branch);
    return landing::is_on(workspace.repository(), task, branch.value_or(""));
  }();
  if (!is_there) {
    landing::restore(job.store, job.paths(), task.id);
  }
}

// The broker then tries it again, on the target as it is by then.
void queue_landing(Context& context, Merge& merge, const MergeSpec& spec) {
  context.edit([&](store::Store& store) {
    Task task = store.task(merge.task);
    worktrees::check_mergeable(task, options_in(spec));
    if (spec.into) {
      apply_base(store, *spec.into, task);
    }
    if (spec.reviewer) {
      task.options.reviewer = reviewer_for(context, task, parse_agent(*spec.reviewer));
      task.landing.is_approved = false;
    }
    send_on(task,
            {.delivery = Delivery::merge, .may_repair = spec.fix, .skips_check = spec.no_check});
    store.save(task);
  });
  merge.is_queued = true;
}

void queue_for_review(Context& context, Merge& merge, const MergeSpec& spec) {
  const Task task = context.store().task(merge.task);
  require_reviewer(context, parse_agent(spec.reviewer.value_or("")));
  {
    // What is reviewed is what lands, so whatever --force takes is committed now.
    worktrees::Workspace workspace(context.store(), context.paths(), worktrees::worktree_of(task),
                                   worktrees::Access::change);
    worktrees::gather(
        workspace, task, options_in(spec),
        worktrees::require_tip(workspace, task, spec.into ? spec.into : workspace.target()));
  }
  merge.obstacle = message("awaits_review", "it goes to its reviewer first");
  queue_landing(context, merge, spec);
}

void handle_failure(Context& context, Merge& merge, const MergeSpec& spec,
                    const landing::NeedsRepair& failure) {
  Task task = context.store().task(merge.task);
  task.landing = {};
  const auto rounds = context.config().for_path(task.conversation.project()).check_rounds;
  const bool can_repair = may_repair(task, static_cast<int>(rounds));
  merge.obstacle = failure.why();
  if (spec.fix && can_repair) {
    queue_landing(context, merge, spec);
    return;
  }
  if (!failure.output.empty()) {
    context.notice(message("check_output", "the check of {} printed:\n{}", label(task.id),
                           engine::excerpt_of(failure.output)));
  }
  const Message advice =
      can_repair
          ? message("fix_it", "`cmdq merge {} --fix{}` has its agent repair that.", number(task.id),
                    spec.force ? " --force" : "")
          : message(
                "cannot_be_repaired",
                "Its agent cannot repair that without a session, or while run.check_rounds is 0.");
  merge.obstacle = joined({failure.why().as_sentence(), advice}, " ");
}

void carry_out(Context& context, Merge& merge, const MergeSpec& spec) {
  const Task task = context.store().task(merge.task);
  worktrees::MergeOptions options = options_in(spec);
  if (merge.offer.trouble.empty() && !merge.offer.files.empty()) {
    options.shown = merge.offer.files;
  }
  try {
    const landing::Job job = job_for(context, task);
    bring_back_if_lacking(job, task, spec);
    if (spec.reviewer && !merge.offer.diff.files.empty() && !merge.offer.is_merged) {
      queue_for_review(context, merge, spec);
      return;
    }
    merge.merged = landing::merge(job, task.id, options);
  } catch (const landing::NeedsRepair& failure) {
    handle_failure(context, merge, spec, failure);
  } catch (const landing::FailedCheck& failure) {
    merge.obstacle = joined({failure.why().as_sentence(),
                             message("mend_target_first", "Mend that first, or add --no-check.")},
                            " ");
  } catch (const landing::CheckoutInUse& busy) {
    merge.obstacle = busy.why();
    if (spec.fix) {
      queue_landing(context, merge, spec);
    }
  } catch (const std::runtime_error& error) {
    merge.obstacle = why(error);
  }
  if (merge.obstacle.empty()) {
    landing::tidy(context.store(), context.paths(), worktrees::worktree_of(task),
                  tidying_for(context));
    context.edit_quietly([](store::Store& /*for those who wait*/) {});
  }
}

// As given, except that each comes behind those that it is built on.
std::vector<TaskId> in_landing_order(store::Store& store, std::vector<TaskId> ids) {
  std::map<TaskId, Task> tasks;
  for (const TaskId id : ids) {
    tasks.emplace(id, store.task(id));
  }
  const auto is_built_on = [&](TaskId upper, TaskId lower) {
    const Task& task = tasks.at(upper);
    return task.conversation.task_worktree() != nullptr &&
           std::ranges::any_of(landing::unlanded_below(store, task), [&](const Task& below) {
             return below.conversation.path == tasks.at(lower).conversation.path;
           });
  };
  for (auto next = ids.begin(); next != ids.end(); ++next) {
    const auto free = std::find_if(next, ids.end(), [&](TaskId id) {
      return std::none_of(next, ids.end(), [&](TaskId other) { return is_built_on(id, other); });
    });
    if (free != ids.end()) {
      std::rotate(next, free, free + 1);
    }
  }
  return ids;
}

void check_spec(Context& context, const MergeSpec& spec) {
  context.caller.require_outside_run();
  context.require_config();
  if (spec.reviewer) {
    parse_agent(*spec.reviewer);
  }
}

}  // namespace

Merge merge_task(Context& context, TaskId id, const MergeSpec& spec) {
  check_spec(context, spec);
  Merge merge = look_at(context, id, spec);
  carry_out(context, merge, spec);
  if (!merge.obstacle.empty() && !merge.is_queued) {
    throw Refusal(merge.outcome());
  }
  return merge;
}

std::vector<Merge> merge_tasks(Context& context, const std::vector<TaskId>& ids,
                               const MergeSpec& spec) {
  check_spec(context, spec);
  std::vector<Merge> train;
  for (const TaskId id : in_landing_order(context.store(), ids)) {
    try {
      if (std::ranges::count(train, id, &Merge::task) == 0) {
        train.push_back(look_at(context, id, spec));
      }
    } catch (const NeedsConsent&) {
      throw;
    } catch (const std::runtime_error& error) {
      train.push_back({.task = id, .obstacle = why(error)});
    }
  }
  for (Merge& merge : train) {
    if (merge.obstacle.empty()) {
      carry_out(context, merge, spec);
    }
  }
  return train;
}

std::vector<Merge> merge_tagged_tasks(Context& context, const std::string& tag,
                                      const MergeSpec& spec) {
  notice_landings(context);
  const std::vector<TaskId> tagged = select_tasks(context, {.tag = tag});
  std::vector<TaskId> ids = ready_tasks(context, std::nullopt);
  std::erase_if(ids, [&](TaskId id) { return !std::ranges::binary_search(tagged, id); });
  return merge_tasks(context, ids, spec);
}

std::vector<TaskId> ready_tasks(Context& context, const std::optional<std::string>& repository) {
  std::vector<TaskId> ids;
  for (const Worktree& tree : context.store().task_worktrees_on_disk()) {
    // The steps of a chain land together, in the name of the last.
    std::optional<TaskId> last;
    for (const Task& task : context.store().tasks_in(tree.id)) {
      const bool is_stuck = only_has_to_land(task) && errand_of(task).delivery == Delivery::merge;
      last = work_state_of(task) == WorkState::ready || is_stuck ? task.id : last;
    }
    if (last && repository.value_or(tree.repository) == tree.repository) {
      ids.push_back(*last);
    }
  }
  return ids;
}

std::vector<Merge> merge_ready_tasks(Context& context, const std::optional<std::string>& directory,
                                     const MergeSpec& spec) {
  const std::string place =
      context.store().project_of(parse_project(context.caller, directory.value_or(".")));
  const auto root = git::working_tree_of(place);
  if (directory && !root) {
    throw BadInput(message("no_git_for_worktree",
                           "{} is not in a git repository, so it can have no worktree.", place));
  }
  notice_landings(context);
  return merge_tasks(
      context, ready_tasks(context, root ? std::optional(root->string()) : std::nullopt), spec);
}

Message Merge::outcome() const {
  if (is_queued) {
    return message("lands_later",
                   "{} is queued, and lands by itself: {} `cmdq wait {}` waits for that.",
                   label(task), obstacle.as_sentence(), number(task));
  }
  if (!obstacle.empty()) {
    return obstacle.code() == "not_merged" ? obstacle : not_merged(task, obstacle);
  }
  if (merged.commits == 0) {
    return message("merged_before", "{} has all of {} already.", merged.into, merged.branch);
  }
  return message(
      "merged", "Merged {} from {} into {} as {}, {}.", counted(merged.commits, "commit"),
      merged.branch, merged.into, merged.commit.substr(0, 10),
      merged.is_checked ? message("checked", "checked") : message("unchecked", "unchecked"));
}

}  // namespace cmdq::app

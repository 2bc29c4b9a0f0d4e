#include "core/landing/merge.hpp"

#include "core/audit/failures.hpp"
#include "core/engine/quoting.hpp"
#include "core/git/commits.hpp"
#include "core/landing/pull_request.hpp"
#include "core/landing/records.hpp"
#include "core/landing/stacking.hpp"
#include "core/landing/tidying.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"
#include "core/worktrees/offering.hpp"
#include "core/worktrees/repair.hpp"
#include "core/worktrees/stages.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::landing {
namespace {

using worktrees::Access;
using worktrees::Work;
using worktrees::Workspace;

// The task's own, with a line for each other task whose work comes along.
std::string message_for(const Workspace& workspace, const Task& task, const Work& work) {
  std::string others;
  for (const TaskId id : work.tasks) {
    if (const auto other = id == task.id ? std::nullopt : workspace.store().find_task(id)) {
      others += "With task " + label(id) + ": " +
                text::opening_line(worktrees::subject_of(*other), 200) + '\n';
    }
  }
  return worktrees::commit_message(task) + others;
}

// Its files are the target's with the diff applied. Throws git::Conflict.
Commit commit_that_lands(const Workspace& workspace, const Task& task, const Work& work,
                         const Commit& target, const std::string& style) {
  const git::Git& git = workspace.repository();
  const std::string words = message_for(workspace, task, work);
  const git::Tree result = git::apply_change(git, work.from, work.tip, target);
  if (style == "squash") {
    return git::make_commit(git, result, {target}, words);
  }
  Commit side = work.has_only_own_commits && style != "rebase"
                    ? work.tip
                    : git::replay(git, work.from, work.tip, target, words);
  // Only the last commit is checked, so any before it stay off the target's first-parent line.
  const bool is_one_commit =
      git::parents_of(git, side) == Words{target} && git::tree_of(git, side) == result;
  return style == "rebase" || is_one_commit || side == target
             ? side
             : git::make_commit(git, result, {target, side}, words);
}

Setback setback_for(const FailedCheck& failure, const std::string& target) {
  const Verdict& verdict = failure.verdict;
  return {.reason = failure.why(),
          .request = "Your work is about to land on " + target +
                     ". In a fresh copy of the two together, `" + verdict.command +
                     "` fails. Your files now have all of " + target +
                     " too. Fix the cause, without weakening the check or undoing other "
                     "work, and run no git command that changes anything. Its output:\n\n" +
                     engine::as_quotation(engine::excerpt_of(verdict.trial.output))};
}

class Lander {
 public:
  Lander(const Job& job, const Task& task, const worktrees::MergeOptions& options)
      : job_(job), options_(options), task_(task), gate_(job, original_of(task)) {}

  worktrees::Merged land() {
    for (int tries = 0; tries < most_tries_to_move; ++tries) {
      if (!propose() || conclude(admit())) {
        return merged_;
      }
    }
    report_restless(move_.branch);
  }

 private:
  // The task may have moved on while this waited for a lock, or for the check.
  void read_task() {
    task_ = job_.store.task(task_.id);
    if (job_.workshop.order.run == RunId{}) {
      worktrees::check_mergeable(task_, options_);
    }
  }

  // False if the target has it all.
  bool propose() {
    Workspace workspace(job_.store, job_.paths(), worktrees::worktree_of(task_), Access::change);
    read_task();
    const auto into = options_.into ? options_.into : workspace.target();
    move_ = {into.value_or(""), worktrees::require_tip(workspace, task_, into)};
    merged_ = {
        .branch = workspace.tree().branch, .into = move_.branch, .commit = task_.landing.commit};
    if (workspace.tree().base.empty()) {
      return false;  // It has landed, and its worktree is gone.
    }
    const git::Git& git = workspace.repository();
    if (const auto& usual = workspace.tree().target;
        options_.into && !(usual && git.tip_of(*usual))) {
      workspace.update([&](Worktree& tree) { tree.target = options_.into; });
    }
    if (const Words files = worktrees::conclude_merge(workspace); !files.empty()) {
      throw NeedsRepair(worktrees::setback_for_markers(task_, files), "");
    }
    work_ = worktrees::gather(workspace, task_, options_, move_.from);
    last_step_ = workspace.next_step().start;
    if (work_.is_in_branch) {
      record_what_has_landed(workspace, work_, {move_.branch, move_.from});
      merged_.commit = job_.store.task(task_.id).landing.commit;
      return false;
    }
    if (!options_.is_forced) {
      require_landed_below(job_.store, task_);
    }
    if (options_.shown && options_.shown != git::tree_of(git, work_.tip)) {
      report_change();
    }
    try {
      move_.to =
          commit_that_lands(workspace, task_, work_, move_.from, job_.workshop.order.merge_style);
    } catch (const git::Conflict& conflict) {
      require_lines_to_merge(git, conflict);
      throw NeedsRepair(worktrees::setback_for_conflict(task_, move_.branch, conflict.files), "");
    }
    gate_.require_way(workspace.lock(), move_);
    left_out_ = worktrees::missing_where_it_lands(workspace, last_step_);
    return true;
  }

  // An agent that edits files could only overwrite the target's version unseen.
  void require_lines_to_merge(const git::Git& git, const git::Conflict& conflict) const {
    Words whole = worktrees::without_markers(git, conflict.tree, conflict.files);
    std::erase_if(whole, [&](const std::string& name) {
      return git.attempt({"rev-parse", "--quiet", move_.from + ':' + name, work_.tip + ':' + name})
                 .code != 0;
    });
    if (!whole.empty()) {
      throw Refusal(message("binary_conflict",
                            "it and {} have both changed {}, where only you can choose. Run `git "
                            "merge {}` on {}, or discard it.",
                            move_.branch, first_few(whole), merged_.branch, move_.branch));
    }
  }

  Move admit() {
    const engine::StageOrder& order = job_.workshop.order;
    const Checks checks =
        options_.skips_check ? Checks() : checks_for(task_, order.project_check, order.at_root);
    merged_.is_checked = !checks.empty();
    try {
      return gate_.admit(move_, checks, left_out_);
    } catch (const FailedCheck& failure) {
      if (failure.fails_alone) {
        throw;
      }
      throw NeedsRepair(setback_for(failure, move_.branch), failure.verdict.trial.output);
    }
  }

  // False if the target has moved meanwhile.
  bool conclude(const Move& move) {
    Workspace workspace(job_.store, job_.paths(), worktrees::worktree_of(task_), Access::change);
    const git::Git& git = workspace.repository();
    read_task();
    if (workspace.next_step().start != last_step_) {
      report_change();
    }
    if (git.tip_of(move.branch) != move.from) {
      return false;
    }
    gate_.require_way(workspace.lock(), move);
    // Recorded first, since it counts only once the target has that commit.
    std::vector<WorktreeStep> steps = workspace.steps();
    for (const std::size_t index : work_.steps) {
      steps[index].landed_as = move.to;
    }
    workspace.save(std::move(steps));
    gate_.carry_out(workspace.lock(), move);
    record_landing(workspace, work_.steps, move,
                   merged_.is_checked ? Passage::checked : Passage::unchecked);
    const Words parents = git::parents_of(git, move.to);
    merged_.commits = std::max<std::size_t>(
        git::commits_up_to(git, parents.size() > 1 ? parents.back() : move.to, {move.from}).size(),
        1);
    merged_.commit = move.to;
    return true;
  }

  [[noreturn]] void report_change() const {
    throw Refusal(message("work_changed", "the work on {} has changed meanwhile. Try again.",
                          merged_.branch));
  }

  const Job& job_;
  const worktrees::MergeOptions& options_;
  Task task_;
  Gate gate_;
  Work work_;
  Commit last_step_;
  Words left_out_;
  Move move_;
  worktrees::Merged merged_;
};

std::optional<Setback> try_to_land(const Job& job, const Task& task) {
  try {
    require_landed_below(job.store, task);
  } catch (const Refusal& refusal) {
    return Setback{refusal.why()};
  }
  try {
    merge(job, task.id, {.skips_check = errand_of(task).skips_check});
    if (task.landing.is_repairing &&
        job.store.task(task.id).landing.fate == WorkFate::nothing_to_land) {
      return Setback{message("repair_left_nothing",
                             "its repair has left none of its own work, so nothing has landed")};
    }
    return std::nullopt;
  } catch (const CheckoutInUse& busy) {
    return Setback{
        .reason = message("waits_to_land", "it waits to land, as {}", busy.why().as_clause()),
        .will_pass = true};
  } catch (const NeedsRepair& failure) {
    return may_repair(task, job.workshop.order.check_rounds) ? prepare_repair(job, task.id, failure)
                                                             : Setback{failure.why()};
  }
}

}  // namespace

Checks checks_for(const Task& task, const std::string& project_check,
                  const engine::RootCommands& at_root) {
  const std::string own(text::trim(task.options.check.value_or(project_check)));
  if (own.empty()) {
    return at_root.guard(task) ? Checks{.at_root = at_root} : Checks();
  }
  return {project_check.empty() || own == project_check ? Words{own} : Words{own, project_check},
          at_root};
}

NeedsRepair::NeedsRepair(Setback its_setback, std::string its_output)
    : Refusal(its_setback.reason), setback(std::move(its_setback)), output(std::move(its_output)) {}

worktrees::Merged merge(const Job& job, TaskId id, const worktrees::MergeOptions& options) {
  const Task task = job.store.task(id);
  // This names a repository that is gone or another queue's, before anything waits there.
  {
    const Workspace workspace(job.store, job.paths(), worktrees::worktree_of(task), Access::change);
  }
  return Lander(job, task, options).land();
}

Setback prepare_repair(const Job& job, TaskId id, const NeedsRepair& failure) {
  const Task task = job.store.task(id);
  Workspace workspace(job.store, job.paths(), worktrees::worktree_of(task), Access::change);
  if (worktrees::has_merge_under_way(workspace.tree())) {
    return failure.setback;
  }
  const auto branch = workspace.target();
  const Commit target = worktrees::require_tip(workspace, task, branch);
  worktrees::check_out(workspace);
  worktrees::hand_over(workspace, id);
  const Words conflicts =
      worktrees::merge_target_in(workspace, worktrees::gather(workspace, task, {}, target), target);
  if (conflicts.empty()) {
    return failure.setback;
  }
  if (const Words moved = worktrees::without_markers(
          workspace.repository(), worktrees::marked_up_files(workspace.tree()), conflicts);
      !moved.empty()) {
    job.store.change_task(id, [&](Task& stored) {
      stored.landing.notes.push_back(message("deleted_and_changed",
                                             "one side had deleted or moved {} and the other had "
                                             "changed it; its agent chose between them",
                                             first_few(moved)));
    });
  }
  Setback setback = worktrees::setback_for_conflict(task, branch.value_or(""), conflicts);
  setback.request = engine::as_quotation(setback.request);
  return setback;
}

void look_into_failure(const Job& job, const Task& task) {
  // A check of its own is mostly meant to fail without its work.
  if (task.check.command != job.workshop.order.project_check ||
      !unlanded_below(job.store, task).empty()) {
    return;
  }
  const auto [branch, base, target] = [&] {
    const Workspace workspace(job.store, job.paths(), worktrees::worktree_of(task), Access::look);
    return std::tuple(workspace.target().value_or(""), workspace.next_step().base,
                      worktrees::require_tip(workspace, task, workspace.target()));
  }();
  const audit::Original original = original_of(task);
  const Verdict alone =
      Gate(job, original).try_out(base, "the commit that it builds on", {task.check.command});
  const CheckFailure failure = task.landing.failure.value_or(CheckFailure());
  const std::string output = engine::as_quotation(engine::excerpt_of(
      text::replace_all(alone.trial.output, alone.root.native(), original.root.native())));
  if (alone.is_of_set_up || alone.trial.code != failure.code ||
      !audit::has_no_other_failure(failure.output, output) ||
      !audit::has_no_other_failure(output, failure.output)) {
    return;
  }
  const Setback setback =
      base == target
          ? Setback{describe_red_target(branch, alone)}
          : prepare_repair(
                job, task.id,
                NeedsRepair(
                    {.reason = message("took_target_in",
                                       "it has taken in a newer {}, and is checked again", branch),
                     .will_pass = true},
                    ""));
  job.store.change_task(task.id, [&](Task& stored) { stored.landing.setback = setback; });
}

void run_stage(const Job& job, const Task& task) {
  const Delivery delivery = errand_of(task).delivery;
  if (delivery == Delivery::pull_request) {
    if (const auto request = publish(job, task.id, {})) {
      job.workshop.log(request->url + '\n');
    }
  } else if (delivery == Delivery::merge) {
    if (const auto setback = try_to_land(job, task)) {
      job.workshop.log(setback->reason.english() + '\n');
      job.store.change_task(task.id, [&](Task& stored) { stored.landing.setback = setback; });
      return;
    }
    const Landing landed = job.store.task(task.id).landing;
    job.workshop.log(landed.fate == WorkFate::merged
                         ? "Landed on " + landed.branch + " as " + landed.commit + ".\n"
                         : "There is nothing to land.\n");
    tidy(job.store, job.paths(), worktrees::worktree_of(task),
         {.ending = task.id, .notice = job.notice});
  }
}

}  // namespace cmdq::landing

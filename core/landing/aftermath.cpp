#include "core/landing/aftermath.hpp"

#include <algorithm>
#include <map>

#include "core/engine/open_sessions.hpp"
#include "core/git/commits.hpp"
#include "core/queue/delivery.hpp"
#include "core/worktrees/assessment.hpp"
#include "core/worktrees/offering.hpp"
#include "core/worktrees/removal.hpp"
#include "core/worktrees/repair.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::landing {
namespace {

using worktrees::Access;
using worktrees::Work;
using worktrees::Workspace;

WallTime present() {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now());
}

std::set<std::size_t> steps_of(const std::vector<WorktreeStep>& steps, TaskId task) {
  std::set<std::size_t> own;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (steps[index].task == task && !steps[index].is_discarded) {
      own.insert(index);
    }
  }
  return own;
}

bool has_all_of(const Work& lacking, const std::vector<WorktreeStep>& steps, TaskId task) {
  const bool is_left_out = lacking.passed_over.contains(task) &&
                           std::ranges::any_of(steps, [&](const WorktreeStep& step) {
                             return step.task == task && !step.is_discarded && !step.is_finished;
                           });
  return !is_left_out && std::ranges::none_of(steps_of(steps, task), [&](std::size_t index) {
    return lacking.steps.contains(index);
  });
}

bool is_recorded(const WorktreeStep& step, const Task& task) {
  return step.landed_as &&
         std::ranges::count(task.landing.patches, *step.landed_as, &Patch::landed_as) > 0;
}

void mark_merged(store::Store& store, TaskId id, const Move& move, Passage passage,
                 const std::vector<Patch>& patches) {
  store.change_task(id, [&](Task& task) {
    Landing& landing = task.landing;
    // Work that has landed elsewhere before is one piece of work, not two.
    if (landing.fate == WorkFate::merged && landing.branch != move.branch) {
      landing.patches.clear();
    }
    landing.fate = WorkFate::merged;
    landing.branch = move.branch;
    landing.commit = move.to;
    landing.passage = passage;
    std::ranges::copy(patches, std::back_inserter(landing.patches));
    if (is_stuck_on_its_way(task)) {
      conclude(task, Status::done, {}, present());
    }
  });
}

// The commit on the branch's first-parent line that has brought the step in, or else its tip.
Commit commit_that_brought(const git::Git& git, const WorktreeStep& step, const Patch& change,
                           const Commit& tip) {
  if (step.landed_as && git.commit_named(*step.landed_as) &&
      git.is_ancestor(*step.landed_as, tip)) {
    return *step.landed_as;
  }
  if (!git.is_ancestor(step.end, tip)) {
    return git::commit_that_made(git, tip, {step.base}, change.before, change.after).value_or(tip);
  }
  const Words line =
      git.list({"rev-list", "--first-parent", "--reverse", tip, '^' + step.end, "--"}, '\n');
  const auto first = std::ranges::partition_point(
      line, [&](const Commit& each) { return !git.is_ancestor(step.end, each); });
  return first == line.end() || git::parents_of(git, *first).front() == step.end ? step.end
                                                                                 : *first;
}

// For a task none of whose steps the branch lacks.
void record_task(Workspace& workspace, const Task& task, const Work& work, const Move& at) {
  const git::Git& git = workspace.repository();
  std::vector<WorktreeStep> steps = workspace.steps();
  std::set<std::size_t> own = steps_of(steps, task.id);
  std::erase_if(own, [&](std::size_t index) { return is_recorded(steps[index], task); });
  std::vector<Patch> patches =
      own.empty() ? std::vector<Patch>()
                  : worktrees::patches_of(git, steps, own, {work.base, work.tip}, steps.size());
  std::erase_if(patches, [&](const Patch& patch) {
    return git::tree_of(git, patch.before) == git::tree_of(git, patch.after);
  });
  if (patches.empty()) {
    workspace.store().change_task(task.id, [](Task& stored) {
      if (stored.status == Status::done || next_stage(stored) == Stage::land) {
        stored.landing.fate =
            stored.landing.patches.empty() ? WorkFate::nothing_to_land : WorkFate::merged;
      }
    });
    return;
  }
  const WorktreeStep& last = steps[*own.rbegin()];
  const Commit commit = commit_that_brought(git, last, patches.back(), at.from);
  // A merge of cmdq's that was killed just after the branch had moved was not by hand.
  const Passage passage = last.landed_as == commit ? Passage::unchecked : Passage::by_hand;
  for (const std::size_t index : own) {
    steps[index].landed_as = commit;
  }
  for (Patch& patch : patches) {
    patch.landed_as = commit;
  }
  workspace.save(std::move(steps));
  mark_merged(workspace.store(), task.id, {at.branch, at.from, commit}, passage, patches);
}

bool may_have_landed(const Task& task) {
  const bool is_at_rest = task.status != Status::running && !is_waiting(task.status);
  return task.runs > 0 && is_at_rest &&
         (task.landing.fate == WorkFate::open || task.landing.fate == WorkFate::nothing_to_land);
}

// Moves the branch to the target and forgets its steps, if those have all landed or been taken out.
void go_on_from_target(Workspace& workspace) {
  const git::Git& git = workspace.repository();
  const auto branch = workspace.target();
  const auto tip = branch ? git.tip_of(*branch) : std::nullopt;
  const auto has_left = [&](const WorktreeStep& step) {
    return !step.task || step.is_discarded ||
           (step.landed_as && git.commit_named(*step.landed_as) &&
            git.is_ancestor(*step.landed_as, *tip));
  };
  const Commit last = workspace.next_step().start;
  if (!tip || workspace.steps().empty() || !std::ranges::all_of(workspace.steps(), has_left) ||
      !workspace.has_folder() ||
      worktrees::pending_step(workspace, worktrees::Take::uncommitted_too, "Uncommitted work")
              .end != last) {
    return;
  }
  workspace.lock().move_branch(workspace.tree().branch, last, *tip);
  workspace.begin_again_from(*tip);
  worktrees::note_new_dependencies(workspace, last, *tip);
}

bool is_busy(const Task& task, const Tidying& tidying) {
  return task.id != tidying.ending && !is_finished(task.status);
}

bool is_in_use(store::Store& store, const os::Paths& paths, const Worktree& tree,
               const Tidying& tidying) {
  const auto is_there = [&](const Run& run) {
    return run.task != tidying.ending && is_within(run.path, tree.root);
  };
  return is_within(tidying.in_use.native(), tree.root) ||
         std::ranges::any_of(store.active_runs(), is_there) || has_session_in(store, paths, tree);
}

// Whether some of its work has left it for good, and none waits to.
bool is_spent(const Worktree& tree, const std::vector<Task>& tasks) {
  const auto has_left = [&](const Task& task) {
    const WorkFate fate = task.landing.fate;
    return fate == WorkFate::merged
               ? task.landing.branch == tree.target.value_or(task.landing.branch)
               : fate == WorkFate::discarded || fate == WorkFate::undone ||
                     (fate == WorkFate::nothing_to_land &&
                      task.options.delivery == Delivery::merge);
  };
  const auto waits = [](const Task& task) {
    return work_state_of(task) == WorkState::ready || work_state_of(task) == WorkState::in_review;
  };
  return std::ranges::any_of(tasks, has_left) && std::ranges::none_of(tasks, waits);
}

// "NAME ID" for each branch, with a star before the one that is checked out.
Words branches_of(const std::string& repository) {
  return git::Git(repository)
      .list({"for-each-ref", "--format=%(HEAD)%(refname) %(objectname)", "refs/heads"}, '\n');
}

std::string fingerprint_of(const Worktree& tree, const std::vector<Task>& tasks,
                           const Words& branches) {
  std::string state;
  for (const std::string& line : branches) {
    const auto is_of = [&](const std::string& name) {
      return line.substr(1).starts_with(git::ref_of(name) + ' ');
    };
    if (is_of(tree.branch) || (tree.target ? is_of(*tree.target) : line.starts_with('*'))) {
      state += line.substr(1);
    }
  }
  for (const Task& task : tasks) {
    state += std::string(name_of(task.status)) + std::to_string(task.runs);
  }
  return std::to_string(std::hash<std::string>()(state));
}

void note_seen(store::Store& store, WorktreeId id, const std::string& fingerprint) {
  auto transaction = store.write();
  if (auto tree = store.find_worktree(id)) {
    tree->seen = fingerprint;
    store.save(*tree);
  }
  transaction.commit();
}

// False if it would have had to wait for the repository.
bool look_for_landing(store::Store& store, const os::Paths& paths, const Task& task) {
  const WorktreeId id = worktrees::worktree_of(task);
  {
    const Workspace workspace(store, paths, id, Access::look);
    const worktrees::Preview seen = worktrees::preview(workspace, task, {});
    const bool has_steps = !steps_of(seen.steps, task.id).empty();
    if (!seen.trouble.empty() || !has_all_of(seen.work, seen.steps, task.id) ||
        (!has_steps &&
         (task.status != Status::done || task.landing.fate == WorkFate::nothing_to_land))) {
      return true;
    }
    if (!git::RepositoryLock::is_free(workspace.repository())) {
      return false;
    }
  }
  Workspace workspace(store, paths, id, Access::change);
  const auto branch = workspace.target();
  const Commit tip = worktrees::require_tip(workspace, task, branch);
  if (const Task current = store.task(task.id); may_have_landed(current)) {
    record_what_has_landed(workspace, worktrees::gather(workspace, current, {}, tip),
                           {branch.value_or(""), tip});
  }
  return true;
}

}  // namespace

void record_landing(Workspace& workspace, const std::set<std::size_t>& steps, const Move& move,
                    Passage passage) {
  std::map<TaskId, std::set<std::size_t>> shares;
  for (const std::size_t index : steps) {
    shares[workspace.steps()[index].task.value_or(TaskId{})].insert(index);
  }
  for (const auto& [task, share] : shares) {
    mark_merged(workspace.store(), task, move, passage,
                worktrees::patches_of(workspace.repository(), workspace.steps(), share,
                                      {move.from, move.to, move.to}, steps.size()));
  }
}

void record_what_has_landed(Workspace& workspace, const Work& work, const Move& at) {
  for (const Task& task : workspace.store().tasks_in(workspace.tree().id)) {
    const bool is_landing = task.status == Status::running && next_stage(task) == Stage::land;
    if ((may_have_landed(task) || is_landing) && has_all_of(work, workspace.steps(), task.id)) {
      record_task(workspace, task, work, at);
    }
  }
}

bool has_session_in(store::Store& store, const os::Paths& paths, const Worktree& tree) {
  const auto is_inside = [&](const std::string& path) { return is_within(path, tree.root); };
  return std::ranges::any_of(
             store.terminals(),
             [&](const Terminal& terminal) { return is_inside(terminal.conversation.path); }) ||
         std::ranges::any_of(engine::settle_sessions(engine::read_board(paths), present()),
                             [&](const engine::Session& session) {
                               return session.state != board::SessionState::ended &&
                                      is_inside(session.path);
                             });
}

bool remove_now(store::Store& store, const os::Paths& paths, WorktreeId id,
                const Tidying& tidying) {
  auto transaction = store.write();
  auto tree = store.find_worktree(id);
  if (!tree || std::ranges::any_of(store.tasks_in(id),
                                   [&](const Task& task) { return is_busy(task, tidying); })) {
    return false;
  }
  tree->is_doomed = true;
  store.save(*tree);
  transaction.commit();
  worktrees::remove(store, paths, id, [&](const worktrees::Trashed& trashed) {
    tidying.notice(worktrees::describe(trashed, tree->branch));
  });
  return true;
}

void tidy(store::Store& store, const os::Paths& paths, WorktreeId id, const Tidying& tidying) {
  const auto tree = store.find_worktree(id);
  const std::vector<Task> tasks = store.tasks_in(id);
  if (!tree || tree->state == WorktreeState::planned || !is_spent(*tree, tasks) ||
      is_in_use(store, paths, *tree, tidying)) {
    return;
  }
  try {
    const bool is_needed =
        std::ranges::any_of(tasks, [&](const Task& task) { return is_busy(task, tidying); });
    const worktrees::Assessment found =
        is_needed ? worktrees::Assessment() : worktrees::assess(store, paths, *tree);
    if (is_needed || found.work_at_risk || found.is_locked ||
        !remove_now(store, paths, id, tidying)) {
      Workspace workspace(store, paths, id, Access::change);
      if (!is_in_use(store, paths, *tree, tidying)) {
        go_on_from_target(workspace);
      }
    }
  } catch (const std::runtime_error& error) {
    tidying.notice(message("kept_after_failure", "kept {} as it is, in {}: {}", tree->branch,
                           tree->root, why(error)));
  }
}

void catch_up(store::Store& store, const os::Paths& paths, const Tidying& tidying) {
  std::map<std::string, Words> branches;
  for (const Worktree& tree : store.task_worktrees_on_disk()) {
    const std::vector<Task> tasks = store.tasks_in(tree.id);
    if ((std::ranges::none_of(tasks, may_have_landed) && !is_spent(tree, tasks)) ||
        !worktrees::is_own(tree, paths) || !worktrees::has_repository(tree)) {
      continue;
    }
    try {
      if (!branches.contains(tree.repository)) {
        branches[tree.repository] = branches_of(tree.repository);
      }
      const std::string state = fingerprint_of(tree, tasks, branches[tree.repository]);
      if (state == tree.seen) {
        continue;
      }
      note_seen(store, tree.id,
                state);  // First, so that a failure is not met again by each command.
      const bool has_looked = std::ranges::all_of(tasks, [&](const Task& task) {
        return !may_have_landed(task) || look_for_landing(store, paths, task);
      });
      const bool is_due = is_spent(tree, store.tasks_in(tree.id));
      if (!has_looked || (is_due && (is_in_use(store, paths, tree, tidying) ||
                                     !git::RepositoryLock::is_free(git::Git(tree.repository))))) {
        note_seen(store, tree.id, "");
      } else if (is_due) {
        tidy(store, paths, tree.id, tidying);
      }
    } catch (const std::runtime_error&) {
      continue;  // `diff` and `merge` say what is wrong with it.
    }
  }
}

void take_as_seen(store::Store& store, WorktreeId id) {
  if (const auto tree = store.find_worktree(id)) {
    note_seen(store, id, fingerprint_of(*tree, store.tasks_in(id), branches_of(tree->repository)));
  }
}

}  // namespace cmdq::landing

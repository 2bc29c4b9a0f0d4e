#include "core/worktrees/work.hpp"

#include <algorithm>

#include "core/git/commits.hpp"
#include "core/text/text.hpp"

namespace cmdq::worktrees {
namespace {

// The work up to some step: the change from `base` to `tip`.
struct Point {
  Commit base;
  Commit tip;
};

std::string message_for(const WorktreeStep& step) {
  return "The work of task " + label(step.task.value_or(TaskId{})) + " of cmdq";
}

// Puts a step on top of a point that it did not begin from. Throws git::Conflict.
Point transplant(const git::Git& git, const WorktreeStep& step, const Commit& base_at_start,
                 Point onto) {
  if (step.base != onto.base && !git.is_ancestor(step.base, onto.base)) {
    onto = {step.base,
            git::make_commit(git, git::apply_change(git, onto.base, step.base, onto.tip),
                             {onto.tip, step.base}, "Merge the target into the task's branch")};
  }
  // What the step has merged in from the target is not a part of its work.
  const std::string start = step.base == base_at_start
                                ? step.start
                                : git::apply_change(git, base_at_start, step.base, step.start);
  return {onto.base, git::replay(git, start, step.end, onto.tip, message_for(step))};
}

class Assembly {
 public:
  Assembly(const git::Git& git, const std::vector<WorktreeStep>& steps, Point start)
      : git_(git), steps_(steps), point_(std::move(start)) {}

  const Point& point() const { return point_; }

  void add(std::size_t index) {
    const WorktreeStep& step = steps_[index];
    point_ = step.start == point_.tip
                 ? Point{step.base, step.end}
                 : transplant(git_, step, index == 0 ? step.base : steps_[index - 1].base, point_);
  }

  // For a step that is in the branch already, so that a conflict is none of the merge's concern.
  void add_landed(std::size_t index) {
    try {
      add(index);
    } catch (const git::Conflict&) {
      point_ = {steps_[index].base, steps_[index].end};
    }
  }

 private:
  const git::Git& git_;
  const std::vector<WorktreeStep>& steps_;
  Point point_;
};

// The commit of the branch that has brought the step in, if it came as it is or through `merge`.
std::optional<Commit> landing_of(const git::Git& git, const WorktreeStep& step,
                                 const Commit& branch) {
  if (has_commits_of_its_own(git, step) && git.is_ancestor(step.end, branch)) {
    return step.end;
  }
  return step.landed_as && git.commit_named(*step.landed_as) &&
                 git.is_ancestor(*step.landed_as, branch)
             ? step.landed_as
             : std::nullopt;
}

// By step. The end of one holds all the earlier ones, even where it has rewritten their commits.
std::vector<std::optional<Commit>> landings_of(const git::Git& git,
                                               const std::vector<WorktreeStep>& steps,
                                               const std::optional<Commit>& branch) {
  std::vector<std::optional<Commit>> landings(steps.size());
  for (std::size_t index = 0; branch && index < steps.size(); ++index) {
    landings[index] = landing_of(git, steps[index], *branch);
    if (landings[index] == steps[index].end) {
      std::fill_n(landings.begin(), index, steps[index].end);
    }
  }
  return landings;
}

// What the branch has of the work, as the files would be on the newest base.
std::string as_on_base(const git::Git& git, const Point& landed, const Commit& base) {
  if (landed.base == base) {
    return landed.tip;
  }
  return git.is_ancestor(landed.tip, base)
             ? base
             : git::try_change(git, landed.base, landed.tip, base).value_or(base);
}

// How many of the points the person has squashed or rebased into the branch. They are looked for in
// order, since a step that takes an earlier one back looks as if the branch had it until that
// lands.
std::size_t count_taken_in(const git::Git& git, const std::vector<Point>& points,
                           const Commit& branch, Words known) {
  std::size_t reached = 0;
  for (std::size_t tried = 1; tried < points.size(); ++tried) {
    const std::string before = as_on_base(git, points[reached], points[tried].base);
    if (const auto commit = git::commit_that_made(git, branch, known, before, points[tried].tip)) {
      // That commit may have brought the next step too.
      std::ranges::copy(git::parents_of(git, *commit), std::back_inserter(known));
      reached = tried;
    } else if (git::has_change(git, branch, before, points[tried].tip)) {
      reached = tried;
    }
  }
  return reached;
}

[[noreturn]] void report_entanglement(const WorktreeStep& step, const std::set<TaskId>& passed_over,
                                      const git::Conflict& conflict) {
  Words labels;
  for (const TaskId task : passed_over) {
    labels.push_back(label(task));
  }
  throw Trouble(
      message("builds_on_unfinished",
              "the work of {} builds on that of {}, which is unfinished or deleted, in {}.",
              label(step.task.value_or(TaskId{})),
              labels.empty() ? message("another_step", "another step") : first_few(labels),
              conflict.what()));
}

}  // namespace

Work work_of(const Workspace& workspace, const std::vector<WorktreeStep>& steps,
             const IsWanted& is_wanted, const std::optional<Commit>& branch) {
  const git::Git& git = workspace.repository();
  const Commit origin = steps.empty() ? workspace.tree().base : steps.front().start;
  Work work;
  Assembly assembly(git, steps, {origin, origin});

  // First come the steps that the branch has, wanted or not, since the others go on top of those.
  const std::vector<std::optional<Commit>> landings = landings_of(git, steps, branch);
  Words known{origin};
  std::vector<std::size_t> open;
  std::set<TaskId> landed_tasks;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const WorktreeStep& step = steps[index];
    const bool is_open = step.task && is_wanted(step);
    if (landings[index] || (branch && step.task && !is_open &&
                            git::commit_that_made(git, *branch, known, step.start, step.end))) {
      known.push_back(landings[index].value_or(origin));
      assembly.add_landed(index);
      landed_tasks.insert(step.task.value_or(TaskId{}));
    } else if (is_open) {
      open.push_back(index);
    } else if (step.task) {
      work.passed_over.insert(*step.task);
    }
  }
  std::vector<Point> points{assembly.point()};
  for (const std::size_t index : open) {
    try {
      assembly.add(index);
    } catch (const git::Conflict& conflict) {
      report_entanglement(steps[index], work.passed_over, conflict);
    }
    points.push_back(assembly.point());
  }

  const std::size_t reached = branch ? count_taken_in(git, points, *branch, known) : 0;
  work.base = points.back().base;
  work.tip = points.back().tip;
  work.is_in_branch = reached == open.size();
  work.from = work.is_in_branch ? work.base : as_on_base(git, points[reached], work.base);
  work.has_only_own_commits = branch && git.is_ancestor(work.base, *branch) &&
                              git.is_ancestor(points[reached].tip, *branch) &&
                              git.is_ancestor(points[reached].tip, work.tip);
  work.steps.insert(open.begin() + static_cast<std::ptrdiff_t>(reached), open.end());
  for (const std::size_t index : open) {
    if (work.is_in_branch || work.steps.contains(index)) {
      work.tasks.insert(steps[index].task.value_or(TaskId{}));
    }
  }
  if (work.is_in_branch) {
    landed_tasks.erase(TaskId{});
    work.tasks.merge(landed_tasks);
  }
  return work;
}

std::vector<Patch> patches_of(const git::Git& git, const std::vector<WorktreeStep>& steps,
                              const std::set<std::size_t>& share, const Patch& whole,
                              std::size_t steps_in_whole) {
  if (share.size() == steps_in_whole) {
    return {whole};
  }
  std::vector<Patch> patches;
  for (const std::size_t index : share) {
    const WorktreeStep& step = steps[index];
    const Commit& base_at_start = steps[index == 0 ? 0 : index - 1].base;
    // What the step has merged in from the target is not a part of its work.
    const auto start = step.base == base_at_start
                           ? std::optional(step.start)
                           : git::try_change(git, base_at_start, step.base, step.start);
    if (!start) {
      return {whole};
    }
    patches.push_back({*start, step.end, whole.landed_as});
  }
  return patches;
}

bool has_commits_of_its_own(const git::Git& git, const WorktreeStep& step) {
  return step.end != step.base && !git.is_ancestor(step.end, step.start);
}

bool is_empty(const git::Git& git, const Work& work) {
  return git::tree_of(git, work.from) == git::tree_of(git, work.tip);
}

}  // namespace cmdq::worktrees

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

bool has_landed(const git::Git& git, const WorktreeStep& step, const Commit& branch) {
  return git.is_ancestor(step.end, branch) ||
         (step.landed_as && git.commit_named(*step.landed_as) &&
          git.is_ancestor(*step.landed_as, branch));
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

[[noreturn]] void report_entanglement(const WorktreeStep& step, const std::set<TaskId>& passed_over,
                                      const git::Conflict& conflict) {
  Words labels;
  for (const TaskId task : passed_over) {
    labels.push_back(label(task));
  }
  throw Trouble("the work of " + label(step.task.value_or(TaskId{})) + " builds on that of " +
                (labels.empty() ? "another step" : text::some_of(labels)) +
                ", which is unfinished or deleted, in " + conflict.what() + '.');
}

}  // namespace

Work work_of(const Workspace& workspace, const std::vector<WorktreeStep>& steps,
             const IsWanted& is_wanted, const std::optional<Commit>& branch) {
  const git::Git& git = workspace.repository();
  const Commit origin = steps.empty() ? workspace.tree().base : steps.front().start;
  Work work;
  Assembly assembly(git, steps, {origin, origin});

  // First come the steps that the branch has, wanted or not, since the others go on top of those.
  std::vector<std::size_t> open;
  std::set<TaskId> landed_tasks;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const WorktreeStep& step = steps[index];
    const bool is_open = step.task && is_wanted(step);
    if (branch && (has_landed(git, step, *branch) ||
                   (step.task && !is_open &&
                    git::has_taken_in(git, *branch, origin, step.start, step.end)))) {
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

  // The person may have squashed or rebased the first few in.
  std::size_t reached = 0;
  for (std::size_t tried = points.size() - 1; branch && tried > reached;) {
    if (git::has_taken_in(git, *branch, origin,
                          as_on_base(git, points[reached], points[tried].base),
                          points[tried].tip)) {
      reached = std::exchange(tried, points.size() - 1);
    } else {
      --tried;
    }
  }

  work.base = points.back().base;
  work.tip = points.back().tip;
  work.is_in_branch = reached == open.size();
  work.from = work.is_in_branch ? work.base : as_on_base(git, points[reached], work.base);
  work.has_only_own_commits = branch && git.is_ancestor(work.base, *branch) &&
                              git.is_ancestor(points[reached].tip, *branch);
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

bool is_empty(const git::Git& git, const Work& work) {
  return git::tree_of(git, work.from) == git::tree_of(git, work.tip);
}

}  // namespace cmdq::worktrees

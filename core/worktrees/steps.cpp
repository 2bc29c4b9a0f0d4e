#include "core/worktrees/steps.hpp"

#include <algorithm>
#include <map>

#include "core/git/commits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/nested.hpp"
#include "core/worktrees/position.hpp"

namespace cmdq::worktrees {
namespace {

// Takes out of commits what must not land.
class Sieve {
 public:
  // `start` has none of that, and `base` is the person's own. The work ends on `tip`.
  Sieve(const Workspace& workspace, Commit start, Commit base, Commit tip)
      : workspace_(workspace),
        leavings_(workspace.tree().root),
        start_(std::move(start)),
        base_(std::move(base)),
        tip_(std::move(tip)) {}

  git::Tree sift(const Commit& commit) const {
    const git::Git& git = workspace_.repository();
    std::vector<git::EntryChange> unwanted = git::changes_between(git, start_, commit);
    std::erase_if(unwanted, [this](const git::EntryChange& change) { return may_land(change); });
    if (unwanted.empty()) {
      return git::tree_of(git, commit);
    }
    const git::ScratchIndex index(git);
    index.git().run({"read-tree", commit});
    git::set_entries(index.git(), unwanted, &git::EntryChange::before);
    return index.write_tree();
  }

  // Returns the new tip. A commit stays as it is unless it or an earlier one has to change.
  Commit sift_history() const {
    const git::Git& git = workspace_.repository();
    std::map<Commit, Commit> remade;
    const auto now = [&](const Commit& commit) {
      return remade.contains(commit) ? remade.at(commit) : commit;
    };
    for (const Commit& commit : git::commits_up_to(git, tip_, {start_, base_})) {
      const Words old_parents = git::parents_of(git, commit);
      Words parents;
      std::ranges::transform(old_parents, std::back_inserter(parents), now);
      const git::Tree tree = sift(commit);
      if (parents != old_parents || tree != git::tree_of(git, commit)) {
        const bool is_empty = parents.size() == 1 && tree == git::tree_of(git, parents.front());
        remade[commit] =
            is_empty ? parents.front() : git::remake_commit(git, commit, tree, parents);
      }
    }
    return now(tip_);
  }

 private:
  bool may_land(const git::EntryChange& change) const {
    // A tracked file that both the set-up and the task have changed is the task's, but only as it
    // ends up: an earlier version may be just what the set-up wrote.
    const bool is_the_set_ups =
        leavings_.came_from_set_up(change.name) &&
        (!change.before.exists() || leavings_.has(change.name) || !is_as_in(tip_, change));
    const bool leads_nowhere =
        change.after.is_link_to_repository() && workspace_.has_folder() &&
        !can_be_linked_to(workspace_.checkout(), change.name, change.after.id);
    return (!is_the_set_ups && !leads_nowhere) ||
           (change.after.exists() && is_as_in(base_, change));
  }

  bool is_as_in(const Commit& commit, const git::EntryChange& change) const {
    return workspace_.repository().ask(
               {"rev-parse", "--quiet", "--verify", commit + ':' + change.name}) ==
           (change.after.exists() ? std::optional(change.after.id) : std::nullopt);
  }

  const Workspace& workspace_;
  Leavings leavings_;
  Commit start_;
  Commit base_;
  Commit tip_;
};

// What the work up to `tip` builds on, if the step has brought in newer commits of the target.
std::optional<Commit> newer_base(const Workspace& workspace, const Commit& tip) {
  const git::Git& git = workspace.repository();
  Words words = workspace.target_tips();
  words.insert(words.begin(), {"merge-base", tip});
  auto common = words.size() > 2 ? git.ask(words) : std::nullopt;
  const WorktreeStep last = workspace.next_step();
  if (!common || git.is_ancestor(*common, last.start)) {
    return std::nullopt;
  }
  if (git.is_ancestor(last.base, *common) || !git.is_ancestor(last.base, tip)) {
    return common;
  }
  // The person has taken the old base off the target. What only that had is not the task's work, so
  // the work builds on both.
  const auto fork = git::merge_base(git, last.base, *common);
  const auto both = fork ? git::try_change(git, *fork, last.base, *common) : std::nullopt;
  return both ? git::make_commit(git, *both, {last.base, *common}, "Merge the target") : common;
}

// Whether the files of `tip` have lost the change from `older` to `newer`, or a file of it.
bool takes_back(const git::Git& git, const git::Tree& older, const git::Tree& newer,
                const Commit& tip) {
  if (const auto with_it = git::try_change(git, older, newer, tip)) {
    return *with_it != git::tree_of(git, tip);
  }
  const std::vector<git::EntryChange> kept = git::changes_between(git, older, tip);
  return std::ranges::any_of(
      git::changes_between(git, older, newer), [&](const git::EntryChange& change) {
        return std::ranges::count(kept, change.name, &git::EntryChange::name) == 0;
      });
}

}  // namespace

git::Tree files_on_disk(const Workspace& workspace) {
  const git::Git& checkout = workspace.checkout();
  const Survey survey(checkout);
  const Leavings leavings(workspace.tree().root);
  const git::Git& git = survey.index().git();

  Words names = survey.changed;
  std::erase_if(names, [&](const std::string& name) { return leavings.has(name); });
  const auto is_work = [&](const std::string& name) { return !leavings.came_from_set_up(name); };
  std::ranges::copy_if(survey.untracked, std::back_inserter(names), is_work);
  for (const std::string& folder : survey.repositories) {
    if (folder.ends_with("/.git") || leavings.has(folder)) {
      continue;
    }
    if (is_work(folder) && is_scaffolding(checkout, folder)) {
      git.run({"update-index", "--force-remove", "--", folder});
      std::ranges::copy(files_of_scaffolding(checkout, folder), std::back_inserter(names));
    } else if (git.run({"ls-files", "--", folder}) == folder) {
      git.attempt({"update-index", "--", folder});  // A submodule may be at another commit.
    }
  }
  git::add_files(git, names);
  return survey.index().write_tree();
}

WorktreeStep step_up_to(const Workspace& workspace, const Commit& tip, const std::string& message) {
  const git::Git& git = workspace.repository();
  WorktreeStep step = workspace.next_step();
  if (tip == step.start) {
    return step;
  }
  const auto moved_base = newer_base(workspace, tip);
  step.base = moved_base.value_or(step.base);
  // A rebase has rewritten nothing that matters if there is no earlier step.
  if (moved_base && workspace.steps().empty()) {
    step.start = *moved_base;
  }
  const Sieve sieve(workspace, step.start, step.base, tip);
  const Commit old_base = workspace.next_step().base;
  const bool has_only_own_commits =
      git.is_ancestor(step.base, tip) &&
      (git.is_ancestor(old_base, step.base) || !git.is_ancestor(old_base, tip));
  if (has_only_own_commits) {
    step.end = sieve.sift_history();
  } else if (const git::Tree tree = sieve.sift(tip); tree != git::tree_of(git, step.base)) {
    step.end = git::make_commit(git, tree, {step.base}, message);
  } else {
    step.end = step.base;
  }
  return step;
}

WorktreeStep pending_step(const Workspace& workspace, Take take, const std::string& message) {
  const git::Git& git = workspace.repository();
  Commit tip = find_work(workspace);
  if (take == Take::uncommitted_too && is_checked_out(workspace, tip)) {
    if (const git::Tree tree = files_on_disk(workspace); tree != git::tree_of(git, tip)) {
      tip = git::make_commit(git, tree, {tip}, message);
    }
  }
  return step_up_to(workspace, tip, message);
}

void record_step(Workspace& workspace, const WorktreeStep& step) {
  const std::string& branch = workspace.tree().branch;
  const git::Git& git = workspace.has_folder() ? workspace.checkout() : workspace.repository();
  const Commit tip = git.tip_of(branch).value_or("");
  // An agent may have rewritten the earlier steps, which are needed if this one is deleted.
  if (!git.is_ancestor(step.start, step.end)) {
    git.run({"update-ref", refs_of_rewritten_steps(workspace.tree()) + step.start, step.start});
  }
  if (tip != step.end) {
    // The index goes first. Once the branch has moved, nothing would show that a kill had left it
    // behind.
    if (workspace.has_folder() && git.current_branch() == branch) {
      git.run({"read-tree", "--reset", "-i", step.end});
    }
    git.run({"update-ref", "--create-reflog", "-m", recording_a_step, git::ref_of(branch), step.end,
             tip});
    if (git.tip_of(branch) != step.end) {
      throw Refusal(message("branch_did_not_move",
                            "git has reported success, but {} has not moved.", branch));
    }
  }

  std::vector<WorktreeStep> steps = workspace.steps();
  const bool is_news = step.end != workspace.next_step().start;
  bool has_changed = is_news;
  for (WorktreeStep& earlier : steps) {
    if (step.is_finished && earlier.task == step.task && !earlier.is_finished) {
      earlier.is_finished = has_changed = true;
    }
  }
  if (is_news) {
    steps.push_back(step);
  }
  if (has_changed) {
    workspace.save(std::move(steps));
  }
}

std::string refs_of_rewritten_steps(const Worktree& tree) {
  return "refs/" + tree.branch + "/rewritten/";
}

void check_is_own_work(const Workspace& workspace, const Commit& tip, const WorktreeStep& step) {
  if (const auto source = source_of_foreign_commits(workspace, tip)) {
    throw Trouble(message(
        "foreign_commits",
        "its branch has taken in commits of {}, which are not the task's own work.", *source));
  }
  const git::Git& git = workspace.repository();
  const WorktreeStep last = workspace.next_step();
  if (step.base != last.base) {
    // As after `git reset --soft main`, which keeps the files as they were before main moved.
    const auto expected = git::try_change(git, last.base, step.base, last.start);
    if (expected && takes_back(git, last.start, *expected, step.end)) {
      throw Trouble(message("would_revert_target",
                            "its branch has newer commits of the target without their changes, so "
                            "merging it would take those back."));
    }
  } else if (!git.is_ancestor(last.base, tip)) {
    // After `git commit --amend` the files still have what the dropped commit did.
    const auto fork = git::merge_base(git, last.base, tip);
    if (!fork || takes_back(git, *fork, last.base, step.end)) {
      throw Trouble(message("reset_before_base",
                            "its branch has been reset to before {}, where it began, so merging it "
                            "would take your commits back.",
                            last.base.substr(0, 12)));
    }
  }
}

std::string subject_of(const Task& task) {
  const auto& report = task.findings.report;
  const bool has_summary =
      report && report->claim == Claim::done && !text::is_blank(report->summary);
  return has_summary ? report->summary : task.prompt;
}

std::string commit_message(const Task& task) {
  constexpr std::size_t longest_subject = 72;
  const std::string subject = text::opening_line(subject_of(task), longest_subject);
  const std::string in_full = text::opening_line(subject_of(task), 300);
  return subject + "\n\n" + (in_full == subject ? "" : in_full + "\n\n") + "Task " +
         label(task.id) + " of cmdq, by " + std::string(title_of(task.conversation.agent)) + '.' +
         (subject_of(task) == task.prompt ? ""
                                          : "\nAsked: " + text::opening_line(task.prompt, 200)) +
         (task.check.has_passed ? "\nChecked with: " + text::opening_line(task.check.command, 200)
                                : "") +
         '\n';
}

}  // namespace cmdq::worktrees

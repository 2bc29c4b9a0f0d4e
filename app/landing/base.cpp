#include "app/landing/job.hpp"
#include "core/git/version.hpp"
#include "core/landing/merge.hpp"
#include "core/landing/pull_request.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"

namespace cmdq::app {
namespace {

std::string checked_branch(const git::Git& git, const std::string& typed) {
  std::string branch(text::trim(typed));
  if (branch.starts_with('-') || branch == "HEAD" || branch == "cmdq" ||
      branch.starts_with("cmdq/") ||
      git.attempt({"check-ref-format", git::ref_of(branch)}).code != 0) {
    throw BadInput(message(
        "bad_base", "--base needs the name of a branch of yours, such as main, not \"{}\"", typed));
  }
  return branch;
}

// A typing mistake must not send a night's work to a branch that nobody looks at.
void create_branch(Context& context, const git::Git& git, const std::string& branch) {
  const std::string source = git.commit_named("refs/remotes/origin/" + branch)
                                 ? "origin/" + branch
                                 : git.current_branch().value_or("HEAD");
  context.caller.require_consent(message("will_create_branch",
                                         "There is no branch {}. cmdq would create it from {}.",
                                         branch, source));
  const auto start =
      git.commit_named(source.starts_with("origin/") ? "refs/remotes/" + source : "HEAD");
  git.run({"update-ref", "--create-reflog", "-m", "cmdq: create", git::ref_of(branch),
           start.value_or(""), ""});
}

}  // namespace

TaskSpec with_base_settled(Context& context, TaskSpec spec, const Task& task) {
  if (!spec.base && !spec.merge && !spec.pull_request) {
    return spec;
  }
  const Worktree* tree = task.conversation.task_worktree();
  const git::Git git(worktrees::require_repository(task.conversation.project()));
  if (const std::string version = spec.merge ? git::version() : "";
      spec.merge && !git::has_merge_tree(version)) {
    throw Refusal(message("git_too_old",
                          "--merge needs git 2.38 or later, and this is {}. Install a newer git, "
                          "or use --worktree and merge the branch yourself.",
                          version));
  }
  if (spec.base) {
    spec.base = checked_branch(git, *spec.base);
  } else if (tree != nullptr && tree->target) {
    spec.base = tree->target;
  } else if (spec.base = git.current_branch(); !spec.base) {
    throw BadInput(message("base_needed",
                           "{} is on no branch. Say with --base BRANCH where the work is to land.",
                           git.directory()));
  }
  const std::string branch = spec.base.value_or("");
  if (spec.under && tree != nullptr && tree->target && tree->target != branch) {
    throw BadInput(message(
        "chain_has_base", "the steps of a chain land on one branch, which is {}. Leave out --base.",
        *tree->target));
  }
  if (spec.pull_request) {
    landing::require_pull_requests(git.directory(), branch);
  }
  if (!git.tip_of(branch)) {
    create_branch(context, git, branch);
  }
  return spec;
}

TaskSpec with_base_of(Context& context, const std::vector<TaskId>& earlier, TaskSpec spec,
                      const Task& task) {
  for (const TaskId id : spec.needs_worktree() && !spec.under ? earlier : std::vector<TaskId>()) {
    const auto tree = context.store().task(id).conversation.worktree;
    if (!spec.base && tree && tree->is_for_tasks && tree->target &&
        is_within(task.conversation.project(), tree->repository) &&
        git::Git(tree->repository).tip_of(*tree->target)) {
      spec.base = tree->target;
    }
  }
  return spec;
}

void apply_base(store::Store& store, const std::string& branch, Task& task) {
  if (auto tree = store.find_worktree(worktrees::worktree_of(task))) {
    tree->target = branch;
    store.save(*tree);
    task.conversation.worktree = std::move(tree);
  }
}

void notice_if_unchecked(Context& context, const Task& task, const std::string& name) {
  const std::string& check = context.config().for_path(task.conversation.project()).check;
  if (task.options.delivery == Delivery::merge &&
      landing::checks_for(task, check, engine::RootCommands::for_task(task, context.config()))
          .empty()) {
    context.notice(
        message("will_land_unchecked",
                "{} has no check, so it will land unchecked. --check or `cmdq init` gives it one.",
                name.empty() ? label(task.id) : name));
  }
}

}  // namespace cmdq::app

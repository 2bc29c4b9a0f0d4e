#include "core/worktrees/creation.hpp"

#include "core/git/checkouts.hpp"
#include "core/worktrees/adoption.hpp"
#include "core/worktrees/included.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/repair.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

Worktree worktree_named(const os::Paths& paths, const os::Path& repository,
                        const std::string& name) {
  return {.owner = os::one_spelling(paths.state_dir),
          .repository = repository,
          .root = folder_of_worktrees(os::one_spelling(paths.worktrees()), repository) +
                  repository.filename().string() + '-' + name,
          .branch = "cmdq/" + name};
}

bool has_free_place(store::Store& store, const Worktree& tree) {
  return !fs::exists(tree.root) && !store.worktree_at(tree.root);
}

std::string numbered(const std::string& name, int number) {
  return number == 1 ? name : name + '-' + std::to_string(number);
}

// A name is also taken if there are branches below it, or a worktree is still on it.
bool is_taken(const git::Git& git, const std::string& branch) {
  return !git.run({"for-each-ref", "--count=1", git::ref_of(branch)}).empty() ||
         std::ranges::count(git::checkouts_of(git), branch, &git::Checkout::branch) > 0;
}

void add_checkout(const git::Git& git, const Worktree& tree) {
  fs::create_directories(os::Path(tree.root).parent_path());
  os::write_file(os::repository_note_of(tree.root), tree.repository);
  // Clears what git remembers of one that was deleted by hand, or cut off in the middle.
  git.attempt({"worktree", "remove", "--force", "--force", tree.root});
  fs::remove_all(tree.root);
  git.run({"worktree", "add", "--quiet", tree.root, tree.branch});
}

// Another queue may have taken the planned name since.
void claim_branch(Workspace& workspace, const std::optional<Commit>& start) {
  const git::Git& git = workspace.repository();
  const auto target = workspace.target();
  const auto head = target ? git.tip_of(*target) : git.commit_named("HEAD");
  if (!head && !start) {
    throw Trouble(message("no_commit_to_begin", "{} has no commit for a worktree to begin from.",
                          workspace.tree().repository));
  }
  const Commit base = start.value_or(head.value_or(""));
  int number = 1;
  while (is_taken(git, numbered(workspace.tree().branch, number))) {
    ++number;
  }
  const std::string branch = numbered(workspace.tree().branch, number);
  git.run({"update-ref", "--create-reflog", "-m", "cmdq: begin", git::ref_of(branch), base, ""});
  workspace.update([&](Worktree& tree) {
    tree.branch = branch;
    tree.base = base;
    tree.target = target;
    tree.state = WorktreeState::unprepared;
  });
}

// Git writes the index last, and no set-up runs before that.
bool was_cut_off(const Workspace& workspace) {
  const Worktree& tree = workspace.tree();
  if (tree.state != WorktreeState::unprepared || !workspace.steps().empty() ||
      Leavings(tree.root).has_seen_a_set_up()) {
    return false;
  }
  try {
    return !fs::exists(workspace.checkout().own_file("index"));
  } catch (const Trouble&) {
    return true;
  }
}

}  // namespace

os::Path require_repository(const os::Path& project) {
  const auto root = git::repository_of(project);
  if (!root) {
    throw BadInput(message("no_git_for_worktree",
                           "{} is not in a git repository, so it can have no worktree.",
                           project.string()));
  }
  const git::Git git(*root);
  if (!git.commit_named("HEAD")) {
    throw BadInput(message("no_commit_yet", "{} has no commit yet for a worktree to begin from.",
                           root->string()));
  }
  if (git.tip_of("cmdq")) {
    throw BadInput(
        message("branch_named_cmdq",
                "{} has a branch named cmdq, beside which git allows no branch cmdq/…. Rename it.",
                root->string()));
  }
  return *root;
}

Worktree plan_task_worktree(store::Store& store, const os::Paths& paths, const os::Path& project,
                            TaskId task) {
  const os::Path repository = git::enclosing_repository(project).value_or(project);
  for (int attempt = 1;; ++attempt) {
    Worktree tree = worktree_named(paths, repository,
                                   numbered("task-" + std::to_string(number(task)), attempt));
    // The task may have had this plan before it was edited.
    if (auto earlier = store.worktree_at(tree.root);
        earlier && earlier->root == tree.root && earlier->state == WorktreeState::planned) {
      return std::move(*earlier);
    }
    if (has_free_place(store, tree)) {
      store.insert(tree);
      return tree;
    }
  }
}

void check_out(Workspace& workspace, const std::optional<Commit>& start) {
  const Worktree& tree = workspace.tree();
  const git::Git& git = workspace.repository();
  // A store that has been restored from a backup does not know what has happened since.
  if (tree.state == WorktreeState::planned && fs::exists(tree.root)) {
    workspace.update([](Worktree& row) { row.state = WorktreeState::unread; });
    read_from_git(workspace);
  }
  if (tree.state == WorktreeState::planned) {
    claim_branch(workspace, start);
  }
  if (workspace.has_folder() && !was_cut_off(workspace)) {
    return;
  }
  if (!git.tip_of(tree.branch)) {
    git.run({"update-ref", git::ref_of(tree.branch), workspace.next_step().start, ""});
  }
  workspace.update([](Worktree& row) { row.state = WorktreeState::unprepared; });
  Leavings(tree.root).forget();
  fs::remove(note_of_merge(tree));
  add_checkout(git, tree);
}

Worktree add_session_worktree(store::Store& store, const os::Paths& paths,
                              const os::Path& project) {
  const git::Git git(require_repository(project), std::chrono::hours(1));
  const git::RepositoryLock lock(git);
  for (int number = 1;; ++number) {
    Worktree tree = worktree_named(paths, git.directory(), "session-" + std::to_string(number));
    if (!has_free_place(store, tree) || is_taken(git, tree.branch)) {
      continue;
    }
    tree.is_for_tasks = false;
    tree.state = WorktreeState::prepared;
    tree.base = git.commit_named("HEAD").value_or("");
    tree.target = git.current_branch();
    auto transaction = store.write();
    store.insert(tree);
    transaction.commit();
    git.run({"update-ref", git::ref_of(tree.branch), tree.base, ""});
    add_checkout(git, tree);
    copy_included_files(tree.repository, tree.root);
    fs::create_directories(tree.in_worktree(project));
    return tree;
  }
}

}  // namespace cmdq::worktrees

#include "core/worktrees/removal.hpp"

#include <algorithm>

#include "core/git/checkouts.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/repair.hpp"
#include "core/worktrees/salvage.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

// The same for each attempt at one removal, so that one which finishes it reports it all.
os::Path trash_for(const os::Paths& paths, const Worktree& tree) {
  return paths.trash() /
         (os::Path(tree.root).filename().string() + '.' + std::to_string(number(tree.id)));
}

void delete_from_git(const Workspace& workspace) {
  const git::Git& git = workspace.repository();
  const Worktree& tree = workspace.tree();
  if (workspace.record()) {
    git.run({"worktree", "remove", "--force", "--force", tree.root});
  }
  git.run({"update-ref", "--stdin"},
          git.attempt({"for-each-ref", "--format=delete %(refname)", refs_of_rewritten_steps(tree)})
              .out);
  const auto tip = git.tip_of(tree.branch);
  // The person may have checked it out to try it.
  if (tip && std::ranges::count(git::checkouts_of(git), tree.branch, &git::Checkout::branch) == 0) {
    git::clear_unused_lock(git.own_file(git::ref_of(tree.branch) + ".lock"));
    git.run({"update-ref", "-d", git::ref_of(tree.branch), *tip});
  }
}

void forget(store::Store& store, const Worktree& tree) {
  auto transaction = store.write();
  store.erase(tree);
  transaction.commit();
}

}  // namespace

void remove(store::Store& store, const os::Paths& paths, WorktreeId id,
            const std::function<void(const Trashed&)>& report) {
  const auto row = store.find_worktree(id);
  if (!row) {
    return;
  }
  const Worktree& tree = *row;
  // A branch that has the planned name is somebody else's.
  if (!is_own(tree, paths) || tree.state == WorktreeState::planned) {
    forget(store, tree);
    return;
  }
  const os::Path trash = trash_for(paths, tree);
  const os::Path remains = tree.root + ".removing";
  std::optional<Workspace> workspace;
  bool is_news = true;
  if (has_repository(tree)) {
    workspace.emplace(store, paths, id, Access::change);
    if (!workspace->tree().is_doomed) {
      return;  // Another command has been quicker.
    }
    if (workspace->is_locked()) {
      throw Refusal(message("worktree_locked", "it is locked."));
    }
    // An earlier attempt has moved the folder away only after it had saved everything.
    if (fs::exists(tree.root) || !fs::exists(remains)) {
      is_news = save_what_exists_nowhere_else(*workspace, trash);
    }
  } else if (fs::exists(tree.root)) {
    move_to_trash(tree.root, trash / "files");
  }
  if (fs::exists(trash)) {
    fs::last_write_time(trash, fs::file_time_type::clock::now());
    Trashed trashed = contents_of(trash);
    trashed.is_news = is_news;
    report(trashed);
  }

  // In one step, so that a removal that is cut off leaves no half of a worktree to be judged.
  if (fs::exists(tree.root)) {
    delete_folder(remains);
    fs::rename(tree.root, remains);
  }
  if (workspace) {
    delete_from_git(*workspace);
  }
  delete_folder(remains);
  Leavings(tree.root).forget();
  fs::remove(os::repository_note_of(tree.root));
  fs::remove(note_of_merge(tree));
  forget(store, tree);
}

}  // namespace cmdq::worktrees

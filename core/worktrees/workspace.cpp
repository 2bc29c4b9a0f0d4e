#include "core/worktrees/workspace.hpp"

#include <algorithm>

#include "core/worktrees/adoption.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

// A first checkout of a large repository can take long.
constexpr std::chrono::hours time_for_git{1};

Worktree row_of(store::Store& store, WorktreeId id) {
  if (auto tree = store.find_worktree(id)) {
    return std::move(*tree);
  }
  throw Trouble(message("worktree_removed", "its worktree has been removed meanwhile."));
}

}  // namespace

Workspace::Workspace(store::Store& store, const os::Paths& paths, WorktreeId id, Access access)
    : store_(store),
      paths_(paths),
      access_(access),
      tree_(row_of(store, id)),
      repository_(tree_.repository, time_for_git) {
  if (access == Access::change && !is_own(tree_, paths)) {
    throw Trouble(message("worktree_of_other_queue",
                          "its worktree belongs to the queue in {}, of which this one is a copy.",
                          tree_.owner));
  }
  if (!has_repository(tree_)) {
    throw Trouble(
        message("repository_moved", "its repository is no longer at {}.", tree_.repository));
  }
  if (access == Access::change) {
    lock_.emplace(repository_);
    tree_ = row_of(store, id);
  } else {
    repository_.keep_new_objects_in(passing_objects_.emplace().path());
  }
  steps_ = store.steps_of(id);
  if (tree_.state == WorktreeState::unread) {
    read_from_git(*this);
  }
}

const git::RepositoryLock& Workspace::lock() const {
  if (!lock_) {
    throw std::logic_error("a worktree that was opened to look at is being changed");
  }
  return *lock_;
}

bool Workspace::has_folder() const {
  return tree_.state != WorktreeState::planned && fs::exists(tree_.root);
}

const git::Git& Workspace::checkout() const {
  if (!checkout_) {
    const git::Git inside = repository_.in(tree_.root);
    if (!fs::is_regular_file(tree_.root + "/.git") ||
        inside.attempt({"rev-parse", "--path-format=absolute", "--git-common-dir"}).out !=
            repository_.common_directory().string() + '\n') {
      throw Trouble(message("worktree_link_changed",
                            "{} is no longer a worktree of {}, as its .git has been changed.",
                            tree_.root, tree_.repository));
    }
    checkout_ = inside;
  }
  return *checkout_;
}

std::optional<git::Checkout> Workspace::record() const {
  const std::vector<git::Checkout> all = git::checkouts_of(repository_);
  const auto found = std::ranges::find(all, os::Path(tree_.root), &git::Checkout::root);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

// Git itself holds a lock with this reason while it checks a new worktree out.
bool Workspace::is_locked() const {
  const auto known = record();
  return known && known->lock && known->lock != "initializing";
}

WorktreeStep Workspace::next_step() const {
  const Commit& tip = steps_.empty() ? tree_.base : steps_.back().end;
  return {.task = tree_.worker,
          .start = tip,
          .end = tip,
          .base = steps_.empty() ? tree_.base : steps_.back().base};
}

std::optional<std::string> Workspace::target() const {
  return tree_.target ? tree_.target : repository_.current_branch();
}

Words Workspace::target_tips() const {
  const auto branch = target();
  if (!branch || branch == tree_.branch) {
    return {};
  }
  const std::string ref = git::ref_of(*branch);
  Words tips;
  for (const std::string& name :
       {ref, repository_.run({"for-each-ref", "--count=1", "--format=%(upstream)", ref}),
        "refs/remotes/origin/" + *branch}) {
    // An upstream that is a local branch is other work of the person's.
    const bool counts = name == ref || name.starts_with("refs/remotes/");
    if (auto tip = counts ? repository_.commit_named(name) : std::nullopt) {
      tips.push_back(std::move(*tip));
    }
  }
  return tips;
}

void Workspace::update(const std::function<void(Worktree&)>& change) {
  if (access_ == Access::look) {
    change(tree_);
    return;
  }
  auto transaction = store_.write();
  tree_ = row_of(store_, tree_.id);
  change(tree_);
  store_.save(tree_);
  transaction.commit();
}

void Workspace::save(std::vector<WorktreeStep> steps) {
  if (access_ == Access::change) {
    auto transaction = store_.write();
    for (WorktreeStep& step : steps) {
      store_.save(tree_.id, step);
    }
    transaction.commit();
  }
  steps_ = std::move(steps);
}

void Workspace::begin_again_from(const Commit& base) {
  update([&](Worktree& tree) {
    tree.base = base;
    store_.erase_steps_of(tree.id);
  });
  steps_.clear();
}

WorktreeId worktree_of(const Task& task) {
  if (const Worktree* tree = task.conversation.task_worktree()) {
    return tree->id;
  }
  throw Refusal(message("no_worktree", "{} has no worktree, so its changes are in {} already.",
                        label(task.id), task.conversation.path));
}

bool is_own(const Worktree& tree, const os::Paths& paths) {
  // The directory may have been moved, with a link left in its place.
  return os::one_spelling(tree.owner) == os::one_spelling(paths.state_dir);
}

bool has_repository(const Worktree& tree) {
  std::error_code unreadable;
  return fs::exists(tree.repository + "/.git", unreadable);
}

}  // namespace cmdq::worktrees

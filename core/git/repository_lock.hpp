#pragma once

#include "core/git/git.hpp"

namespace cmdq::git {

// The right to change a repository's branches and worktrees, which one process has at a time,
// whatever queue it belongs to. A process must not take it twice.
class RepositoryLock {
 public:
  // Waits for its turn, and then undoes any move that its last holder did not live to finish.
  explicit RepositoryLock(const Git& repository);
  // Whether nobody has it at this moment.
  static bool is_free(const Git& repository);

  // Moves the branch, and the files of a working tree that has it checked out, wholly or not at
  // all. It throws std::runtime_error, with nothing changed, if the branch is no longer at `from`,
  // if it would change a file that has uncommitted work, or if git is in the middle of something.
  void move_branch(const std::string& branch, const Commit& from, const Commit& to) const;
  // Throws as that would, and changes nothing. Returns the root of that working tree.
  std::optional<os::Path> check_move(const std::string& branch, const Commit& from,
                                     const Commit& to) const;

  // The root of the working tree in which it has undone a move, if it has.
  const std::optional<os::Path>& restored() const { return restored_; }

 private:
  std::optional<os::Path> undo_unfinished_move() const;

  Git repository_;
  os::Path journal_;
  os::Fd lock_;
  std::optional<os::Path> restored_;
};

// Waits for a move that is under way in the repository, or undoes one that was cut off. Returns the
// root of the working tree if it has restored one.
std::optional<os::Path> settle_moves_in(const os::Path& working_tree);

}  // namespace cmdq::git

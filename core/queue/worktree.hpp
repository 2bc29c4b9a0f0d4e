#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/queue/ids.hpp"

namespace cmdq {

enum class WorktreeState : std::uint8_t {
  planned,     // It has a place, and nothing exists yet, or any more. The branch's name may still
               // change.
  unread,      // It may exist, but its base and steps have yet to be read from git.
  unprepared,  // It has its branch, and its set-up has not succeeded.
  prepared,
};

constexpr std::array<std::string_view, 4> names_of(WorktreeState /*tag*/) {
  return {"planned", "unread", "unprepared", "prepared"};
}

// A git worktree that cmdq has made, or will make when its first task runs.
struct Worktree {
  WorktreeId id{};
  // The state directory of the store that made it. A copy of that store elsewhere leaves it alone.
  std::string owner;
  std::string repository;
  std::string root;
  std::string branch;
  // Otherwise it is a session's, and cmdq neither commits in it nor removes it.
  bool is_for_tasks = true;
  WorktreeState state = WorktreeState::planned;
  std::string base;  // The commit that it began from.
  // Where its work begins and lands: the branch that was named, or else the one that was checked
  // out then. Unset if there was none, or if that is not known.
  std::optional<std::string> target;
  // The task that had it last. Whatever has changed since the last step is that task's work.
  std::optional<TaskId> worker;
  bool has_deleted_work = false;  // A task has been deleted, and its work may still be in there.
  bool is_doomed = false;         // It is to be removed, even if that is cut off the first time.
  std::string seen;  // Sums up the state in which it was last searched for work that has landed.

  // Each gives the counterpart of a directory on the other side.
  std::string in_repository(const std::string& directory) const {
    return repository + directory.substr(root.size());
  }
  std::string in_worktree(const std::string& project) const {
    return root + project.substr(repository.size());
  }

  bool operator==(const Worktree&) const = default;
};

// Where a repository's worktrees are, below cmdq's directory for all of them. It ends in a slash.
inline std::string folder_of_worktrees(const std::string& all, const std::string& repository) {
  return all + repository + "@/";
}

// The first of ten ports that no other worktree of its queue has, unless that is 1,200 older.
inline int port_of(const Worktree& tree) {
  // They lie below the ports that the system gives out. Another queue begins elsewhere in the
  // range.
  constexpr std::size_t first = 20'000;
  constexpr std::size_t blocks = 1200;
  constexpr std::size_t block_size = 10;
  const std::size_t block =
      (std::hash<std::string>()(tree.owner) % blocks) + static_cast<std::size_t>(number(tree.id));
  return static_cast<int>(first + (block % blocks * block_size));
}

// What one task has done on a worktree's branch: the change from `start` to `end`. Each begins
// where the last one ended, but may have rewritten its commits.
struct WorktreeStep {
  std::int64_t id = 0;
  // Unset for a step that only takes a deleted task's work out again. A task that is named here may
  // have been deleted since.
  std::optional<TaskId> task;
  std::string start;
  std::string end;
  // The newest commit of the target that `end` builds on. It differs from the worktree's base once
  // an agent has merged the target in, or rebased on it.
  std::string base;
  bool is_finished = false;              // Its task has been Done since.
  std::optional<std::string> landed_as;  // The commit that brought it in.
  bool is_discarded = false;
};

// Whether the path is that directory, or lies below it.
inline bool is_within(std::string_view path, std::string_view directory) {
  return path.starts_with(directory) &&
         (path.size() == directory.size() || path[directory.size()] == '/');
}

}  // namespace cmdq

#pragma once

#include <set>

#include "core/git/snapshots.hpp"
#include "core/queue/task.hpp"

// What a merge is asked for, would land and has landed, for those who show it.
namespace cmdq::worktrees {

// Why something that was made in a worktree is in none of its branch's commits.
enum class Cause : std::uint8_t { uncommitted, ignored, set_up, repository, put_aside };

constexpr std::array<std::string_view, 5> names_of(Cause /*tag*/) {
  return {"uncommitted", "ignored", "set_up", "repository", "put_aside"};
}

struct LeftOut {
  Cause cause = Cause::uncommitted;
  // From the worktree's root, with a slash after a repository's; or as a PutAside names it.
  std::string name;
};

// A sentence for each cause, as in "left out of the merge, as ignored by git: src/lib/util.py".
std::vector<Message> describe(const std::vector<LeftOut>& left_out);

struct MergeOptions {
  bool is_forced = false;  // Also uncommitted work, and a task that is not Done.
  // Instead of the worktree's target. If that is gone, this becomes its target.
  std::optional<std::string> into;
  bool skips_check = false;
  std::optional<git::Tree> shown;  // The `files` of an offer. No other work is then merged.
};

// What `merge` would land. For a task that is not Done, that is with --force.
struct Offer {
  git::Comparison diff;
  git::Tree files;  // As the work leaves them.
  std::optional<std::string> into;
  bool is_merged = false;  // The diff is then of all the work that has been.
  std::set<TaskId> tasks;
  std::set<TaskId> passed_over;
  std::vector<LeftOut> left_out;
  Message trouble;  // Why the task's latest work cannot be shown or merged.
};

struct Merged {
  std::string branch;
  std::string into;
  std::size_t commits = 0;  // None if the branch had it all already.
  std::string commit;
  bool is_checked = false;
};

}  // namespace cmdq::worktrees

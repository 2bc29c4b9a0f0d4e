#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/ids.hpp"

// What is to become of a task's work, and what has. The rules are in delivery.hpp.
namespace cmdq {

enum class Delivery : std::uint8_t { keep, merge, pull_request };

constexpr std::array<std::string_view, 3> names_of(Delivery /*tag*/) {
  return {"keep", "merge", "pull_request"};
}

// What cmdq does by itself once a task's work is committed.
struct Errand {
  Delivery delivery = Delivery::keep;
  bool may_repair = true;
  bool skips_check = false;
};

enum class WorkFate : std::uint8_t { open, nothing_to_land, merged, discarded, undone };

enum class Passage : std::uint8_t { unchecked, checked, by_hand };

// A piece of a task's work, as the change between two of git's commits or trees.
struct Patch {
  std::string before;
  std::string after;
  std::string landed_as;  // The commit that brought it into the branch, if any has.

  bool operator==(const Patch&) const = default;
};

struct PullRequest {
  std::string url;  // Empty until it has been opened.
  std::string remote;
  std::string branch;               // On that remote.
  std::vector<std::string> pushed;  // The commits that cmdq has sent there, or has been about to.
  std::vector<std::string> heard;   // Names each comment and failure that the agent has been given.
};

// Why finished work has not got any further.
struct Setback {
  Message reason;
  std::string request;     // What its agent is to do about that. Empty if it cannot help.
  bool will_pass = false;  // It is enough to try again a little later.
};

// How the project's check has failed in a worktree, while cmdq finds out whether that is the task's
// fault.
struct CheckFailure {
  int code = 0;
  std::string output;
  std::string telling_line;
};

// The agent's own account of its work, kept while it repairs that or answers a reviewer.
struct WorkAccount {
  std::string summary;
  std::string reply;
};

struct Landing {
  WorkFate fate = WorkFate::open;
  std::string branch;  // Where it was merged, and by which commit.
  std::string commit;
  Passage passage = Passage::unchecked;
  // The work that has left the worktree, the oldest first. It outlasts that, for diff, undo and
  // restore.
  std::vector<Patch> patches;
  std::string base;  // What discarded work was built on.
  std::string reverted_by;
  std::vector<TaskId> stacked_on;  // Its worktree began from their work, which must land first.
  std::vector<Message> notes;      // What a person should know of its repairs.
  std::optional<PullRequest> pull_request;

  // These last until the task is next Done, or is cancelled.
  std::optional<Errand> errand;    // Asked for once, in place of the task's own option.
  std::optional<Setback> setback;  // A stage leaves it here for settle().
  std::optional<CheckFailure> failure;
  std::optional<WorkAccount> account;
  bool is_repairing = false;

  std::string review;        // What its reviewer said last.
  bool is_approved = false;  // Until a person asks for more.
  bool was_told_of_review = false;

  void drop_errand() {
    errand.reset();
    account.reset();
    is_repairing = false;
  }
  bool is_taken_back() const { return fate == WorkFate::discarded || fate == WorkFate::undone; }
  // Discarding leaves what had landed before.
  std::vector<Patch> latest_patches() const {
    std::vector<Patch> latest = patches;
    std::erase_if(latest, [this](const Patch& patch) {
      return fate == WorkFate::discarded && !patch.landed_as.empty();
    });
    return latest;
  }
  void forget(const std::vector<Patch>& gone) {
    std::erase_if(patches, [&](const Patch& patch) { return std::ranges::count(gone, patch) > 0; });
  }
};

}  // namespace cmdq

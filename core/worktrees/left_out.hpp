#pragma once

#include <array>

#include "core/worktrees/workspace.hpp"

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

// What somebody has made in the worktree and the commit lacks. Dependencies, caches and build
// output are not worth naming, and neither is what the set-up or a check has left.
std::vector<LeftOut> left_out_of(const Workspace& workspace, const Commit& commit);

// A sentence for each cause, as in "left out of the merge, as ignored by git: src/lib/util.py".
std::vector<Message> describe(const std::vector<LeftOut>& left_out);

}  // namespace cmdq::worktrees

#pragma once

#include <array>

#include "core/worktrees/workspace.hpp"

namespace cmdq::worktrees {

// Why a file in a worktree is in none of its commits.
enum class Cause : std::uint8_t { uncommitted, ignored, set_up, repository, put_aside };

constexpr std::array<std::string_view, 5> names_of(Cause /*tag*/) {
  return {"uncommitted", "ignored", "set_up", "repository", "put_aside"};
}

struct LeftOut {
  Cause cause = Cause::uncommitted;
  std::string name;  // From the worktree's root. A repository's ends in a slash.
};

// What somebody has made in the worktree and the commit lacks. Dependencies, caches and build
// output are not worth naming, and neither is what the set-up or a check has left.
std::vector<LeftOut> left_out_of(const Workspace& workspace, const Commit& commit);

// A sentence for each cause, as in "left out of the merge, as ignored by git: src/lib/util.py".
Words describe(const std::vector<LeftOut>& left_out);
// Whether describe() could have said that.
bool describes_what_is_left_out(std::string_view sentence);

}  // namespace cmdq::worktrees

#pragma once

#include <set>

#include "core/git/git.hpp"

// Each working tree has a log of its own of where HEAD has been, and why.
namespace cmdq::git {

struct RefMove {
  Commit to;
  std::string how;  // As in "commit: Fix the cart".
};

// The latest first. Empty if the ref has no log.
std::vector<RefMove> moves_of(const Git& git, const std::string& ref);

// Those that were made by these moves of HEAD, and not only visited.
std::set<Commit> commits_made_in(const std::vector<RefMove>& moves);

}  // namespace cmdq::git

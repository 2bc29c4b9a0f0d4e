#pragma once

#include "core/git/git.hpp"

// The repositories inside a worktree: submodules, clones, and what `git init` has made.
namespace cmdq::worktrees {

// A tool has made it with `git init` while it scaffolded a folder, which is then simply a part of
// the work. It has no remote, is no submodule, and git does not ignore it.
bool is_scaffolding(const git::Git& checkout, const std::string& folder);
// The files that it would commit, as named from the worktree's root.
git::Words files_of_scaffolding(const git::Git& checkout, const std::string& folder);

// Whether a link to that commit of the repository in the folder could be followed from a clone of
// the project. It must be a submodule, and the commit must have been pushed.
bool can_be_linked_to(const git::Git& checkout, const std::string& folder,
                      const git::Commit& commit);

// Whether it has files or commits that cannot be fetched again, or git cannot tell. The commit
// that `base` links to there counts as one that can, so that must not be an agent's own commit.
bool has_work_of_its_own(const git::Git& checkout, const std::string& folder,
                         const git::Commit& base);

// The same, for the commits in one of git's own directories.
bool has_unpushed_commits(const os::Path& git_directory);

}  // namespace cmdq::worktrees

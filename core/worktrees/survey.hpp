#pragma once

#include <set>

#include "core/git/index.hpp"

namespace cmdq::worktrees {

using git::Words;

// All that is in a working tree and not in git's index, found by walking its folders. Git is asked
// only what it ignores, and whether a tracked file's content has changed. Names are from the root.
class Survey {
 public:
  // With a commit, it compares with that instead of the index, whatever has been staged.
  explicit Survey(const git::Git& checkout, const std::optional<git::Commit>& commit = {});

  Words changed;    // Tracked files that differ or are gone.
  Words untracked;  // Those that git would add.
  Words ignored;    // Those that it would not, for whatever reason. An unreadable folder is one.
  // Submodules, nested repositories and nested worktrees, whose files are in none of the above. If
  // the index has files in such a folder, only its ".git" is listed here.
  Words repositories;

  Words all() const;
  // A copy of the index that it has compared with, which may be changed.
  const git::ScratchIndex& index() const { return index_; }

 private:
  void walk(const std::string& folder);
  bool has_tracked_files_in(const std::string& folder) const;

  git::ScratchIndex index_;
  std::set<std::string> tracked_;
};

// Whether a file lies in a folder of dependencies, caches or build output, or is such output
// itself. If so it returns that folder, with a slash at its end, or else the file. This decides
// only what is worth mentioning, never what may be deleted.
std::optional<std::string> generated_part_of(const os::Path& root, const std::string& name);

}  // namespace cmdq::worktrees

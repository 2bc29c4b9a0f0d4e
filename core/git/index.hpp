#pragma once

#include "core/git/git.hpp"
#include "core/os/temporary_directory.hpp"

namespace cmdq::git {

// What a tree holds under a name.
struct Entry {
  std::string mode;  // All zeros if it holds nothing there.
  std::string id;

  bool exists() const { return mode.find_first_not_of('0') != std::string::npos; }
  // It stands for a commit of a submodule or a nested repository.
  bool is_link_to_repository() const { return mode == "160000"; }
  bool operator==(const Entry&) const = default;
};

struct EntryChange {
  std::string name;
  Entry before;
  Entry after;
};

// Of two trees or commits. A renamed file is one that is gone and one that is new.
std::vector<EntryChange> changes_between(const Git& git, const Tree& before, const Tree& after);
// Makes git's index hold one side of each change.
void set_entries(const Git& git, const std::vector<EntryChange>& changes,
                 Entry EntryChange::* side);
// Makes git's index hold these files as they are on disk, and not hold those that are gone.
void add_files(const Git& git, const Words& names);

// An index of cmdq's own, so that a working tree's index is only read and its lock never taken.
class ScratchIndex {
 public:
  // It begins empty.
  explicit ScratchIndex(Git git);

  // Begins again from the working tree's index, which spares reading the files that have not
  // changed. Git is made to look even at those that it has been told to overlook.
  void copy_from(const os::Path& index);

  // Its commands work on this index.
  const Git& git() const { return git_; }
  Tree write_tree() const { return git_.run({"write-tree"}); }

 private:
  os::TemporaryDirectory directory_;
  Git git_;
};

}  // namespace cmdq::git

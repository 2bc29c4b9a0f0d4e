#pragma once

#include "core/git/snapshots.hpp"
#include "core/queue/findings.hpp"

// What a run's keeper records of the working tree, in a file beside the run's log. The first line
// is a snapshot from before the run, and the second one from after it. The rest is the aftermath,
// as words that each end in a zero byte.
namespace cmdq::git {

class TreeRecorder {
 public:
  // Both of these record nothing if the directory is outside git.
  TreeRecorder(os::Paths paths, const os::Path& directory, os::Path file);
  void record_end() const;

 private:
  struct State {
    Tree files;
    Commit head;
    std::string branch;
    std::string operation;
    std::string operation_mark;
  };

  State look(Snapshots& snapshots) const;
  Snapshots open_snapshots() const;
  void append(const std::string& text) const;

  os::Paths paths_;
  os::Path file_;
  os::Path root_;  // Empty outside git.
  State before_;
};

// Unset if the run has none. `after` is empty if the keeper did not live to take it.
std::optional<Change> read_trees(const os::Path& file);
// Unset unless it has both.
std::optional<Aftermath> read_aftermath(const os::Path& file);

}  // namespace cmdq::git

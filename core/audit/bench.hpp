#pragma once

#include "core/audit/scratch.hpp"
#include "core/engine/stage_order.hpp"

namespace cmdq::audit {

// How a project's commands are run, and where their output goes.
struct Workshop {
  // For the check of the whole repository, which is in `root`.
  Workshop at_root(const os::Path& root) const;

  engine::StageOrder order;
  os::Environment environment;
  std::function<void(std::string_view)> log;
};

// The working tree that a scratch copy stands in for.
struct Original {
  os::Path root;
  os::Path project_root;  // The repository, if `root` is a worktree.
  os::Path directory;     // Where the commands run, from the root.
  git::Words left_out;    // Files on disk that the copy must do without.
  bool has_python_changes = false;
  bool is_bare =
      false;  // The copy borrows none of its dependencies, just as a new worktree would not.
};

bool changes_python(const git::Git& git, const git::Change& trees);

// Runs a project's commands in a scratch copy.
class Bench {
 public:
  Bench(const Workshop& workshop, const Original& original, Scratch& scratch)
      : workshop_(workshop), original_(original), scratch_(scratch) {}

  // Checks the files out and runs the set-up. With no set-up it copies the dependencies instead.
  Trial furnish();
  // On the files as they are.
  Trial run(const std::string& title, const std::string& command) const;

 private:
  os::Path directory_in(const os::Path& root) const;
  Trial run_there(const std::string& title, const std::string& command,
                  os::Environment environment) const;

  const Workshop& workshop_;
  const Original& original_;
  Scratch& scratch_;
};

}  // namespace cmdq::audit

#pragma once

#include "core/git/diff.hpp"
#include "core/git/git.hpp"
#include "core/os/paths.hpp"

namespace cmdq::git {

// The id of a git tree with all that a working tree held, less what git ignores.
using Tree = std::string;

struct Change {
  Tree before;
  Tree after;
};

// Pictures of one repository's working tree. They have an index and an object directory of their
// own, so the repository is only read. Every failure throws std::runtime_error.
class Snapshots {
 public:
  // In place of a larger file they hold a line with its size and date.
  static constexpr std::uintmax_t max_file_bytes = std::uintmax_t{20} << 20U;

  Snapshots(const os::Paths& paths, const os::Path& root, std::chrono::seconds time);
  Snapshots(const Snapshots&) = delete;
  Snapshots& operator=(const Snapshots&) = delete;
  ~Snapshots();

  Tree take();

  // Both as one change, without what anybody did between them. Only where that overlaps the
  // earlier change can it not be told apart.
  Change join(const Change& earlier, const Change& later);

  Diff diff(const Change& change) const;
  // As `git diff` prints it.
  std::string patch(const Change& change) const;

 private:
  void stand_in_for(const std::string& file, const std::string& what, std::uint32_t version) const;

  os::Path root_;
  os::Path own_index_;
  os::Path users_index_;
  Git git_;
};

// Of two texts, as if both were called `path`.
FileDiff diff_texts(const os::Paths& paths, const std::string& path, std::string_view before,
                    std::string_view after);

}  // namespace cmdq::git

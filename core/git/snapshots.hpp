#pragma once

#include "core/git/diff.hpp"
#include "core/git/index.hpp"
#include "core/os/paths.hpp"

namespace cmdq::git {

// Two snapshots. Each is a git tree with all that a working tree held, less what git ignores.
struct Change {
  Tree before;
  Tree after;
};

// Pictures of one repository's working tree. They have an index and an object directory of their
// own, so the repository is only read. No snapshot is deleted while one of these exists, so record
// its id before that ends. Every failure throws std::runtime_error.
class Snapshots {
 public:
  // In place of a larger file they hold a line with its size and date.
  static constexpr std::uintmax_t max_file_bytes = std::uintmax_t{20} << 20U;

  Snapshots(const os::Paths& paths, const os::Path& root, std::chrono::seconds time);

  Tree take();

  // Both as one change, without what anybody did between them. Only where that overlaps the
  // earlier change can it not be told apart.
  Change join(const Change& earlier, const Change& later);

  // Whether that is such a line, which does not have the file's content.
  bool is_stand_in(const Entry& entry) const;

  // It can read the snapshots.
  const Git& git() const { return index_.git(); }

 private:
  void stand_in_for(const std::string& file, const std::string& what, std::uint32_t version) const;

  os::Fd lock_;
  ScratchIndex index_;
};

// Deletes every snapshot but those that `in_use` names, with all that only they hold.
void delete_snapshots_except(const os::Paths& paths, const std::function<Words()>& in_use);

struct Comparison {
  Diff files;
  std::string patch;  // As `git diff` prints it.
};

Comparison compare(const Git& git, const Change& change);

// Of two texts, as if both were called `path`.
FileDiff diff_texts(const os::Paths& paths, const std::string& path, std::string_view before,
                    std::string_view after);

}  // namespace cmdq::git

#pragma once

#include "core/attachments/attachment.hpp"
#include "core/os/paths.hpp"

namespace cmdq::attachments {

// cmdq's own copies of attached files. Each has a directory to itself, so that names cannot clash
// and an agent can be allowed to read just that.
//
// Only one process has this at a time. Keep it from copying a file until the store refers to the
// copy, and another's sweep cannot come in between.
class Copies {
 public:
  explicit Copies(const os::Paths& paths);

  // Throws std::invalid_argument, naming the file, unless it is an ordinary one within the limit.
  Attachment add(const std::string& typed, std::int64_t max_mb) const;
  // Deletes the others, which includes what a killed command has left.
  void keep_only(const std::vector<std::string>& copies) const;

 private:
  os::Path directory_;
  os::Fd lock_;
};

// Nothing in it means anything to a shell, a permission rule or the file system.
std::string safe_name(std::string_view name);

// Where the copies of its files are, for an agent to be allowed to read.
std::vector<os::Path> directories_of(const List& list, const os::Paths& paths);
// Of its copy or its text. Unset if it has neither.
std::optional<std::size_t> size_of(const Attachment& attachment, const os::Paths& paths);

}  // namespace cmdq::attachments

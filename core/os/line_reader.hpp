#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/os/files.hpp"
#include "core/os/gzip.hpp"
#include "core/os/zstd.hpp"

namespace cmdq::os {

// Follows a file that another process is still writing, and may not have created yet. If it has
// been compressed, that is read instead; if it is emptied, reading starts over. A file whose name
// ends in .zst is unpacked.
class LineReader {
 public:
  static constexpr std::size_t default_max_line = std::size_t{64} << 20U;
  using OnLine = std::function<void(std::string_view)>;

  // A line longer than `max_line` is skipped, so that memory stays bounded.
  explicit LineReader(Path path, std::size_t max_line = default_max_line);

  // Passes over all but the end of what is there now. The first line may then be a fragment.
  void skip_to_last(std::size_t bytes);

  // Reads one more block and passes on the lines that it completes. False at the end of the file.
  bool read_some(const OnLine& on_line);
  // For when the writer has gone: passes on a last line that lacks its newline.
  void finish(const OnLine& on_line);

 private:
  std::string next_block();
  void keep(std::string_view piece);

  Path path_;
  std::size_t max_line_;
  Fd file_;
  std::optional<GzipFile> compressed_;
  std::optional<ZstdFile> zstd_;
  std::string line_;
  bool skipping_ = false;
};

}  // namespace cmdq::os

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/os/files.hpp"

namespace cmdq::os {

// The lines that a file had when it was opened, from either end. Only what is asked for is read,
// and only one line is held at a time. A file whose name ends in .zst is unpacked. It has to be
// read from its start, so read_backwards() keeps and gives only its last 16 MiB.
class LineFile {
 public:
  // Returns whether to go on.
  using OnLine = std::function<bool(std::string_view)>;

  // Throws std::system_error if it cannot be opened.
  explicit LineFile(const Path& path);

  // A line longer than `max_line` is skipped.
  void read_forwards(std::size_t max_line, const OnLine& on_line);
  void read_backwards(std::size_t max_line, const OnLine& on_line);
  // Forwards, but only the lines that `find` points into. It is given many at a time, and returns
  // the first place of interest among them, or npos.
  void read_found(std::size_t max_line, const std::function<std::size_t(std::string_view)>& find,
                  const OnLine& on_line);

 private:
  std::size_t end_of_line(std::size_t from);
  std::size_t start_of_line(std::size_t end);
  bool pass_on(std::size_t start, std::size_t end, const OnLine& on_line);
  bool holds(std::size_t start, std::size_t end) const;
  std::size_t next_block_size();
  void load(std::size_t start, std::size_t length);

  Path path_;
  Fd file_;
  std::size_t size_;
  std::size_t block_size_ = 2048;

  std::string buffer_;
  std::string_view window_;  // What the buffer holds of the file.
  std::size_t window_start_ = 0;
};

}  // namespace cmdq::os

#include "core/os/line_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <deque>

#include "core/os/line_reader.hpp"
#include "core/os/platform.hpp"
#include "core/os/zstd.hpp"

namespace cmdq::os {
namespace {

void unpack_forwards(const Path& path, std::size_t max_line, const LineFile::OnLine& on_line) {
  LineReader reader(path, max_line);
  bool goes_on = true;
  const auto pass_on = [&](std::string_view line) { goes_on = goes_on && on_line(line); };
  while (goes_on && reader.read_some(pass_on)) {
  }
  reader.finish(pass_on);
}

void unpack_backwards(const Path& path, std::size_t max_line, const LineFile::OnLine& on_line) {
  constexpr std::size_t max_kept_bytes = std::size_t{16} << 20U;
  std::deque<std::string> last_lines;
  std::size_t kept_bytes = 0;
  unpack_forwards(path, max_line, [&](std::string_view line) {
    kept_bytes += last_lines.emplace_back(line).size() + sizeof(std::string);
    while (kept_bytes > max_kept_bytes && last_lines.size() > 1) {
      kept_bytes -= last_lines.front().size() + sizeof(std::string);
      last_lines.pop_front();
    }
    return true;
  });
  while (!last_lines.empty() && on_line(last_lines.back())) {
    last_lines.pop_back();
  }
}

}  // namespace

LineFile::LineFile(const Path& path)
    : path_(path),
      file_(open_file(path, O_RDONLY)),
      size_(static_cast<std::size_t>(std::max<off_t>(::lseek(file_.get(), 0, SEEK_END), 0))) {}

void LineFile::read_forwards(std::size_t max_line, const OnLine& on_line) {
  if (is_zstd(path_)) {
    unpack_forwards(path_, max_line, on_line);
    return;
  }
  for (std::size_t start = 0; start < size_;) {
    const std::size_t end = end_of_line(start);
    if (end - start <= max_line && !pass_on(start, end, on_line)) {
      return;
    }
    start = end + 1;
  }
}

void LineFile::read_backwards(std::size_t max_line, const OnLine& on_line) {
  if (is_zstd(path_)) {
    unpack_backwards(path_, max_line, on_line);
    return;
  }
  for (std::size_t end = size_; end > 0;) {
    const std::size_t start = start_of_line(end);
    if ((end - start <= max_line && !pass_on(start, end, on_line)) || start == 0) {
      return;
    }
    end = start - 1;
  }
}

void LineFile::read_found(std::size_t max_line,
                          const std::function<std::size_t(std::string_view)>& find,
                          const OnLine& on_line) {
  const OnLine if_found = [&](std::string_view line) {
    return find(line) == std::string_view::npos || on_line(line);
  };
  if (is_zstd(path_)) {
    unpack_forwards(path_, max_line, if_found);
    return;
  }
  constexpr std::size_t block_bytes = std::size_t{128} << 10U;
  for (std::size_t start = 0; start < size_;) {
    load(start, std::min(block_bytes, size_ - start));
    const auto last_end = find_last(window_, '\n');
    if (!last_end) {
      const std::size_t end = end_of_line(start);
      if (end - start <= max_line && !pass_on(start, end, if_found)) {
        return;
      }
      start = end + 1;
      continue;
    }
    std::string_view lines = window_.substr(0, *last_end + 1);
    start += lines.size();
    for (auto place = find(lines); place < lines.size(); place = find(lines)) {
      const auto before = find_last(lines.substr(0, place), '\n');
      lines.remove_prefix(before ? *before + 1 : 0);
      const std::string_view line = lines.substr(0, lines.find('\n'));
      lines.remove_prefix(line.size() + 1);
      if (!line.empty() && line.size() <= max_line && !on_line(line)) {
        return;
      }
    }
  }
}

std::size_t LineFile::end_of_line(std::size_t from) {
  for (; from < size_; from = window_start_ + window_.size()) {
    if (!holds(from, from + 1)) {
      load(from, std::min(next_block_size(), size_ - from));
    }
    if (const auto at = window_.find('\n', from - window_start_); at != std::string_view::npos) {
      return window_start_ + at;
    }
  }
  return size_;
}

std::size_t LineFile::start_of_line(std::size_t end) {
  for (std::size_t unsearched = end; unsearched > 0; unsearched = window_start_) {
    if (!holds(unsearched - 1, unsearched)) {
      // The end of a short line is read again, so that one block holds all of it.
      const std::size_t until = end - unsearched <= block_size_ ? end : unsearched;
      const std::size_t start = unsearched - std::min(next_block_size(), unsearched);
      load(start, until - start);
    }
    if (const auto at = find_last(window_.substr(0, unsearched - window_start_), '\n')) {
      return window_start_ + *at + 1;
    }
  }
  return 0;
}

bool LineFile::pass_on(std::size_t start, std::size_t end, const OnLine& on_line) {
  if (start == end) {
    return true;
  }
  if (!holds(start, end)) {
    load(start, end - start);
  }
  return on_line(window_.substr(start - window_start_, end - start));
}

// Small at first, for a caller who wants only a line or two.
std::size_t LineFile::next_block_size() {
  constexpr std::size_t largest = 16384;
  return block_size_ = std::min(2 * block_size_, largest);
}

bool LineFile::holds(std::size_t start, std::size_t end) const {
  return start >= window_start_ && end <= window_start_ + window_.size();
}

void LineFile::load(std::size_t start, std::size_t length) {
  if (buffer_.size() < length) {
    std::string().swap(buffer_);  // Or both would be held for a moment.
    buffer_.resize(length);
  }
  const auto got = ::pread(file_.get(), buffer_.data(), length, static_cast<off_t>(start));
  if (got < 0) {
    fail("read", "the file");
  }
  // If the file has shrunk, what is missing reads as empty lines.
  std::fill_n(buffer_.begin() + got, length - static_cast<std::size_t>(got), '\n');
  window_ = std::string_view(buffer_).substr(0, length);
  window_start_ = start;
}

}  // namespace cmdq::os

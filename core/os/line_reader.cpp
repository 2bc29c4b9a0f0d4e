#include "core/os/line_reader.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace cmdq::os {

LineReader::LineReader(Path path, std::size_t max_line)
    : path_(std::move(path)), max_line_(max_line) {}

void LineReader::skip_to_last(std::size_t bytes) {
  file_ = open_file(path_, O_RDONLY);
  const off_t size = ::lseek(file_.get(), 0, SEEK_END);
  ::lseek(file_.get(), std::max<off_t>(size - static_cast<off_t>(bytes), 0), SEEK_SET);
}

std::string LineReader::next_block() {
  constexpr unsigned block_bytes = 65536;
  if (is_zstd(path_)) {
    return (zstd_ ? *zstd_ : zstd_.emplace(path_)).read_up_to(block_bytes);
  }
  if (!file_ && !compressed_) {
    if (std::filesystem::exists(path_)) {
      file_ = open_file(path_, O_RDONLY);
    } else if (const Path packed = compressed_name(path_); std::filesystem::exists(packed)) {
      compressed_.emplace(open_file(packed, O_RDONLY), "rb", packed);
    } else {
      return "";
    }
  }
  if (compressed_) {
    return compressed_->read_up_to(block_bytes);
  }
  struct stat about{};
  if (::fstat(file_.get(), &about) == 0 && about.st_size < ::lseek(file_.get(), 0, SEEK_CUR)) {
    ::lseek(file_.get(), 0, SEEK_SET);
  }
  return read_up_to(file_.get(), block_bytes);
}

bool LineReader::read_some(const OnLine& on_line) {
  const std::string block = next_block();
  std::string_view rest = block;
  for (auto end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    keep(rest.substr(0, end));
    finish(on_line);
    rest.remove_prefix(end + 1);
  }
  keep(rest);
  return !block.empty();
}

void LineReader::finish(const OnLine& on_line) {
  const std::string line = std::exchange(line_, {});
  if (!std::exchange(skipping_, false) && !line.empty()) {
    on_line(line);
  }
}

void LineReader::keep(std::string_view piece) {
  skipping_ = skipping_ || line_.size() + piece.size() > max_line_;
  if (skipping_) {
    std::string().swap(line_);
  } else {
    line_.append(piece);
  }
}

}  // namespace cmdq::os

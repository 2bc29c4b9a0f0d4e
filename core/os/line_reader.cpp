#include "core/os/line_reader.hpp"

#include <fcntl.h>

#include <utility>

namespace cmdq::os {

LineReader::LineReader(Path path, std::size_t max_line)
    : path_(std::move(path)), max_line_(max_line) {}

bool LineReader::read_some(const OnLine& on_line) {
  if (!file_) {
    if (!std::filesystem::exists(path_)) {
      return false;
    }
    file_ = open_file(path_, O_RDONLY);
  }
  const std::string block = read_up_to(file_.get(), 65536);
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

#pragma once

#include <string>
#include <vector>

#include "cli/context.hpp"

namespace cmdq::cli {

// cmdq's own copies of a task's images, which it needs after the originals have moved. They are
// deleted again unless they are kept.
class ImageCopies {
 public:
  // Each word is a file, or several with commas between. Throws std::invalid_argument.
  ImageCopies(Context& context, const std::vector<std::string>& words);
  ImageCopies(const ImageCopies&) = delete;
  ImageCopies& operator=(const ImageCopies&) = delete;
  ~ImageCopies();

  const std::vector<std::string>& names() const { return names_; }
  void keep() { names_.clear(); }

 private:
  // Once this has run, the destructor also clears up after a copy that fails.
  explicit ImageCopies(os::Paths paths) : paths_(std::move(paths)) {}

  os::Paths paths_;
  std::vector<std::string> names_;
};

void remove_images(const os::Paths& paths, const std::vector<std::string>& names);

}  // namespace cmdq::cli

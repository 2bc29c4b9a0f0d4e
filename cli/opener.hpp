#pragma once

#include <string>

#include "core/os/files.hpp"

namespace cmdq::cli {

// An image or a PDF. Given some other kinds of file, an opener would run them.
bool is_safe_to_open(const os::Path& file);
// Takes an absolute path or a web address. Throws std::runtime_error if there is no opener, or it
// fails.
void open_for_the_user(const std::string& place);

}  // namespace cmdq::cli

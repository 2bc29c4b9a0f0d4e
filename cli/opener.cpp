#include "cli/opener.hpp"

#include <algorithm>
#include <array>

#include "core/agents/image.hpp"
#include "core/language/refusal.hpp"
#include "core/os/paths.hpp"
#include "core/os/platform.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

bool is_safe_to_open(const os::Path& file) {
  constexpr std::array<std::string_view, 12> extensions{".avif", ".bmp",  ".gif", ".heic",
                                                        ".jpeg", ".jpg",  ".pdf", ".png",
                                                        ".svg",  ".tiff", ".tif", ".webp"};
  if (file.has_extension()) {
    return std::ranges::count(extensions, text::lower(file.extension().native())) > 0;
  }
  const std::string start = os::read_file(file, 16).value_or("");
  return agents::image_format(start) || start.starts_with("%PDF-");
}

void open_for_the_user(const std::string& place) {
  const std::string name(os::opener_name());
  const auto opener = os::find_program(name, os::env("PATH").value_or(""));
  if (!opener) {
    throw Refusal(message("no_opener", "there is no {} here. Open it yourself: {}", name, place));
  }
  const int code = os::wait_for_exit(os::spawn({.argv = {*opener, place},
                                                .environment = os::current_environment(),
                                                .fds = {STDIN_FILENO, STDERR_FILENO, STDERR_FILENO},
                                                .lifetime = os::Lifetime::in_foreground}));
  if (code != 0) {
    throw Refusal(message("opener_failed", "{} exited with code {}. Open it yourself: {}", name,
                          code, place));
  }
}

}  // namespace cmdq::cli

#pragma once

#include <cstddef>
#include <string_view>

namespace cmdq::agents {

// The prompt box shows a long paste, an image and their like as a numbered label, such as
// "[Pasted text #1 +4 lines]". What the label stands for exists only inside the client's process,
// and no plugin can read it. Text that merely looks like such a label counts too.
inline bool has_hidden_content(std::string_view box) {
  for (std::size_t start = box.find('['); start != std::string_view::npos;) {
    const std::size_t end = box.find(']', start);
    if (end != std::string_view::npos &&
        box.substr(start, end - start).find(" #") != std::string_view::npos) {
      return true;
    }
    start = box.find('[', end);
  }
  return false;
}

}  // namespace cmdq::agents

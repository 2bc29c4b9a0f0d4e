#include "core/engine/quoting.hpp"

#include "core/attachments/markers.hpp"
#include "core/text/text.hpp"

namespace cmdq::engine {

std::string excerpt_of(const std::string& output) {
  constexpr std::size_t head_bytes = 2000;
  constexpr std::size_t tail_bytes = 6000;
  const std::string ends =
      output.size() <= head_bytes + tail_bytes
          ? output
          : std::string(text::first_bytes(output, head_bytes)) + "\n[…]\n" +
                output.substr(text::first_bytes(output, output.size() - tail_bytes).size());
  return std::string(text::trim(text::harmless(text::replace_all(ends, "\r\n", "\n"))));
}

std::string as_quotation(const std::string& words) {
  std::string quoted = '\n' + attachments::with_markers_escaped(words);
  for (const auto& [mention, escaped] :
       {std::pair(" @", " \\@"), {"\t@", "\t\\@"}, {"\n@", "\n\\@"}}) {
    quoted = text::replace_all(quoted, mention, escaped);
  }
  return words.empty() ? "(none)" : quoted.substr(1);
}

}  // namespace cmdq::engine

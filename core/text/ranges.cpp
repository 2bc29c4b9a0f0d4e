#include "core/text/ranges.hpp"

#include "core/text/text.hpp"

namespace cmdq::text {

std::optional<std::vector<Range>> parse_ranges(std::string_view text) {
  // Korean writes a range with a tilde, and word processors with an en dash.
  const std::string list = replace_all(replace_all(folded(trim(text)), "~", "-"), "–", "-");
  std::vector<Range> ranges;
  for (const std::string& part : split(list, ',')) {
    const auto dash = part.find('-');
    const auto first = parse_number<int>(trim(part.substr(0, dash)));
    const auto last =
        dash == std::string::npos ? first : parse_number<int>(trim(part.substr(dash + 1)));
    if (!first || !last || *first < 1 || *last < *first) {
      return std::nullopt;
    }
    ranges.push_back({*first, *last});
  }
  return ranges.empty() ? std::nullopt : std::optional(ranges);
}

}  // namespace cmdq::text

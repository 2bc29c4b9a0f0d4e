#include "core/text/names.hpp"

#include "core/text/text.hpp"

namespace cmdq::text {

std::optional<std::string> as_name(std::string_view typed, std::size_t max_characters) {
  const std::string name = composed(one_line(without_bom(typed)));
  return is_utf8(typed) && opening_line(name, max_characters) == name ? std::optional(name)
                                                                      : std::nullopt;
}

}  // namespace cmdq::text

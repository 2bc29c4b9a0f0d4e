#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cmdq::text {

// A name that a person typed, as one line. Unset if it is not UTF-8 or is too long. It may be
// blank.
std::optional<std::string> as_name(std::string_view typed, std::size_t max_characters);

}  // namespace cmdq::text

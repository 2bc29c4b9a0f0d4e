#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// The JSON and TOML libraries copy, print and free a document by recursion, so one that is nested
// deeply enough overflows the stack. A person's file is measured before a library sees it.
namespace cmdq::text {

constexpr std::size_t max_settings_depth = 100;

// Each returns the cause for refusing the text, as "line 3: …", or nothing if it is within the
// limit. Other mistakes in it are left for the parser to find.

std::optional<std::string> excess_nesting_in_json(std::string_view json);
// Each part of a table's name or of a dotted key is a level, and so is each array.
std::optional<std::string> excess_nesting_in_toml(std::string_view toml);

}  // namespace cmdq::text

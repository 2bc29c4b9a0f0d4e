#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/queue/time.hpp"
#include "core/text/json.hpp"

// Lenient reading of a client's events, any part of which may be missing or of another type.
namespace cmdq::agents {

// A value that may be missing, so that lookups can be chained without checks.
using Json = simdjson::simdjson_result<simdjson::dom::element>;

// Reads whatever JSON a client can write. The result lasts until the parser is used again.
inline Json parse_record(simdjson::dom::parser& parser, std::string_view line) {
  if (const Json record = parser.parse(line.data(), line.size());
      record.error() == simdjson::SUCCESS) {
    return record;
  }
  const std::string mended = text::mended_json(line);
  return parser.parse(mended.data(), mended.size());
}

template <class Type>
std::optional<Type> get(const Json& json) {
  Type value{};
  return json.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

inline std::string text_of(const Json& json) {
  return std::string(get<std::string_view>(json).value_or(""));
}

// A string as it is, and any other value as JSON. Empty for null.
inline std::string as_text(const Json& json) {
  simdjson::dom::element value;
  if (json.get(value) != simdjson::SUCCESS || value.is_null()) {
    return {};
  }
  return value.is_string() ? text_of(json) : simdjson::minify(value);
}

// 0 unless it can be one.
inline std::int64_t count_of(const Json& json) {
  const std::int64_t count = get<std::int64_t>(json).value_or(0);
  return count > 0 && count < (std::int64_t{1} << 40U) ? count : 0;
}

inline bool is_true(const Json& json) {
  return get<bool>(json).value_or(false);
}

inline std::vector<Json> items(const Json& json) {
  std::vector<Json> found;
  if (const auto array = get<simdjson::dom::array>(json)) {
    for (simdjson::dom::element item : *array) {
      found.emplace_back(simdjson::dom::element(item));
    }
  }
  return found;
}

inline std::optional<WallTime> epoch_seconds(const Json& json) {
  return from_epoch_seconds(get<double>(json).value_or(0));
}

}  // namespace cmdq::agents

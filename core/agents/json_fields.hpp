#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "core/text/json.hpp"

// Lenient reading of a client's documents, any part of which may be missing or null.
namespace cmdq::agents {

// Reads whatever JSON a client can write. Text that is not JSON gives a value with no fields.
inline nlohmann::json parse_json(std::string_view json) {
  return nlohmann::json::parse(text::mended_json(json), nullptr, false);
}

inline const nlohmann::json& field(const nlohmann::json& object, const char* name) {
  static const nlohmann::json missing;
  return object.contains(name) ? object.at(name) : missing;
}

inline std::string text_field(const nlohmann::json& object, const char* name) {
  const nlohmann::json& value = field(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace cmdq::agents

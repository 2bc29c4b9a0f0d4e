#pragma once

#include <nlohmann/json.hpp>
#include <string>

// Lenient reading of a client's documents, any part of which may be missing or null.
namespace cmdq::agents {

inline const nlohmann::json& field(const nlohmann::json& object, const char* name) {
  static const nlohmann::json missing;
  return object.contains(name) ? object.at(name) : missing;
}

inline std::string text_field(const nlohmann::json& object, const char* name) {
  const nlohmann::json& value = field(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace cmdq::agents

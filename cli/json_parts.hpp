#pragma once

#include <nlohmann/json.hpp>

#include "cli/terminal.hpp"
#include "core/queue/time.hpp"
#include "core/text/times.hpp"

// What the documents in json_output.cpp and live/documents.cpp are made with.
namespace cmdq::cli::json {

using Json = nlohmann::ordered_json;

inline std::string dumped(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline void print_document(const Json& document) {
  print_data(dumped(document) + '\n');
}

inline Json text_or_null(const std::optional<std::string>& text) {
  return text ? Json(*text) : Json();
}

inline Json unless_empty(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

inline Json time_or_null(std::optional<WallTime> time) {
  return time ? Json(text::rfc3339(*time)) : Json();
}

}  // namespace cmdq::cli::json

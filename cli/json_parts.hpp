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

template <class Item, class ToJson>
void print_array(const std::vector<Item>& items, const ToJson& to_json) {
  Json array = Json::array();
  for (const Item& item : items) {
    array.push_back(to_json(item));
  }
  print_document(array);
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

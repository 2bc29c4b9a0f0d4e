#pragma once

#include <nlohmann/json.hpp>
#include <optional>

// Visitors that write and read a struct's members as JSON. One that has its default is left out.
namespace cmdq {

struct Write {
  nlohmann::json& json;

  template <class Value>
  void operator()(const char* name, const std::optional<Value>& value) const {
    if (value) {
      json[name] = *value;
    }
  }
  template <class Value>
  void operator()(const char* name, const Value& value) const {
    if (value != Value()) {
      json[name] = value;
    }
  }
};

struct Read {
  const nlohmann::json& json;

  template <class Value>
  void operator()(const char* name, std::optional<Value>& value) const {
    if (json.contains(name)) {
      value = json.at(name).get<Value>();
    }
  }
  template <class Value>
  void operator()(const char* name, Value& value) const {
    if (json.contains(name)) {
      json.at(name).get_to(value);
    }
  }
};

}  // namespace cmdq

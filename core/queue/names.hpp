#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// An enum that is stored or printed declares `names_of(Enum)`, which lists its names in order.
// The store holds these names, so the enumerators may be reordered but not renamed.
namespace cmdq {

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  const auto names = names_of(Enum{});
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == name) {
      return static_cast<Enum>(index);
    }
  }
  return std::nullopt;
}

}  // namespace cmdq

#include "core/text/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "core/text/text.hpp"

namespace cmdq::text {
namespace {

constexpr std::string_view replacement = "\\ufffd";
constexpr std::size_t escape_length = replacement.size();

enum class Surrogate : std::uint8_t { none, high, low };

Surrogate surrogate_at_start(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= escape_length && text.starts_with("\\u")) {
    const std::string_view digits = text.substr(2, 4);
    std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16);
  }
  if (unit < 0xD800 || unit > 0xDFFF) {
    return Surrogate::none;
  }
  return unit < 0xDC00 ? Surrogate::high : Surrogate::low;
}

bool is_plain(char c) {
  return c != '\\' && static_cast<unsigned char>(c) < 0x80;
}

void append_string(std::string& mended, std::string_view string) {
  while (!string.empty()) {
    std::size_t length = 0;
    bool is_sound = true;
    if (is_plain(string.front())) {
      length =
          static_cast<std::size_t>(std::ranges::find_if_not(string, is_plain) - string.begin());
    } else if (string.front() != '\\') {
      length = first_character(string).size();
      is_sound = length > 1;
    } else if (const Surrogate half = surrogate_at_start(string); half != Surrogate::none) {
      is_sound = half == Surrogate::high &&
                 surrogate_at_start(string.substr(escape_length)) == Surrogate::low;
      length = is_sound ? 2 * escape_length : escape_length;
    } else {
      length = std::min<std::size_t>(2, string.size());
    }
    mended.append(is_sound ? string.substr(0, length) : replacement);
    string.remove_prefix(length);
  }
}

void append_number(std::string& mended, std::string_view number) {
  if (parse_number<std::int64_t>(number) || parse_number<std::uint64_t>(number)) {
    mended.append(number);
  } else if (std::isinf(std::strtod(std::string(number).c_str(), nullptr))) {
    mended.append("null");
  } else {
    mended.append(number).append(number.find_first_of(".eE") == std::string_view::npos ? ".0" : "");
  }
}

// The length of the array or object at the start of `json`.
std::size_t container_length(std::string_view json) {
  std::size_t at = 0;
  std::size_t depth = 0;
  do {
    const char c = json[at];
    depth += c == '[' || c == '{' ? 1 : 0;
    depth -= c == ']' || c == '}' ? 1 : 0;
    at += c == '"' ? json_string_length(json.substr(at)) : 1;
  } while (depth > 0 && at < json.size());
  return at;
}

}  // namespace

std::size_t json_string_length(std::string_view json) {
  for (std::size_t at = 1; at < json.size(); at += json[at] == '\\' ? 2U : 1U) {
    if (json[at] == '"') {
      return at + 1;
    }
  }
  return json.size();
}

std::string mended_json(std::string_view json) {
  json = without_bom(json);
  std::string mended;
  mended.reserve(json.size());
  std::size_t depth = 0;
  while (!json.empty()) {
    const char c = json.front();
    const bool opens = c == '[' || c == '{';
    std::size_t length = 1;
    if (c == '"') {
      length = json_string_length(json);
      append_string(mended, json.substr(0, length));
    } else if (c == '-' || (c >= '0' && c <= '9')) {
      length = std::min(json.find_first_not_of("0123456789+-.eE"), json.size());
      append_number(mended, json.substr(0, length));
    } else if (opens && depth == max_json_depth) {
      length = container_length(json);
      mended.append("\"(nested too deeply)\"");
    } else {
      depth += opens ? 1 : 0;
      depth -= (c == ']' || c == '}') && depth > 0 ? 1 : 0;
      mended.push_back(c);
    }
    json.remove_prefix(length);
  }
  return mended;
}

}  // namespace cmdq::text

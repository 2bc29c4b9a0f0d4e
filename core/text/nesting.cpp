#include "core/text/nesting.hpp"

#include <algorithm>
#include <vector>

#include "core/text/json.hpp"

namespace cmdq::text {
namespace {

std::string refusal_at(std::string_view text, std::size_t at) {
  return "line " + std::to_string(std::ranges::count(text.substr(0, at), '\n') + 1) +
         ": the nesting is over the limit of " + std::to_string(max_settings_depth) + " levels";
}

// The length of the string at the start of `toml`, whichever of the four kinds it is.
std::size_t toml_string_length(std::string_view toml) {
  const char quote = toml.front();
  const bool is_multiline = toml.starts_with(std::string(3, quote));
  const std::string_view delimiter = toml.substr(0, is_multiline ? 3 : 1);
  for (std::size_t at = delimiter.size(); at < toml.size(); ++at) {
    if (toml[at] == '\\' && quote == '"') {
      ++at;
    } else if (toml.substr(at).starts_with(delimiter)) {
      // The text of a multi-line string may itself end in quotes.
      return is_multiline ? std::min(toml.find_first_not_of(quote, at), toml.size()) : at + 1;
    }
  }
  return toml.size();
}

// Follows how deep in the document each character outside strings and comments lies.
class TomlDepth {
 public:
  std::size_t after(char c) {
    if (c == '\n' && brackets_.empty()) {
      depth_ = table_depth_ + 1;
      is_in_key_ = true;
    } else if (c == '.' && is_in_key_) {
      ++depth_;
    } else if (c == '=') {
      is_in_key_ = false;
    } else if (c == '[' || c == '{') {
      open(c);
    } else if (c == ']' || c == '}') {
      close();
    } else if (c == ',' && !brackets_.empty()) {
      begin_item();
    }
    return depth_;
  }

 private:
  struct Bracket {
    std::size_t depth = 0;
    bool holds_keys = false;
  };

  bool is_in_table_name() const { return is_in_key_ && brackets_.empty(); }

  void open(char c) {
    if (is_in_table_name()) {
      depth_ = 1;
    } else {
      brackets_.push_back({.depth = depth_, .holds_keys = c == '{'});
      begin_item();
    }
  }

  void close() {
    if (is_in_table_name()) {
      table_depth_ = depth_;
    } else if (!brackets_.empty()) {
      brackets_.pop_back();
      is_in_key_ = false;
    }
  }

  void begin_item() {
    depth_ = brackets_.back().depth + 1;
    is_in_key_ = brackets_.back().holds_keys;
  }

  std::vector<Bracket> brackets_;  // The arrays and inline tables that are open.
  std::size_t table_depth_ = 0;
  std::size_t depth_ = 1;
  bool is_in_key_ = true;
};

}  // namespace

std::optional<std::string> excess_nesting_in_json(std::string_view json) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < json.size();) {
    const char c = json[at];
    if ((c == '[' || c == '{') && ++depth > max_settings_depth) {
      return refusal_at(json, at);
    }
    depth -= (c == ']' || c == '}') && depth > 0 ? 1 : 0;
    at += c == '"' ? json_string_length(json.substr(at)) : 1;
  }
  return std::nullopt;
}

std::optional<std::string> excess_nesting_in_toml(std::string_view toml) {
  TomlDepth depth;
  for (std::size_t at = 0; at < toml.size();) {
    const char c = toml[at];
    if (c == '"' || c == '\'') {
      at += toml_string_length(toml.substr(at));
    } else if (c == '#') {
      at = std::min(toml.find('\n', at), toml.size());
    } else if (depth.after(c) > max_settings_depth) {
      return refusal_at(toml, at);
    } else {
      ++at;
    }
  }
  return std::nullopt;
}

}  // namespace cmdq::text

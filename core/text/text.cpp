#include "core/text/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace cmdq::text {
namespace {

constexpr std::string_view white_space = " \t\r\n\v\f";
constexpr utf8proc_int32_t invalid = -1;
constexpr utf8proc_int32_t replacement_character = 0xFFFD;
constexpr utf8proc_int32_t first_control_picture = 0x2400;

// Removes and returns the first code point, or one `invalid` byte.
utf8proc_int32_t take_code_point(std::string_view& text) {
  utf8proc_int32_t code = invalid;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return code;
}

void append_code_point(std::string& text, utf8proc_int32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(code, bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), static_cast<std::size_t>(length));
}

// Removes and returns the printable ASCII at the start, which needs no looking up.
std::string_view take_plain(std::string_view& text) {
  const char* end = text.data();
  for (const char* const limit = end + text.size(); end != limit && *end >= ' ' && *end <= '~';) {
    ++end;
  }
  const std::string_view plain = text.substr(0, static_cast<std::size_t>(end - text.data()));
  text.remove_prefix(plain.size());
  return plain;
}

std::size_t cells_of(utf8proc_int32_t code) {
  return code == invalid ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code));
}

// Text that is not UTF-8 stays as it is.
std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                   static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return length < 0 ? std::string(text) : std::string(bytes, bytes + length);
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string_view without_bom(std::string_view text) {
  constexpr std::string_view bom = "\xEF\xBB\xBF";
  return text.starts_with(bom) ? text.substr(bom.size()) : text;
}

std::string lower(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lowered;
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
  return lower(a) == lower(b);
}

std::string composed(std::string_view text) {
  return mapped(text, UTF8PROC_COMPOSE);
}

std::string folded(std::string_view text) {
  if (std::string_view rest = text; take_plain(rest).size() == text.size()) {
    return lower(text);
  }
  return mapped(text, UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const auto end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::optional<double> parse_decimal(std::string_view text) {
  const std::string whole(text);
  char* end = nullptr;
  const double number = std::strtod(whole.c_str(), &end);
  // strtod() would also take "nan", "0x1p3" and spaces.
  const bool is_plain =
      !whole.empty() && whole.find_first_not_of("0123456789.eE+-") == std::string::npos;
  return is_plain && *end == '\0' && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string size_of(std::size_t bytes) {
  constexpr std::size_t kilo = 1024;
  const auto in = [&](std::size_t unit) { return std::to_string((bytes + unit - 1) / unit); };
  if (bytes < kilo) {
    return in(1) + " B";
  }
  return bytes < kilo * kilo ? in(kilo) + " KB" : in(kilo * kilo) + " MB";
}

std::string percent(double value) {
  return std::to_string(value > 99 && value < 100 ? 99 : std::lround(value)) + '%';
}

std::string shell_quoted(std::string_view word) {
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::string markup_escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_code_point(text) == invalid) {
      return false;
    }
  }
  return true;
}

bool is_blank(std::string_view text) {
  while (!text.empty()) {
    const auto code = take_code_point(text);
    const auto category = utf8proc_category(code);
    // Separators, controls and format marks are neighbours in utf8proc's list.
    if (category < UTF8PROC_CATEGORY_ZS || category > UTF8PROC_CATEGORY_CF) {
      return false;
    }
  }
  return true;
}

std::string plain_word(std::string_view text) {
  std::string word;
  while (!text.empty()) {
    const auto code = take_code_point(text);
    const auto category = utf8proc_category(code);
    // Letters, marks and digits are neighbours too.
    const bool is_plain = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
    append_code_point(word, is_plain || code == '.' || code == '-' ? code : '_');
  }
  return word;
}

std::string_view first_bytes(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() &&
         (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) {
    --bytes;
  }
  return text.substr(0, bytes);
}

void in_pieces(std::string_view text, const std::function<void(std::string_view)>& on_piece) {
  constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
  while (!text.empty()) {
    const std::size_t size = std::max<std::size_t>(first_bytes(text, piece_bytes).size(), 1);
    on_piece(text.substr(0, size));
    text.remove_prefix(size);
  }
}

std::string_view first_character(std::string_view text) {
  std::string_view rest = text;
  if (!rest.empty()) {
    take_code_point(rest);
  }
  return text.substr(0, text.size() - rest.size());
}

std::string closing_line(std::string_view text, std::size_t max_characters) {
  text = trim(text);
  return opening_line(text.substr(text.rfind('\n') + 1), max_characters);
}

std::string opening_line(std::string_view text, std::size_t max_characters) {
  constexpr std::size_t enough_bytes_each = 16;
  text = first_bytes(trim(text), enough_bytes_each * max_characters);
  const std::string line = composed(one_line(text.substr(0, text.find('\n'))));
  std::string_view rest = line;
  for (std::size_t taken = 0; taken < max_characters && !rest.empty(); ++taken) {
    take_code_point(rest);
  }
  return std::string(trim(line.substr(0, line.size() - rest.size())));
}

std::string harmless(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  for (safe += take_plain(text); !text.empty(); safe += take_plain(text)) {
    auto code = take_code_point(text);
    if (code == '\r' && text.starts_with('\n')) {
      continue;
    }
    const bool reorders_text =
        (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (code == invalid || (code >= 0x7F && code <= 0x9F) || reorders_text) {
      code = replacement_character;
    } else if (code < ' ' && code != '\n' && code != '\t') {
      code += first_control_picture;
    }
    append_code_point(safe, code);
  }
  return safe;
}

std::string revealed(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto first_byte = static_cast<unsigned char>(text.front());
    const auto code = take_code_point(text);
    const auto category = utf8proc_category(code);
    constexpr utf8proc_int32_t blank_braille = 0x2800;
    const bool is_hidden = category >= UTF8PROC_CATEGORY_ZS || code == blank_braille ||
                           utf8proc_get_property(code)->ignorable != 0;
    std::array<char, 16> name{};
    if (code == invalid) {
      std::snprintf(name.data(), name.size(), "<0x%02X>", first_byte);
    } else if (is_hidden && code != ' ' && code != '\n' && code != '\t') {
      std::snprintf(name.data(), name.size(), "<U+%04X>", static_cast<unsigned>(code));
    } else {
      append_code_point(shown, code);
    }
    shown += name.data();
  }
  return shown;
}

std::string one_line(std::string_view text) {
  std::string line(trim(text));
  char* kept = line.data();
  bool is_after_space = false;
  for (const char c : line) {
    const bool is_space = c == ' ' || (c >= '\t' && c <= '\r');
    if (!is_space || !is_after_space) {
      *kept++ = is_space ? ' ' : c;
    }
    is_after_space = is_space;
  }
  line.resize(static_cast<std::size_t>(kept - line.data()));
  std::string_view rest = line;
  return take_plain(rest).size() == line.size() ? std::move(line) : harmless(line);
}

std::size_t width(std::string_view text) {
  std::size_t cells = take_plain(text).size();
  while (!text.empty()) {
    cells += cells_of(take_code_point(text));
    cells += take_plain(text).size();
  }
  return cells;
}

std::string fit(std::string_view text, std::size_t cells) {
  // No character is wider in cells than it is long in bytes.
  if (text.size() <= cells || width(text) <= cells) {
    return std::string(text);
  }
  std::string_view rest = text;
  std::size_t kept_bytes = 0;
  for (std::size_t used = cells_of(take_code_point(rest)); used < cells;
       used += cells_of(take_code_point(rest))) {
    kept_bytes = text.size() - rest.size();
  }
  return std::string(text.substr(0, kept_bytes)).append(cells > 0 ? "…" : "");
}

}  // namespace cmdq::text

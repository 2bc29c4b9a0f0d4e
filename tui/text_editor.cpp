#include "tui/text_editor.hpp"

#include "core/text/text.hpp"

namespace cmdq::tui {
namespace {

// Tokens are the characters from U+100000 on, which are for private use.
constexpr std::string_view token_start = "\xF4\x80";
constexpr std::size_t token_bytes = 4;

std::string character_for(int token) {
  return std::string(token_start) + static_cast<char>(0x80 + (token / 64)) +
         static_cast<char>(0x80 + (token % 64));
}

// Passes on each stretch of text and each token.
void walk(std::string_view text, const std::function<void(std::string_view)>& on_text,
          const std::function<void(int)>& on_token) {
  for (auto at = text.find(token_start); at != std::string_view::npos;
       at = text.find(token_start)) {
    on_text(text.substr(0, at));
    on_token(((static_cast<unsigned char>(text[at + 2]) - 0x80) * 64) +
             static_cast<unsigned char>(text[at + 3]) - 0x80);
    text.remove_prefix(at + token_bytes);
  }
  on_text(text);
}

}  // namespace

bool TextEditor::take(const Key& key) {
  const std::string& name = key.name;
  if (const std::string character = key.character(); !character.empty()) {
    insert(character);
  } else if (name == "backspace") {
    erase(previous(cursor_), cursor_);
  } else if (name == "delete") {
    erase(cursor_, next(cursor_));
  } else if (name == "ctrl+w" || name == "alt+backspace") {
    erase(word_start(), cursor_);
  } else if (name == "ctrl+u") {
    erase(line_start(cursor_) == cursor_ ? previous(cursor_) : line_start(cursor_), cursor_);
  } else if (name == "ctrl+k") {
    erase(cursor_, line_end(cursor_));
  } else {
    return move(name);
  }
  return true;
}

bool TextEditor::move(const std::string& key) {
  const std::size_t start = line_start(cursor_);
  const std::size_t end = line_end(cursor_);
  const std::map<std::string, std::function<std::size_t()>> places{
      {"left", [&] { return previous(cursor_); }},
      {"right", [&] { return next(cursor_); }},
      {"home", [&] { return start; }},
      {"ctrl+a", [&] { return start; }},
      {"end", [&] { return end; }},
      {"ctrl+e", [&] { return end; }},
      {"ctrl+left", [&] { return word_start(); }},
      {"ctrl+right",
       [&] { return std::min(text_.find_first_of(" \n", next(cursor_)), text_.size()); }},
      {"up", [&] { return start == 0 ? 0 : same_column_in(line_start(start - 1)); }},
      {"down", [&] { return end == text_.size() ? end : same_column_in(end + 1); }}};
  if (places.contains(key)) {
    cursor_ = places.at(key)();
  }
  return places.contains(key);
}

void TextEditor::insert(const std::string& text) {
  const std::string clean =
      text::replace_all(text::is_utf8(text) ? text : text::harmless(text), token_start, "\xF3\xB0");
  text_.insert(cursor_, clean);
  cursor_ += clean.size();
}

void TextEditor::insert_token(int token) {
  text_.insert(cursor_, character_for(token));
  cursor_ += token_bytes;
}

void TextEditor::remove_token(int token) {
  cursor_ = text::replace_all(text_.substr(0, cursor_), character_for(token), "").size();
  text_ = text::replace_all(text_, character_for(token), "");
}

void TextEditor::clear() {
  erase(0, text_.size());
}

std::string TextEditor::text(const Label& label) const {
  std::string whole;
  walk(
      text_, [&](std::string_view part) { whole += part; },
      [&](int token) { whole += label ? label(token) : ""; });
  return whole;
}

std::vector<int> TextEditor::tokens() const {
  std::vector<int> found;
  walk(text_, [](std::string_view /*part*/) {}, [&](int token) { found.push_back(token); });
  return found;
}

std::string_view TextEditor::word() const {
  const std::string_view before = std::string_view(text_).substr(0, cursor_);
  return before.substr(before.find_last_of(" \t\n") + 1);
}

void TextEditor::replace_word(const std::string& text) {
  erase(cursor_ - word().size(), cursor_);
  insert(text);
}

Lines TextEditor::rows(int width, int max_rows, bool has_cursor, const Label& label) const {
  // No more than could show is laid out, however much has been pasted.
  constexpr std::size_t reach = 8192;
  const std::size_t start = cursor_ > reach ? previous((cursor_ - (reach / 2)) / 1024 * 1024) : 0;
  const std::string_view all = text_;
  Line line;
  const auto add = [&](std::string_view part) {
    walk(
        part, [&](std::string_view words) { line.emplace_back(words); },
        [&](int token) { line.emplace_back(label(token), Tone::accent, Face::chip); });
  };
  add(all.substr(start, cursor_ - start));
  line.emplace_back("", Tone::plain, Face::cursor);
  add(text::first_bytes(all.substr(cursor_), reach));

  Lines rows = wrapped(line, width - 1);
  const auto with_cursor = std::ranges::find_if(
      rows, [](const Line& row) { return std::ranges::count(row, Face::cursor, &Span::face) > 0; });
  if (!has_cursor) {
    std::erase_if(*with_cursor, [](const Span& span) { return span.face == Face::cursor; });
  }
  const auto first = std::max<std::ptrdiff_t>(with_cursor - rows.begin() + 1 - max_rows, 0);
  return {rows.begin() + first, rows.begin() + std::min(first + max_rows, std::ssize(rows))};
}

std::size_t TextEditor::previous(std::size_t from) const {
  return from == 0 ? 0 : text::first_bytes(text_, from - 1).size();
}

std::size_t TextEditor::next(std::size_t from) const {
  return from + text::first_character(std::string_view(text_).substr(from)).size();
}

std::size_t TextEditor::line_start(std::size_t from) const {
  return from == 0 ? 0 : text_.rfind('\n', from - 1) + 1;
}

std::size_t TextEditor::line_end(std::size_t from) const {
  return std::min(text_.find('\n', from), text_.size());
}

std::size_t TextEditor::word_start() const {
  const std::string_view before = std::string_view(text_).substr(0, cursor_);
  return before.substr(0, before.find_last_not_of(" \n") + 1).find_last_of(" \n") + 1;
}

std::size_t TextEditor::same_column_in(std::size_t start) const {
  const std::string_view all = text_;
  int left = cells(all.substr(line_start(cursor_), cursor_ - line_start(cursor_)));
  const std::size_t end = line_end(start);
  for (; start < end && left > 0; start = next(start)) {
    left -= cells(text::first_character(all.substr(start)));
  }
  return start;
}

void TextEditor::erase(std::size_t from, std::size_t to) {
  text_.erase(from, to - from);
  cursor_ = from;
}

}  // namespace cmdq::tui

#pragma once

#include "tui/input.hpp"
#include "tui/lines.hpp"

namespace cmdq::tui {

// Text with a cursor. A token stands for something that is no text, such as an image. It is shown
// as a label, and moves and goes as one character.
class TextEditor {
 public:
  using Label = std::function<std::string(int token)>;

  TextEditor() = default;
  explicit TextEditor(const std::string& text) { insert(text); }

  // False if the key does not edit.
  bool take(const Key& key);
  void insert(const std::string& text);
  void insert_token(int token);
  void remove_token(int token);
  void clear();

  bool empty() const { return text_.empty(); }
  std::string text(const Label& label = {}) const;
  std::vector<int> tokens() const;

  // From the last white space up to the cursor.
  std::string_view word() const;
  void replace_word(const std::string& text);

  // The rows around the cursor, at most `max_rows` of them.
  Lines rows(int width, int max_rows, bool has_cursor, const Label& label = {}) const;

 private:
  bool move(const std::string& key);
  std::size_t previous(std::size_t from) const;
  std::size_t next(std::size_t from) const;
  std::size_t line_start(std::size_t from) const;
  std::size_t line_end(std::size_t from) const;
  std::size_t word_start() const;
  std::size_t same_column_in(std::size_t start) const;
  void erase(std::size_t from, std::size_t to);

  std::string text_;
  std::size_t cursor_ = 0;
};

}  // namespace cmdq::tui

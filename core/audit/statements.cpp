#include "core/audit/statements.hpp"

#include <algorithm>
#include <cctype>

#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

class Scanner {
 public:
  Scanner(std::string_view code, Language language)
      : rest_(text::without_bom(code)),
        language_(language),
        has_braces_(language != Language::python && language != Language::ruby &&
                    language != Language::shell && language != Language::other) {}

  Source scan() && {
    indent_ = next_indent();
    while (!rest_.empty()) {
      if (const std::size_t comment = comment_length(); comment > 0) {
        source_.comments.append(take(comment)).push_back('\n');
      } else if (const std::size_t string = string_length(); string > 0) {
        add_string(take(string));
      } else {
        add_code(take(rest_.front() == '\\' ? 2 : 1));
      }
    }
    end_statement();
    return std::move(source_);
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::size_t through(std::string_view end, std::size_t from) const {
    return std::min(rest_.find(end, from), rest_.size()) + end.size();
  }

  std::size_t comment_length() const {
    const bool is_line_comment =
        has_braces_ ? rest_.starts_with("//") && !rest_.starts_with("//go:build")
                    : rest_.starts_with('#') && !shape_.ends_with('$') && !shape_.ends_with("${");
    if (is_line_comment) {
      return through("\n", 0) - 1;
    }
    if (has_braces_ && rest_.starts_with("/*")) {
      return through("*/", 2);
    }
    if (language_ == Language::cpp && rest_.starts_with("#if 0")) {
      return std::min(through("#endif", 0), through("#else", 0));
    }
    return language_ == Language::ruby && rest_.starts_with("=begin") ? through("\n=end", 0) : 0;
  }

  // Of a string that ends in `quote`, or 0 if it would have to end in this line and does not.
  std::size_t escaped_length(std::string_view quote, bool may_span_lines) const {
    for (std::size_t at = quote.size(); at < rest_.size(); at += rest_[at] == '\\' ? 2 : 1) {
      if (rest_.substr(at).starts_with(quote)) {
        return at + quote.size();
      }
      if (rest_[at] == '\n' && !may_span_lines) {
        break;
      }
    }
    return 0;
  }

  std::size_t string_length() const {
    using enum Language;
    const char first = rest_.front();
    const bool is_script = language_ == javascript || !has_braces_;
    if (language_ == cpp && first == '"' && shape_.ends_with('R')) {
      return through(')' + std::string(rest_.substr(1, rest_.find('(') - 1)) + '"', 0);
    }
    if (language_ == rust && rest_.starts_with("#\"")) {
      return through("\"#", 2);
    }
    if (rest_.starts_with(R"(""")") || (language_ == python && rest_.starts_with("'''"))) {
      return escaped_length(rest_.substr(0, 3), true);
    }
    if (first == '`') {
      return language_ == go ? through("`", 1) : escaped_length("`", language_ == javascript);
    }
    if (first == '"' || (first == '\'' && is_script)) {
      return escaped_length(rest_.substr(0, 1), language_ == rust);
    }
    if (first == '\'') {  // A character, unless it is a lifetime or divides digits.
      const std::size_t length = escaped_length("'", false);
      return length <= 4 ? length : 0;
    }
    const std::string_view before = text::trim(shape_);
    const bool is_regex = first == '/' && (language_ == javascript || language_ == ruby) &&
                          !before.empty() &&
                          text::contains("(,=:[!&|?~", before.substr(before.size() - 1));
    return is_regex ? escaped_length("/", false) : 0;
  }

  void add_string(std::string_view string) {
    begin_statement();
    text_ += string;
    shape_ += string.starts_with("\"[") && language_ == Language::cpp ? string : "\"\"";  // Tags.
  }

  void add_code(std::string_view code) {
    const char letter = code.front();
    if (letter == '\n') {
      end_line();
      return;
    }
    if (const std::size_t kind = std::string_view(")]}").find(letter); kind != npos) {
      // Whatever has been misread since the bracket was opened ends here.
      open_.erase(std::min(open_.rfind(std::string_view("([{")[kind]), open_.size()));
    }
    if (shape_.empty() && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      return;
    }
    const bool opens_block = letter == '{' && has_braces_ && is_head_of_block();
    begin_statement();
    text_ += code;
    shape_ += code;
    if (letter == '(' || letter == '[' || letter == '{') {
      open_ += letter;
    }
    if (opens_block || (letter == ';' && !open_.ends_with('(') && language_ != Language::go)) {
      end_statement();
    }
  }

  bool is_head_of_block() const {
    const std::string_view head = text::trim(shape_);
    return head.ends_with(')') || head.ends_with("=>") || head.ends_with("try") ||
           (head.starts_with("if ") && !open_.ends_with('('));
  }

  int next_indent() const {
    return static_cast<int>(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
  }

  void end_line() {
    const int indent = next_indent();
    const std::string_view next = rest_.substr(static_cast<std::size_t>(indent));
    const bool goes_on = (open_.ends_with('(') && (indent > indent_ || next.starts_with(')'))) ||
                         next.starts_with('.') || next.starts_with("<< ") ||
                         (next.starts_with('{') && has_braces_ && is_head_of_block());
    if (goes_on && !shape_.empty()) {
      text_ += ' ';
      shape_ += ' ';
      return;
    }
    end_statement();
    if (!has_braces_ && indent <= outer_indent_ && !next.empty() && is_letter(next.front())) {
      open_.clear();
    }
    indent_ = indent;
    outer_indent_ = open_.empty() ? indent : outer_indent_;
  }

  void begin_statement() {
    if (shape_.empty()) {
      level_ = (has_braces_ ? 0 : outer_indent_) + static_cast<int>(open_.size());
    }
  }

  void end_statement() {
    if (!text::trim(shape_).empty()) {
      // It stands as far out as the block that it belongs to.
      level_ += language_ == Language::ruby && shape_.starts_with("rescue") ? 1 : 0;
      source_.statements.push_back({std::string(text::trim(text_)), squeezed(shape_), level_});
    }
    text_.clear();
    shape_.clear();
  }

  std::string_view rest_;
  Language language_;
  bool has_braces_;  // Otherwise indentation tells what is inside what.
  Source source_;
  std::string open_;      // The brackets that are yet to be closed.
  int indent_ = 0;        // Of the line in which the statement began.
  int outer_indent_ = 0;  // Of the last line that began outside all brackets.
  std::string text_;
  std::string shape_;
  int level_ = 0;
};

}  // namespace

Source read_source(std::string_view code, Language language) {
  return Scanner(code, language).scan();
}

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  for (const auto* at = text.begin();
       (at = std::find_if(at, text.end(), is_letter)) != text.end();) {
    const auto* const end = std::find_if_not(at, text.end(), is_letter);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

}  // namespace cmdq::audit

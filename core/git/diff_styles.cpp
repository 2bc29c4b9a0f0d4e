#include "core/git/diff_styles.hpp"

#include <algorithm>
#include <optional>

#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

// Its lists have a space around each word.
struct Grammar {
  std::string_view extensions;
  std::string_view line_comment;
  std::string_view quotes;
  std::string_view keywords;
};

constexpr std::string_view common_keywords =
    " if else for while return break continue class true false import in try ";

constexpr std::array grammars{
    Grammar{" c h cc cpp cxx hpp m mm java kt cs swift scala dart php proto ", "//", "\"'",
            " auto bool case catch char const constexpr default do double enum extends final float "
            "fun func guard include int interface let long namespace new null nullptr override "
            "package private protected public static struct switch template this throw typename "
            "unsigned using val var virtual void "},
    Grammar{" js jsx mjs cjs ts tsx vue svelte json ", "//", "\"'`",
            " as async await case catch const default export extends finally from function "
            "interface let new null of switch this throw type typeof undefined var yield "},
    Grammar{" go ", "//", "\"'`",
            " case chan const default defer func go interface map nil package range select struct "
            "switch type var "},
    Grammar{" rs zig ", "//", "\"",
            " as async await const enum fn impl let loop match mod move mut pub self struct trait "
            "type unsafe use var where "},
    Grammar{
        " py pyi rb ex exs ", "#", "\"'",
        " False None True and as assert async await begin def defmodule do elif elsif end except "
        "finally from is lambda module nil not or pass raise rescue self unless with yield "},
    Grammar{" sh bash zsh toml yml yaml cmake mk makefile dockerfile ", "#", "\"'",
            " case do done elif esac export fi function local then until "},
    Grammar{" sql lua hs ", "--", "\"'",
            " and by create delete do end from function insert into join local nil not null on or "
            "order select set table then update values where "},
    Grammar{" css scss html xml svg ", "<!--", "\"", ""}};

const Grammar* grammar_for(std::string_view path) {
  const std::string extension = ' ' + text::lower(path.substr(path.find_last_of("./") + 1)) + ' ';
  const auto* found = std::ranges::find_if(
      grammars, [&](const Grammar& each) { return text::contains(each.extensions, extension); });
  return found == grammars.end() ? nullptr : found;
}

bool is_in_a_word(char each) {
  const auto byte = static_cast<unsigned char>(each);
  return std::isalnum(byte) != 0 || each == '_' || byte >= 0x80;
}

Syntax syntax_of_word(const std::string& word, const Grammar& grammar) {
  if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) {
    return Syntax::number;
  }
  const std::string spaced = ' ' + (grammar.line_comment == "--" ? text::lower(word) : word) + ' ';
  return !grammar.keywords.empty() && (text::contains(grammar.keywords, spaced) ||
                                       text::contains(common_keywords, spaced))
             ? Syntax::keyword
             : Syntax::plain;
}

// How many bytes the string or comment that begins here has; 0 if none does.
std::pair<std::size_t, Syntax> literal_at(std::string_view rest, const Grammar& grammar) {
  if (rest.starts_with(grammar.line_comment)) {
    return {rest.size(), Syntax::comment};
  }
  if (grammar.line_comment != "#" && rest.starts_with("/*")) {
    return {std::min(rest.find("*/"), rest.size() - 2) + 2, Syntax::comment};
  }
  const bool is_quote = grammar.quotes.find(rest.front()) != std::string_view::npos;
  for (std::size_t end = 1; is_quote && end < rest.size(); end += rest[end] == '\\' ? 2 : 1) {
    if (rest[end] == rest.front()) {
      return {end + 1, Syntax::string};
    }
  }
  return {0, Syntax::plain};
}

// Each word, and each other character.
std::vector<Piece> words_in(std::string_view line, const Grammar* grammar) {
  std::vector<Piece> words;
  std::pair literal(std::size_t{0}, Syntax::plain);
  while (!line.empty()) {
    const auto length = std::max<std::size_t>(
        static_cast<std::size_t>(std::ranges::find_if_not(line, is_in_a_word) - line.begin()), 1);
    Piece& word = words.emplace_back(Piece{std::string(line.substr(0, length))});
    if (grammar != nullptr) {
      literal = literal.first > 0 ? literal : literal_at(line, *grammar);
      word.syntax = literal.first > 0 ? literal.second : syntax_of_word(word.text, *grammar);
      literal.first -= std::min(length, literal.first);
    }
    line.remove_prefix(length);
  }
  return words;
}

// Among the lines that this one replaces or is replaced by, the nearby one that begins and ends
// most like it.
std::optional<std::size_t> counterpart_of(std::span<const DiffRow> rows, std::size_t index) {
  constexpr std::size_t nearby = 4;
  const auto back_over = [&](std::size_t at, RowKind kind) {
    while (at > 0 && rows[at - 1].kind == kind) {
      --at;
    }
    return at;
  };
  const auto on_over = [&](std::size_t at, RowKind kind) {
    while (at < rows.size() && rows[at].kind == kind) {
      ++at;
    }
    return at;
  };
  const bool is_added = rows[index].kind == RowKind::added;
  const std::size_t start = back_over(index, rows[index].kind);
  const std::size_t first =
      is_added ? back_over(start, RowKind::removed) : on_over(index, RowKind::removed);
  const std::size_t end = is_added ? start : on_over(first, RowKind::added);
  const std::size_t level = first + (index - start);
  const std::string& own = rows[index].text;
  std::optional<std::size_t> best;
  std::ptrdiff_t most = -1;
  for (std::size_t at = std::max(level, first + nearby) - nearby;
       at < std::min(end, level + nearby + 1); ++at) {
    const std::string& other = rows[at].text;
    const auto alike =
        (std::mismatch(own.begin() + 1, own.end(), other.begin() + 1, other.end()).first -
         own.begin()) +
        (std::ranges::mismatch(own.rbegin(), own.rend(), other.rbegin(), other.rend()).in1 -
         own.rbegin());
    if (alike > most || (alike == most && at == level)) {
      most = alike;
      best = at;
    }
  }
  return best;
}

// Marks what is outside their longest common subsequence, unless that is most of the line.
void mark_changes(std::vector<Piece>& own, const std::vector<Piece>& other) {
  const std::size_t width = other.size() + 1;
  std::vector<std::size_t> common((own.size() + 1) * width);
  const auto at = [&](std::size_t a, std::size_t b) -> std::size_t& {
    return common[(a * width) + b];
  };
  for (std::size_t a = own.size(); a-- > 0;) {
    for (std::size_t b = other.size(); b-- > 0;) {
      at(a, b) = own[a].text == other[b].text
                     ? at(a + 1, b + 1) + (own[a].text == " " ? 1 : 4 * own[a].text.size())
                     : std::max(at(a + 1, b), at(a, b + 1));
    }
  }
  const auto weight = [](const std::vector<Piece>& words) {
    std::size_t sum = 0;
    for (const Piece& word : words) {
      sum += word.text == " " ? 1 : 4 * word.text.size();
    }
    return sum;
  };
  if (3 * at(0, 0) < std::min(weight(own), weight(other))) {
    return;
  }
  for (std::size_t a = 0, b = 0; a < own.size();) {
    if (b < other.size() && own[a].text == other[b].text) {
      ++a;
      ++b;
    } else if (b < other.size() && at(a, b + 1) >= at(a + 1, b)) {
      ++b;
    } else {
      own[a++].is_changed = true;
    }
  }
}

}  // namespace

std::vector<Piece> pieces_of(std::span<const DiffRow> rows, std::size_t index,
                             std::string_view path) {
  constexpr std::size_t longest_styled = 500;
  const auto content = [&](std::size_t row) {
    return std::string_view(rows[row].text).substr(rows[row].text.empty() ? 0 : 1);
  };
  if (content(index).size() > longest_styled) {
    return {{std::string(content(index))}};
  }
  std::vector<Piece> words = words_in(content(index), grammar_for(path));
  const bool is_a_change =
      rows[index].kind == RowKind::added || rows[index].kind == RowKind::removed;
  if (const auto other = is_a_change ? counterpart_of(rows, index) : std::nullopt;
      other && content(*other).size() <= longest_styled) {
    mark_changes(words, words_in(content(*other), nullptr));
  }
  std::vector<Piece> pieces;
  for (Piece& word : words) {
    const bool is_alike = !pieces.empty() && pieces.back().syntax == word.syntax &&
                          pieces.back().is_changed == word.is_changed;
    is_alike ? void(pieces.back().text += word.text) : pieces.push_back(std::move(word));
  }
  return pieces;
}

}  // namespace cmdq::git

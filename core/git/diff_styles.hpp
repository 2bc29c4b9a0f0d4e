#pragma once

#include <span>

#include "core/git/diff.hpp"

// Syntax and changed words in a diff's rows, for the front ends to colour. No I/O.
namespace cmdq::git {

enum class Syntax : std::uint8_t { plain, keyword, string, number, comment };
constexpr std::array<std::string_view, 5> names_of(Syntax /*tag*/) {
  return {"plain", "keyword", "string", "number", "comment"};
}

struct Piece {
  std::string text;
  Syntax syntax = Syntax::plain;
  bool is_changed = false;  // It differs from the line that this one replaces, or is replaced by.
};

// Together they are that row's text, less its sign. Each line is read by itself, since a hunk can
// begin anywhere, so the inside of a string or a comment of many lines may be taken for code.
std::vector<Piece> pieces_of(std::span<const DiffRow> rows, std::size_t index,
                             std::string_view path);

}  // namespace cmdq::git

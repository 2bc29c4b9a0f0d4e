#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

// A reply as a flat list of blocks, between reading its Markdown and laying it out.
namespace cmdq::exporting {

struct Look {
  bool bold = false;
  bool italic = false;
  bool struck = false;
  bool code = false;
  bool link = false;
};

struct Span {
  std::string text;
  Look look;
};

using Text = std::vector<Span>;

enum class Alignment : std::uint8_t { left, centre, right };

struct Prose {
  Text text;
  bool is_tight = false;  // An item of a list with no blank lines.
};
struct Heading {
  Text text;
  int level = 1;
};
struct Code {
  std::string text;
};
struct Rule {};
struct Table {
  std::vector<Alignment> columns;
  std::vector<std::vector<Text>> rows;  // The first has the headings.
};

// A list item or a quotation that a block is inside.
struct Level {
  bool is_quote = false;
  std::string bullet;  // Only the first block of an item has it.
};

struct Block {
  std::variant<Prose, Heading, Code, Rule, Table> content;
  std::vector<Level> levels;
};

}  // namespace cmdq::exporting

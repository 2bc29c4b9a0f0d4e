#pragma once

#include <string>
#include <vector>

// Reading a plan as an editor has saved it.
namespace cmdq::plans {

// As UTF-8 with no BOM, whose lines end in a newline alone. Throws BadInput, with the line, if it
// is neither UTF-8 nor has the BOM of UTF-16.
std::string as_plain_text(const std::string& bytes);

struct Item {
  std::size_t line = 0;
  bool is_ticked = false;
  bool is_dropped = false;  // With "[-]", which also goes for the items within it.
  std::string
      text;  // Its own line after the box, and the lines that belong to it, less their indent.
  std::string heading;  // The last above it.
};

// The items of a Markdown text that begin with a box. Those within an unticked one are part of its
// text.
std::vector<Item> read_checklist(const std::string& saved);

}  // namespace cmdq::plans

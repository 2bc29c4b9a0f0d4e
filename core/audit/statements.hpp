#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/audit/conventions.hpp"

// Source code cut into statements, just well enough to tell tests apart whatever their layout.
namespace cmdq::audit {

struct Statement {
  std::string text;   // Without comments, and in one line.
  std::string shape;  // The same, squeezed and with its strings emptied.
  int level = 0;      // Those that follow at a deeper level are inside it.
};

struct Source {
  std::vector<Statement> statements;
  std::string comments;
};

Source read_source(std::string_view code, Language language);

// Names and numbers, in order.
std::vector<std::string> words_in(std::string_view text);

}  // namespace cmdq::audit

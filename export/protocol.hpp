#pragma once

#include <cstddef>

// cmdq-export pdf|png DIRECTORY
//
// Reads the parts of a document from standard input: for each its letter, its text in UTF-8 and a
// NUL. It writes the files "1", "2" and so on in DIRECTORY. Standard output has a line for each
// warning or, if the exit code is not 0, the error.
namespace cmdq::exporting {

enum class Part : char {
  title = 'T',
  subtitle = 'S',
  label = 'L',  // Heads a question.
  question = 'Q',
  reply = 'R',  // The only one that is Markdown.
};

constexpr std::size_t max_part_bytes = std::size_t{1} << 20U;

}  // namespace cmdq::exporting

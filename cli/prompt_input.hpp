#pragma once

#include <optional>
#include <string>

#include "cli/arguments.hpp"

namespace cmdq::cli {

// Text for the agent: an argument, "-" for standard input, or a file.
class PromptInput {
 public:
  PromptInput(Arguments& arguments, const std::string& name);

  bool is_given() const { return argument_ || file_; }
  // For a word that was parsed as an earlier argument, and has turned out to be the text.
  void take(const std::optional<std::string>& word);
  // Call it after parsing. Throws std::invalid_argument for text that cannot be sent as it is.
  std::string read() const;

 private:
  std::optional<std::string> argument_;
  std::optional<std::string> file_;
};

// Read and checked as -f does.
std::string prompt_from_file(const std::string& name);

}  // namespace cmdq::cli

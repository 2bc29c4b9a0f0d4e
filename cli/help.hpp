#pragma once

#include <span>
#include <string>
#include <vector>

namespace cmdq::cli {

class Arguments;
class Context;

// A command, or one of the actions of a command such as `bookmark`.
struct Command {
  const char* name;
  int (*run)(Context&, Arguments&);
  const char* summary;
  const char* example;
};

struct Parameter {
  std::vector<std::string> options;  // Such as -C and --repo. None for a positional argument.
  std::string placeholder;           // Empty for a flag.
  std::string help;
};

// Thrown in answer to --help. The manual page and the shells' completions are made from it too.
struct Help {
  std::string text;
  std::vector<Parameter> parameters;
  std::span<const Command> actions;
};

}  // namespace cmdq::cli

#pragma once

#include <span>

#include "cli/arguments.hpp"
#include "cli/context.hpp"

namespace cmdq::cli {

// A command, or one of the actions of a command such as `bookmark`.
struct Command {
  const char* name;
  int (*run)(Context&, Arguments&);
  const char* summary;
  const char* example;
};

void print_summaries(std::span<const Command> commands);
// `name` is all that was typed before the words, as in "bookmark add".
int dispatch(Context& context, const Command& command, const std::string& name,
             std::vector<std::string> words);
// Runs the action that the first word names, or else "list".
int run_action(Context& context, const Arguments& arguments, std::span<const Command> actions);

}  // namespace cmdq::cli

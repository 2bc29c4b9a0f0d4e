#pragma once

#include <span>

#include "cli/arguments.hpp"
#include "cli/context.hpp"

namespace cmdq::cli {

// A line for each, with its name.
std::string summaries_of(std::span<const Command> commands);

// `name` is all that was typed before the words, as in "bookmark add".
int dispatch(Context& context, const Command& command, const std::string& name,
             std::vector<std::string> words);
// Runs the action that the first word names, or else "list".
int run_action(Context& context, const Arguments& arguments, std::span<const Command> actions);

// Of the command or, if one is named, of its action.
Help help_of(const Command& command, const std::string& action = "");

}  // namespace cmdq::cli

#include "cli/dispatch.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

std::string summaries_of(std::span<const Command> commands) {
  std::size_t widest = 0;
  for (const Command& command : commands) {
    widest = std::max(widest, text::width(command.name));
  }
  std::string lines;
  for (const Command& command : commands) {
    lines += command.name + std::string(widest + 2 - text::width(command.name), ' ') +
             command.summary + '\n';
  }
  return lines;
}

int dispatch(Context& context, const Command& command, const std::string& name,
             std::vector<std::string> words) {
  Arguments arguments(name, command.summary, command.example, std::move(words));
  arguments.flag("--json", context.json, "Print one JSON document");
  arguments.flag("-y,--yes", context.yes, "Answer questions without asking");
  return command.run(context, arguments);
}

int run_action(Context& context, const Arguments& arguments, std::span<const Command> actions) {
  std::vector<std::string> words = arguments.words();
  const auto first = std::ranges::find_if(words, [](const std::string& word) {
    return word != "--json" && word != "--yes" && word != "-y";
  });
  if (first != words.end() && (*first == "--help" || *first == "-h")) {
    throw Help{.text = "Usage: cmdq " + arguments.command() + " ACTION [OPTIONS]\n\n" +
                       summaries_of(actions) +
                       "\nEvery action takes --json and --help.\n\nExample:\n  " +
                       actions.front().example,
               .actions = actions};
  }
  std::string name = "list";
  if (first != words.end()) {
    name = text::lower(*first) == "remove" ? "rm" : text::lower(*first);
    words.erase(first);
  }
  const auto action = std::ranges::find(actions, name, &Command::name);
  if (action == actions.end()) {
    throw BadInput(message("no_such_action",
                           "there is no action \"{}\". `cmdq {} --help` lists them.", name,
                           arguments.command()));
  }
  return dispatch(context, *action, arguments.command() + " " + name, std::move(words));
}

Help help_of(const Command& command, const std::string& action) {
  std::vector<std::string> words{"--help"};
  if (!action.empty()) {
    words.insert(words.begin(), action);
  }
  try {
    Context unused;
    dispatch(unused, command, command.name, std::move(words));
  } catch (const Help& help) {
    return help;
  }
  throw std::logic_error(std::string(command.name) + " has ignored --help");
}

}  // namespace cmdq::cli

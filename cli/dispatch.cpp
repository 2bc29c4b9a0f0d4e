#include "cli/dispatch.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/terminal.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

void print_summaries(std::span<const Command> commands) {
  std::vector<std::vector<Styled>> rows;
  rows.reserve(commands.size());
  for (const Command& command : commands) {
    rows.push_back({{command.name, Style::bold}, {command.summary}});
  }
  print_table(rows);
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
    print("Usage: cmdq " + arguments.command() + " ACTION [OPTIONS]\n");
    print_summaries(actions);
    print(std::string("\nEvery action takes --json and --help.\n\nExample:\n  ") +
          actions.front().example);
    throw HelpShown();
  }
  std::string name = "list";
  if (first != words.end()) {
    name = text::lower(*first) == "remove" ? "rm" : text::lower(*first);
    words.erase(first);
  }
  const auto action = std::ranges::find(actions, name, &Command::name);
  if (action == actions.end()) {
    throw std::invalid_argument("there is no action \"" + name + "\". `cmdq " +
                                arguments.command() + " --help` lists them.");
  }
  return dispatch(context, *action, arguments.command() + " " + name, std::move(words));
}

}  // namespace cmdq::cli

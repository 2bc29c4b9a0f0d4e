#include "broker/stage.hpp"
#include "cli/asking.hpp"
#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// It fits a terminal of 80 by 24.
void print_help(const Printer& out) {
  out.line("cmdq runs Claude Code and Codex tasks while you are away.");
  out.line("Usage: cmdq COMMAND [OPTIONS], or cmdq alone for the screen\n");
  out.advise(summaries_of(all_goals().front().commands));
  Table rows;
  for (const Goal& goal : all_goals().subspan(1)) {
    std::vector<std::string> names;
    for (const Command& command : goal.commands) {
      names.emplace_back(command.name);
    }
    rows.push_back({{goal.name, Style::bold}, {text::join(names, " ")}});
  }
  out.table(std::move(rows));
  out.advise("\n`cmdq COMMAND --help` explains one, with an example. Each takes --json.");
}

int run(const Program& program) {
  std::vector<std::string> words(program.command_line.begin() + 1, program.command_line.end());
  settle_codex_queue_variables(program.is_codex_queue);
  if (!words.empty() && words.front() == "--json") {
    std::swap(words.front(), words.at(words.size() > 1 ? 1 : 0));
  }
  if (words.empty() && !program.is_codex_queue && can_show_screen()) {
    const os::Path screen = os::sibling_program("cmdq-screen");
    os::become(screen, {screen});
    os::fail("run", screen);
  }
  if (words.empty() || words.front() == "--json") {
    words.insert(words.begin(), "status");
  }
  if (words.size() == 2 && words.front() == "help") {
    words = {words.back(), "--help"};
  }
  if (program.is_codex_queue) {
    translate_codex_queue_words(words);
  }
  if (words.size() > 1 && words[0] == "hook" && (words[1] == "event" || words[1] == "statusline")) {
    os::become(os::sibling_program("cmdq-hook"), std::move(words));
    return exit_ok;  // Even with its program missing, a hook must not disturb Claude.
  }
  if (words.front() == "stage") {
    return broker::run_stage({words.begin() + 1, words.end()});
  }
  const std::string name = text::lower(words.front());
  if (name == "--version") {
    program.out.line("cmdq " + std::string(app::own_version()));
    return exit_ok;
  }
  if (name == "--help" || name == "-h" || name == "help") {
    print_help(program.out);
    return exit_ok;
  }
  const auto command = std::ranges::find(all_commands(), name, &Command::name);
  if (command == all_commands().end()) {
    throw BadInput(message("no_such_command",
                           "there is no command \"{}\". {}`cmdq --help` lists them.", words.front(),
                           suggestion_for(name, all_commands())));
  }
  Invocation in(program, name, *command, {words.begin() + 1, words.end()});
  return command->run(in);
}

}  // namespace

}  // namespace cmdq::cli

int main(int argc, char** argv) {
  namespace cli = cmdq::cli;
  const cli::Program program{{argv, argv + argc}, cli::is_codex_queue(argv[0])};
  try {
    return cli::run(program);
  } catch (const cli::Help& help) {
    program.out.advise(help.text);
    return cli::exit_ok;
  } catch (const std::exception& error) {
    cli::Printer::note(program.out.words(cmdq::why(error)));
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? cli::exit_bad_input
                                                                         : cli::exit_failed;
  }
}

#include <algorithm>
#include <stdexcept>

#include "cli/codex_queue.hpp"
#include "cli/commands/commands.hpp"
#include "cli/releases.hpp"
#include "cli/stage.hpp"
#include "cli/terminal.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void print_help() {
  print("cmdq runs Claude Code and Codex tasks while you are away, and continues after limits.\n");
  print("Usage: cmdq COMMAND [OPTIONS], or cmdq alone for the screen\n");
  print(summaries_of(all_commands()));
  print("Every command takes --json and --help.\n\nExample:\n  cmdq add \"Fix the failing tests\"");
}

[[noreturn]] void become_screen() {
  const os::Path program = os::sibling_program("cmdq-screen");
  os::become(program, {program});
  os::fail("run", program);
}

int run(const std::vector<std::string>& command_line) {
  const bool as_codex_queue = is_codex_queue(command_line.front());
  std::vector<std::string> words(command_line.begin() + 1, command_line.end());
  settle_codex_queue_variables(as_codex_queue);
  if (!words.empty() && words.front() == "--json") {
    std::swap(words.front(), words.at(words.size() > 1 ? 1 : 0));
  }
  if (words.empty() && !as_codex_queue && can_show_screen()) {
    become_screen();
  }
  if (words.empty() || words.front() == "--json") {
    words.insert(words.begin(), "status");
  }
  if (words.size() == 2 && words.front() == "help") {
    words = {words.back(), "--help"};
  }
  if (as_codex_queue) {
    speak_as_codex_queue();
    translate_codex_queue_words(words);
  }
  if (words.size() > 1 && words[0] == "hook" && (words[1] == "event" || words[1] == "statusline")) {
    return hand_over_to_hook(std::move(words));
  }
  if (words.front() == "stage") {
    return run_stage({words.begin() + 1, words.end()});
  }
  const std::string name = text::lower(words.front());
  if (name == "--version") {
    print("cmdq " + std::string(own_version()));
    return exit_ok;
  }
  if (name == "--help" || name == "-h" || name == "help") {
    print_help();
    return exit_ok;
  }
  const auto commands = all_commands();
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    throw BadInput(message("no_such_command",
                           "there is no command \"{}\". `cmdq --help` lists them.", words.front()));
  }
  Context context;
  context.as_codex_queue = as_codex_queue;
  context.command_line = command_line;
  return dispatch(context, *command, name, {words.begin() + 1, words.end()});
}

}  // namespace
}  // namespace cmdq::cli

int main(int argc, char** argv) {
  namespace cli = cmdq::cli;
  try {
    return cli::run({argv, argv + argc});
  } catch (const cli::Help& help) {
    cli::print(help.text);
    return cli::exit_ok;
  } catch (const cmdq::NeedsConsent& consent) {
    cli::note(cli::say(cmdq::joined({consent.why(), cli::advice_to_add_yes()})));
    return cli::exit_failed;
  } catch (const std::invalid_argument& error) {
    cli::note(cli::say(cmdq::why(error)));
    return cli::exit_bad_input;
  } catch (const std::exception& error) {
    cli::note(cli::say(cmdq::why(error)));
    return cli::exit_failed;
  }
}

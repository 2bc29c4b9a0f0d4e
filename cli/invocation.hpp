#pragma once

#include "api/json.hpp"
#include "cli/arguments.hpp"
#include "cli/codex_queue.hpp"
#include "cli/print/printer.hpp"

namespace cmdq::cli {

constexpr int exit_ok = 0;
constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_timed_out = 124;

// This process, as it was started.
struct Program {
  std::vector<std::string> command_line;  // With the program's name.
  bool is_codex_queue = false;            // It was started as `cq`, and takes that tool's words.
  Printer out{is_codex_queue ? "cq" : "cmdq"};
};

// One run of a command. The command declares its options, parses, calls an operation, shows the
// result, and returns the exit code.
class Invocation : public Arguments {
 public:
  Invocation(const Program& its_program, std::string name, const Command& command,
             std::vector<std::string> words);

  const Program& program;
  const Printer& out = program.out;
  const api::JsonWriter writer{out.program()};
  bool json = false;

  app::Context& context();

  // Calls an operation. If it has a question for the person, this asks that and calls it again.
  template <class Operation, class... Values>
  auto call(const Operation& operation, const Values&... values) {
    while (true) {
      try {
        return operation(context(), values...);
      } catch (const Refusal&) {
        answer_or_rethrow();
      }
    }
  }

  // As JSON if that was asked for, and otherwise through `print_text`.
  template <class Result>
  int show(const Result& result, const std::function<void()>& print_text) const {
    json ? out.data(api::dumped(writer.of(result)) + '\n') : print_text();
    return exit_ok;
  }

  // Runs the action that the first word names, or else "list" or, if there is none, "open".
  int run_action(std::span<const Command> actions) const;
  // Replaces this process with `cmdq-browse`, which also reads transcripts.
  [[noreturn]] static void hand_over(std::vector<std::string> command_line);

 private:
  // Call it while a Refusal is being handled.
  void answer_or_rethrow();

  bool yes_ = false;
  std::optional<app::Context> context_;
  std::vector<Message> noticed_;
  std::vector<Message>
      noticed_before_asking_;  // Calling the operation again does not repeat these.
};

// A line for each, with its name.
std::string summaries_of(std::span<const Command> commands);
// "Did you mean list? ", or nothing.
Message suggestion_for(const std::string& typed, std::span<const Command> commands);
// Of the command or, if one is named, of its action.
Help help_of(const Command& command, const std::string& action = "");

}  // namespace cmdq::cli

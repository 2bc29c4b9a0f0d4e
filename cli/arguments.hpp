#pragma once

#include <span>

#include "api/fields.hpp"

namespace CLI {
class App;
}

namespace cmdq::cli {

struct Parameter {
  std::vector<std::string> options;  // Such as -C and --repo. None for a positional argument.
  std::string placeholder;           // Empty for a flag.
  std::string help;
};

class Invocation;

// A command, or one of the actions of a command such as `bookmark`.
struct Command {
  const char* name;
  int (*run)(Invocation&);
  const char* summary;
  const char* example;
};

// Thrown in answer to --help. The manual page and the shells' completions are made from it too.
struct Help {
  std::string text;
  std::vector<Parameter> parameters;
  std::span<const Command> actions;
};

// The words after a command's name. A command declares its options and then calls parse(), so only
// the parser of the one invoked is ever built.
class Arguments : public api::Fields {
 public:
  // `name` is all that was typed before the words, as in "bookmark add".
  Arguments(std::string name, const Command& command, std::vector<std::string> words);
  ~Arguments() override;

  const std::string& name() const { return name_; }
  const std::vector<std::string>& words() const { return words_; }

  void flag(const std::string& names, bool& value, const std::string& help) override;
  void optional(const std::string& names, const std::string& placeholder,
                std::optional<std::string>& value, const std::string& help) override;
  void each(const std::string& names, const std::string& placeholder,
            const std::function<void(const std::string&)>& on_value,
            const std::string& help) override;
  void required(const std::string& name, std::string& value, const std::string& help);
  void required_option(const std::string& names, const std::string& placeholder, std::string& value,
                       const std::string& help);
  // The positional arguments after the declared ones, each exactly as it was typed.
  void rest(const std::string& name, std::vector<std::string>& values, const std::string& help);

  // The names of the words like --name that nothing has declared.
  std::vector<std::string> undeclared_flags() const;
  // Keeps one of those from the parser.
  void take_flag(const std::string& name);

  void parse();
  // For a command whose only positional argument is a task.
  TaskId parse_with_task_id();

 private:
  bool declares(const std::string& option) const;
  bool takes_a_value(const std::string& word) const;
  void protect_dashed_text();

  std::unique_ptr<CLI::App> app_;
  std::string name_;
  std::vector<std::string> words_;
  std::vector<std::string>* rest_ = nullptr;
};

}  // namespace cmdq::cli

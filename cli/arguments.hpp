#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/help.hpp"
#include "core/language/refusal.hpp"
#include "core/queue/task.hpp"

namespace CLI {
class App;
}

namespace cmdq::cli {

// The words after a command's name. A command declares its options and then calls parse(), so
// only the one invoked is ever built. Bad input throws std::invalid_argument.
class Arguments {
 public:
  Arguments(const std::string& command, const std::string& summary, const std::string& example,
            std::vector<std::string> words);
  ~Arguments();

  const std::string& command() const { return command_; }
  const std::vector<std::string>& words() const { return words_; }

  void flag(const std::string& names, bool& value, const std::string& help);
  // A name with no dash is a positional argument.
  void required(const std::string& name, std::string& value, const std::string& help);
  void required_option(const std::string& names, const std::string& placeholder, std::string& value,
                       const std::string& help);
  void optional(const std::string& names, const std::string& placeholder,
                std::optional<std::string>& value, const std::string& help);
  void repeated(const std::string& names, const std::string& placeholder,
                std::vector<std::string>& values, const std::string& help);
  // The positional arguments after the declared ones, each exactly as it was typed.
  void rest(const std::string& name, std::vector<std::string>& values, const std::string& help);
  // For repeated options whose order among each other matters.
  void each(const std::string& names, const std::string& placeholder,
            const std::function<void(const std::string&)>& on_value, const std::string& help);
  // "--name" or "-n".
  bool declares(const std::string& option) const;
  // The names of the words like --name that nothing has declared.
  std::vector<std::string> undeclared_flags() const;
  // Keeps one of those from the parser.
  void take_flag(const std::string& name);

  void parse();

  // For a command whose only positional argument is a task.
  TaskId parse_with_task_id();

 private:
  bool takes_a_value(const std::string& word) const;
  void protect_dashed_text();

  std::unique_ptr<CLI::App> app_;
  std::string command_;
  std::vector<std::string> words_;
  std::vector<std::string>* rest_ = nullptr;
};

// "12" or "#12".
TaskId parse_task_id(std::string_view word);
std::size_t parse_limit(const std::string& word);
Message name_the_project();
// An existing directory, in its one spelling.
std::string parse_directory(const std::string& word, const Message& advice = name_the_project());
// A project that has been deleted may still have tasks.
std::string parse_past_directory(const std::string& word);
Agent parse_agent(const std::string& word);

}  // namespace cmdq::cli

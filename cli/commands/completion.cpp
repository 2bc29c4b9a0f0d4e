#include <fcntl.h>

#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using Words = std::vector<std::string>;

struct Completion {
  std::string word;
  std::string meaning;
};
using Completions = std::vector<Completion>;

Completions command_names(std::span<const Command> commands) {
  Completions names;
  for (const Command& command : commands) {
    names.push_back({command.name, command.summary});
  }
  return names;
}

Completions option_names(const Help& help) {
  Completions names;
  for (const Parameter& parameter : help.parameters) {
    for (const std::string& option : parameter.options) {
      names.push_back({option, parameter.help});
    }
  }
  return names;
}

Completions named(std::span<const std::string_view> names) {
  Completions values;
  for (const std::string_view name : names) {
    values.push_back({std::string(name)});
  }
  return values;
}

Completions task_ids(app::Context& context, const std::string& sign = "") {
  Completions ids;
  if (std::filesystem::exists(context.paths().store())) {
    for (const app::TaskView& view : app::list_tasks(context, {})) {
      const Task& task = view.task;
      ids.push_back(
          {sign + std::to_string(number(task.id)),
           std::string(title_of(task).english()) + ": " + text::opening_line(task.prompt, 50)});
    }
  }
  return ids;
}

Completions values_of_setting(const std::string& key) {
  const config::Setting* setting = config::find_setting(key);
  if (setting == nullptr) {
    return {};
  }
  return std::holds_alternative<bool>(setting->default_value) ? Completions{{"true"}, {"false"}}
                                                              : named(setting->choices);
}

// Where there are none, the shell offers file names.
Completions values_of(app::Context& context, const Parameter& parameter,
                      std::span<const std::string> typed) {
  const std::string& kind = parameter.placeholder;
  if (kind == "ID" || kind == "ID...") {
    return task_ids(context);
  }
  if (kind == "SESSION") {
    return task_ids(context, "#");
  }
  if (kind.starts_with("VALUE")) {
    return values_of_setting(typed.back());
  }
  if (std::ranges::count(parameter.options, "--priority") > 0) {
    return named(names_of(Priority()));
  }
  Completions values;
  if (kind == "KEY") {
    for (const config::Setting& setting : config::all_settings()) {
      values.push_back({std::string(setting.key), std::string(setting.help)});
    }
  } else if (kind == "AGENT") {
    values = named(names_of(Agent()));
  } else if (kind == "STATUS") {
    values = named(names_of(Status()));
  } else if (kind == "ACTION" || kind == "SHELL") {
    // Their help is the list, as in "set NAME, list or remove NAME".
    for (const std::string& form :
         text::split(text::replace_all(parameter.help, " or ", ","), ',')) {
      values.push_back({text::split(text::trim(form), ' ').front()});
    }
  }
  return values;
}

// The one that the next word is for, if any.
const Parameter* next_parameter(const Help& help, std::span<const std::string> typed) {
  const Parameter* awaits_value = nullptr;
  std::size_t positionals_typed = 0;
  for (const std::string& word : typed) {
    if (std::exchange(awaits_value, nullptr) != nullptr) {
      continue;
    }
    const auto named = std::ranges::find_if(help.parameters, [&](const Parameter& parameter) {
      return std::ranges::count(parameter.options, word) > 0;
    });
    if (named != help.parameters.end() && !named->placeholder.empty()) {
      awaits_value = &*named;
    } else if (!word.starts_with('-')) {
      ++positionals_typed;
    }
  }
  if (awaits_value != nullptr) {
    return awaits_value;
  }
  for (const Parameter& parameter : help.parameters) {
    if (parameter.options.empty() &&
        (positionals_typed-- == 0 || parameter.placeholder.ends_with("..."))) {
      return &parameter;
    }
  }
  return nullptr;
}

Completions completions_after(app::Context& context, std::span<const std::string> typed,
                              bool wants_option) {
  const auto commands = all_commands();
  if (typed.empty() || typed.front() == "help") {
    return command_names(commands);
  }
  const auto command = std::ranges::find(commands, typed.front(), &Command::name);
  if (command == commands.end()) {
    return {};
  }
  Help help = help_of(*command);
  typed = typed.subspan(1);
  if (!help.actions.empty() && typed.empty()) {
    return command_names(help.actions);
  }
  if (!help.actions.empty()) {
    help = help_of(*command, typed.front());
    typed = typed.subspan(1);
  }
  if (wants_option) {
    return option_names(help);
  }
  const Parameter* parameter = next_parameter(help, typed);
  return parameter == nullptr ? Completions() : values_of(context, *parameter, typed);
}

// The last word is the one being typed.
std::string lines_for(app::Context& context, Words words) {
  std::string begun;
  if (!words.empty()) {
    begun = std::move(words.back());
    words.pop_back();
  }
  // Of "--under=1", bash makes three words, and zsh and fish one.
  std::erase(words, "=");
  std::string option;
  if (begun == "=") {
    begun.clear();
  } else if (const auto equals = begun.find('=');
             begun.starts_with("--") && equals != std::string::npos) {
    words.push_back(begun.substr(0, equals));
    option = words.back() + '=';
    begun.erase(0, option.size());
  }
  if (begun.starts_with('\'') || begun.starts_with('"')) {
    begun.erase(0, 1);
  }
  std::string lines;
  for (const auto& [word, meaning] : completions_after(context, words, begun.starts_with('-'))) {
    // A # that the shell put in by itself, with no quote, would begin a comment.
    if (begun.empty() ? !word.starts_with('#') : word.starts_with(begun)) {
      lines += option + word + '\t' + text::one_line(meaning) + '\n';
    }
  }
  return lines;
}

// Each ends in a null byte, and may be empty.
Words words_on_input() {
  return text::split(os::read_up_to(STDIN_FILENO, std::size_t{1} << 20U), '\0');
}

}  // namespace

int completion_command(Invocation& in) {
  std::string shell;
  bool wants_candidates = false;
  in.required("SHELL", shell, "bash, zsh or fish");
  in.flag("--candidates", wants_candidates,
          "For those scripts: complete the words on standard input");
  in.parse();
  shell = text::lower(shell);
  if (shell != "bash" && shell != "zsh" && shell != "fish") {
    throw BadInput(
        message("bad_shell", "there are completions for bash, zsh and fish, not \"{}\".", shell));
  }
  const std::string text =
      wants_candidates
          ? lines_for(in.context(), words_on_input())
          : os::read_up_to(os::open_file(os::shared_file("completion." + shell), O_RDONLY).get(),
                           std::string::npos);
  return in.show(api::Json{{"text", text}}, [&] { in.out.data(text); });
}

}  // namespace cmdq::cli

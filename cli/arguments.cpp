#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include "app/input.hpp"
#include "core/language/refusal.hpp"
#include "core/text/nearest.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

std::vector<Parameter> parameters_of(const CLI::App& app) {
  std::vector<Parameter> parameters;
  for (const CLI::Option* option : app.get_options()) {
    Parameter parameter{.help = option->get_description()};
    if (option->get_positional()) {
      parameter.placeholder = option->get_name() + option->get_type_name();
    } else {
      parameter.options = text::split(option->get_name(false, true), ',');
      parameter.placeholder = option->get_expected_min() > 0 ? option->get_type_name() : "";
    }
    parameters.push_back(std::move(parameter));
  }
  return parameters;
}

// No option has a space in its name, so "--force is broken" can only be text.
bool is_dashed_text(const std::string& word) {
  return word.starts_with('-') && word.find_first_of(" \t\n") < word.find('=');
}

void refuse_mistyped_option(const CLI::App& app) {
  std::vector<std::string_view> names;
  for (const CLI::Option* option : app.get_options()) {
    names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
  }
  for (const std::string& word : app.remaining()) {
    if (word.size() > 2 && word.starts_with("--") && !is_dashed_text(word)) {
      const std::string typed = word.substr(0, word.find('='));
      const auto near = text::nearest(typed.substr(2), names);
      if (!near.empty() && near.front() != typed.substr(2)) {
        throw BadInput(message(
            "no_such_option", "there is no option {}. {}", typed,
            message("did_you_mean", "Did you mean {}?", "--" + text::join(near, " or --"))));
      }
    }
  }
}

}  // namespace

Arguments::Arguments(std::string name, const Command& command, std::vector<std::string> words)
    : app_(std::make_unique<CLI::App>(command.summary, "cmdq " + name)),
      name_(std::move(name)),
      words_(std::move(words)) {
  app_->footer(std::string("Example:\n  ") + command.example);
  app_->set_help_flag("-h,--help", "Show this help");
  app_->get_formatter()->label("REQUIRED", "");
}

Arguments::~Arguments() = default;

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void Arguments::required(const std::string& name, std::string& value, const std::string& help) {
  required_option(name, "", value, help);
}

void Arguments::required_option(const std::string& names, const std::string& placeholder,
                                std::string& value, const std::string& help) {
  app_->add_option_function<std::string>(
          names, [&value](const std::string& word) { value = word; }, help)
      ->type_name(placeholder)
      ->required();
}

void Arguments::optional(const std::string& names, const std::string& placeholder,
                         std::optional<std::string>& value, const std::string& help) {
  app_->add_option_function<std::string>(
          names, [&value](const std::string& word) { value = word; }, help)
      ->type_name(placeholder);
}

void Arguments::rest(const std::string& name, std::vector<std::string>& values,
                     const std::string& help) {
  // CLI11's own list of positionals would split a word such as ["a,b"], so it is given only the
  // first, and leaves the others over.
  app_->add_option_function<std::string>(
          name, [&values](const std::string& word) { values = {word}; }, help)
      ->type_name("...");
  app_->allow_extras();
  rest_ = &values;
}

void Arguments::each(const std::string& names, const std::string& placeholder,
                     const std::function<void(const std::string&)>& on_value,
                     const std::string& help) {
  app_->add_option_function<std::string>(names, on_value, help)
      ->type_name(placeholder)
      ->trigger_on_parse();
}

bool Arguments::declares(const std::string& option) const {
  return app_->get_option_no_throw(option) != nullptr;
}

bool Arguments::takes_a_value(const std::string& word) const {
  return word.starts_with('-') && declares(word) && app_->get_option(word)->get_expected_min() > 0;
}

std::vector<std::string> Arguments::undeclared_flags() const {
  std::vector<std::string> names;
  for (auto word = words_.begin(); word < words_.end() && *word != "--"; ++word) {
    if (takes_a_value(*word) && word + 1 != words_.end()) {
      ++word;
    } else if (word->starts_with("--") && word->find_first_of(" \t\n=") == std::string::npos &&
               !declares(*word)) {
      names.push_back(word->substr(2));
    }
  }
  return names;
}

void Arguments::take_flag(const std::string& name) {
  words_.erase(std::ranges::find(words_, "--" + name));
}

void Arguments::protect_dashed_text() {
  const auto end = std::ranges::find(words_, "--");
  auto dashed = std::find_if(words_.begin(), end, is_dashed_text);
  while (dashed != end && dashed != words_.begin() && takes_a_value(*(dashed - 1))) {
    dashed = std::find_if(dashed + 1, end, is_dashed_text);
  }
  if (dashed != end && end == words_.end()) {
    std::rotate(dashed, dashed + 1, words_.end());
    words_.insert(words_.end() - 1, "--");
  }
}

void Arguments::parse() {
  protect_dashed_text();
  const Message help = message("see_help", " See `cmdq {} --help`.", name_);
  try {
    app_->parse(std::vector(words_.rbegin(), words_.rend()));
    for (const std::string& word : app_->remaining()) {
      if (word != "--" && word.starts_with('-') && !is_dashed_text(word)) {
        throw CLI::ExtrasError({word});
      }
      if (word != "--") {
        rest_->push_back(word);
      }
    }
  } catch (const CLI::CallForHelp&) {
    throw Help{.text = std::string(text::trim(app_->help())), .parameters = parameters_of(*app_)};
  } catch (const CLI::ExtrasError&) {
    refuse_mistyped_option(*app_);
    throw BadInput(message(
        "unexpected_argument",
        "unexpected argument: {}. Put text in quotes, and after -- if it begins with a dash.{}",
        text::join(app_->remaining(), " "), help));
  } catch (const CLI::RequiredError& error) {
    const std::string_view what = error.what();
    const std::string_view missing = what.substr(0, what.find(' '));
    throw BadInput(message(
        "argument_missing", "{} is required.{}{}", missing,
        missing == "ID" ? message("hash_is_comment", " A shell takes an unquoted # for a comment.")
                        : Message(),
        help));
  } catch (const CLI::ParseError& error) {
    throw BadInput(message("bad_arguments", "{}.{}", error.what(), help));
  }
}

TaskId Arguments::parse_with_task_id() {
  std::string id;
  required("ID", id, "The task, as 12 or '#12'");
  parse();
  return app::parse_task_id(id);
}

}  // namespace cmdq::cli

#include "app/input.hpp"

#include "app/context.hpp"
#include "core/agents/client.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"

namespace cmdq::app {

TaskId parse_task_id(std::string_view word) {
  const std::string_view trimmed = text::trim(word);
  const auto id =
      text::parse_number<std::int64_t>(trimmed.substr(trimmed.starts_with('#') ? 1 : 0));
  if (!id || *id < 1) {
    throw BadInput(message("bad_task_id",
                           "\"{}\" is not a task id. Write 12 or '#12'; `cmdq list` shows them.",
                           word));
  }
  return TaskId{*id};
}

Agent parse_agent(const std::string& word) {
  if (const auto agent = from_name<Agent>(text::lower(text::trim(word)))) {
    return *agent;
  }
  throw BadInput(message("bad_agent", "--agent must be claude or codex, not \"{}\"", word));
}

Status parse_status(std::string_view word) {
  const std::string name = text::replace_all(text::lower(text::trim(word)), "-", "_");
  for (const std::string_view known : names_of(Status{})) {
    const Status status = from_name<Status>(known).value_or(Status{});
    if (text::replace_all(name, " ", "_") == known ||
        text::same_ignoring_case(name, title_of(status).english()) ||
        (name == "canceled" && status == Status::cancelled)) {
      return status;
    }
  }
  throw BadInput(message("bad_status", "\"{}\" is not a status. Use one of {}.", word,
                         text::join(names_of(Status{}), ", ")));
}

std::string parse_directory(const Caller& caller, const std::string& word, const Message& advice) {
  const os::Path directory = word.empty() ? "" : caller.path_to(word);
  std::error_code error;
  if (!std::filesystem::is_directory(directory, error)) {
    throw BadInput(message(
        "bad_directory", "cannot use \"{}\" as a directory: {}. {}", word,
        error ? verbatim(error.message()) : message("it_is_a_file", "it is a file"), advice));
  }
  std::string path = os::one_spelling(directory);
  if (!text::is_utf8(path)) {
    throw BadInput(message("directory_not_utf8", "the name of {} is not UTF-8. Rename it.", path));
  }
  return path;
}

std::string parse_project(const Caller& caller, const std::string& word) {
  return parse_directory(caller, word,
                         message("name_the_project", "Name the project's directory with -C."));
}

std::string parse_past_project(const Caller& caller, const std::string& word) {
  return os::one_spelling(caller.path_to(word.empty() ? "." : word));
}

std::string parse_home(const Caller& caller, Agent agent, const std::string& word) {
  const os::Path found =
      parse_directory(caller, word,
                      message("create_home", "Create it, and log in with {} set to it.",
                              agents::home_variable(agent)));
  const bool is_spelt_out = word.starts_with('/') || word.starts_with('~');
  return agents::home_for(agent, is_spelt_out ? caller.path_to(word) : found);
}

std::optional<WallTime> parse_start(const std::string& word) {
  const WallTime present = now();
  const WallTime start = std::chrono::floor<Millis>(text::parse_start_time(word, present));
  return start > present ? std::optional(start) : std::nullopt;
}

WallTime parse_since(const std::optional<std::string>& typed, Millis by_default) {
  return typed ? std::chrono::floor<Millis>(text::parse_past_time(*typed, now()))
               : now() - by_default;
}

void check_text(const std::string& words) {
  if (words.size() > max_prompt_bytes) {
    throw BadInput(message("prompt_too_large",
                           "the text is over the limit of 1 MiB. Put the bulk in a file and tell "
                           "the agent to read it."));
  }
  // The client would replace such bytes, and so run something other than what was written.
  if (!text::is_utf8(words) || words.find('\0') != std::string::npos) {
    throw BadInput(message(
        "prompt_not_utf8",
        "the text is not UTF-8; it may be UTF-16, a legacy encoding or binary. Save it as UTF-8."));
  }
  if (text::is_blank(words)) {
    throw BadInput(message("prompt_is_empty", "the text is empty. Say what the agent should do."));
  }
}

}  // namespace cmdq::app

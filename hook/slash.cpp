#include "hook/slash.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/os/paths.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::hook {
namespace {

// Divided at spaces, except within quotes. Nothing is expanded.
std::vector<std::string> words_of(const std::string& typed) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char c : text::one_line(typed)) {
    if (quote == 0 && c == ' ') {
      words.emplace_back();
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = c == quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

std::string run_cmdq(const statusline::Payload& payload) {
  const std::string verb = payload.command_name.substr(payload.command_name.find(':') + 1);
  os::Command command{.argv = {os::sibling_program("cmdq"), verb},
                      .environment = os::current_environment(),
                      .directory = statusline::project_of(payload)};
  if (verb == "add") {
    command.argv.emplace_back("-");  // All of the text is the prompt, whatever it looks like.
  } else {
    std::ranges::copy(words_of(payload.command_args), std::back_inserter(command.argv));
  }
  try {
    const os::Finished finished = os::run(command, payload.command_args);
    return finished.out + finished.err;
  } catch (const std::system_error& error) {
    return std::string("cmdq: ") + error.what();
  }
}

}  // namespace

bool is_slash_command(const statusline::Payload& payload) {
  const std::string& name = payload.command_name;
  return payload.event == "UserPromptExpansion" && (name == "cmdq:add" || name == "cmdq:list" ||
                                                    name == "cmdq:status" || name == "cmdq:usage");
}

std::string answer_slash_command(const statusline::Payload& payload) {
  using nlohmann::json;
  const json answer{
      {"decision", "block"},
      {"reason", text::trim(run_cmdq(payload))},
      {"hookSpecificOutput", {{"hookEventName", payload.event}, {"suppressOriginalPrompt", true}}}};
  return answer.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace cmdq::hook

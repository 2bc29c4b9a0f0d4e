#include "cli/codex_queue.hpp"

#include <cstdlib>

#include "core/os/paths.hpp"
#include "core/queue/agent.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

bool is_codex_queue(const std::string& program) {
  const os::Path name = os::Path(program).filename();
  return name == "cq" || name == "codex-queue";
}

void settle_codex_queue_variables(bool as_codex_queue) {
  const char* program_variable = traits_of(Agent::codex).program_variable;
  if (!as_codex_queue) {
    ::unsetenv(program_variable);
    ::unsetenv("CQ_NOTIFY");
    return;
  }
  if (const auto home = os::env("CQ_HOME")) {
    ::setenv("CMDQ_HOME", home->c_str(), 1);
  }
  // The broker has a working directory of its own.
  if (const auto program = os::env(program_variable); program && text::contains(*program, "/")) {
    ::setenv(program_variable, std::filesystem::absolute(os::expand_home(*program)).c_str(), 1);
  }
}

void translate_codex_queue_words(std::vector<std::string>& words) {
  if (text::same_ignoring_case(words.front(), "alias")) {
    words.front() = "account";
  } else if (text::same_ignoring_case(words.front(), "worker")) {
    words.front() = "start";
    words.insert(words.begin() + 1, "--foreground");
  } else if (text::same_ignoring_case(words.front(), "logs")) {
    for (std::string& word : words) {
      word = text::same_ignoring_case(word, "worker") ? "broker" : word;
    }
  }
}

}  // namespace cmdq::cli

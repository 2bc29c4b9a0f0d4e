#include "cli/checks.hpp"

#include "cli/terminal.hpp"
#include "core/live/policy.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// Empty unless that is a plain word, after any assignments.
std::string program_in(const std::string& command) {
  for (const std::string& word :
       text::split(text::one_line(command.substr(0, command.find_first_of(";&|\n"))), ' ')) {
    if (word.find_first_of("\"'`$(){}<>\\*?~!#") != std::string::npos) {
      break;
    }
    if (!word.empty() && !text::contains(word, "=")) {
      return word;
    }
  }
  return "";
}

}  // namespace

void check_can_start(const std::string& command, const std::string& directory,
                     const config::Settings& settings) {
  constexpr std::size_t max_bytes = 16384;
  if (command.size() > max_bytes || !text::is_utf8(command)) {
    throw BadInput(message("check_too_long",
                           "a check is up to 16 KB of UTF-8. Put a longer one in a script."));
  }
  const std::string search_path = agents::with_extra_paths(
      os::env("PATH").value_or("/usr/bin:/bin"), live::client_policy(settings, Agent::claude));
  const auto shell = [&](std::vector<std::string> words) {
    words.insert(words.begin(), "/bin/sh");
    return os::run(
        {.argv = std::move(words), .environment = {{"PATH", search_path}}, .directory = directory});
  };
  if (const os::Finished parsed = shell({"-n", "-c", command}); parsed.code != 0) {
    throw BadInput(
        message("check_unparsable", "the check cannot start: {}", text::one_line(parsed.err)));
  }
  // Only a run can tell which programs its run.env_command brings.
  const std::string program = text::is_blank(settings.env_command) ? program_in(command) : "";
  if (program.empty() || shell({"-c", "command -v -- \"$0\"", program}).code == 0) {
    return;
  }
  if (program.starts_with('/') || !text::contains(program, "/")) {
    throw BadInput(message(
        "check_program_missing",
        "the check cannot start: there is no program {} here. Install it, or correct the check.",
        program));
  }
  note("the check cannot start until " + program + " is an executable file in the project.");
}

}  // namespace cmdq::cli

#include "hook/attention.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/git/git.hpp"
#include "core/modes/modes.hpp"
#include "core/os/lock.hpp"
#include "core/os/process.hpp"
#include "core/os/socket.hpp"
#include "core/queue/names.hpp"
#include "hook/step.hpp"

namespace cmdq::hook {
namespace {

using modes::Mode;
using statusline::Payload;

// The hook cannot read the settings, so `cmdq` renews its copy after they have changed.
modes::Choices choices_in(const os::Paths& paths) {
  const std::string stamp = modes::stamp_of_settings(paths);
  if (stamp.empty()) {
    return {};
  }
  auto choices = modes::decode(stamp, os::read_file(paths.modes(), std::string::npos).value_or(""));
  if (!choices) {
    const std::string copy = os::run({.argv = {os::sibling_program("cmdq"), "hook", "modes"},
                                      .environment = os::current_environment(),
                                      .directory = "."})
                                 .out;
    choices = modes::decode(copy.substr(0, copy.find('\0')), copy);
  }
  return std::move(choices).value_or(modes::Choices());
}

std::optional<Mode> chosen_mode(const Payload& payload, const os::Paths& paths) {
  return modes::chosen_for(choices_in(paths), statusline::project_of(payload), paths);
}

// Resolving the project's path is the costly part, so that is left out where it cannot matter.
bool is_in_step_mode(const Payload& payload, const os::Paths& paths) {
  return std::ranges::any_of(
             choices_in(paths),
             [](const auto& choice) { return choice.second == name_of(Mode::step); }) &&
         chosen_mode(payload, paths) == Mode::step;
}

bool is_in_git(const Payload& payload) {
  return git::enclosing_repository(statusline::project_of(payload)).has_value();
}

Attention at_start(const Payload& payload, const os::Paths& paths) {
  const Mode mode = chosen_mode(payload, paths).value_or(Mode::vibe);
  if (!takes_snapshots(mode) || is_in_git(payload)) {
    return {};
  }
  return {.answer = R"({"systemMessage":"cmdq: this folder is not in git, so )" +
                    std::string(name_of(mode)) + R"( mode cannot see what changes here."})"};
}

Attention at_prompt(const Payload& payload, const os::Paths& paths) {
  const auto chosen = chosen_mode(payload, paths);
  if ((chosen ? takes_snapshots(*chosen) : modes::is_screen_open(paths)) && is_in_git(payload)) {
    return {.needs_cmdq = true};
  }
  ::unlink(modes::SessionFiles(paths, payload.session_id).turn.c_str());
  return {};
}

// With "ask" the client opens its own dialog, so the edit waits even if no card can be raised.
Attention before_tool(const Payload& payload, const os::Paths& paths) {
  if (!may_change_a_file(payload) || !is_in_step_mode(payload, paths)) {
    return {};
  }
  return {.answer =
              R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask",)"
              R"("permissionDecisionReason":"cmdq: this project is in step mode"}})"};
}

}  // namespace

Attention attention_for(const Payload& payload, const os::Paths& paths) {
  const std::string& event = payload.event;
  // Nobody sits at a headless client, which would only hang on a card.
  if (payload.session_id.empty() ||
      os::env("CLAUDE_CODE_ENTRYPOINT").value_or("").starts_with("sdk")) {
    return {};
  }
  if (event == "PreToolUse") {
    return before_tool(payload, paths);
  }
  if (event == "PermissionRequest") {
    return {.needs_cmdq = static_cast<bool>(os::connect_to(paths.socket()))};
  }
  if (event == "UserPromptSubmit") {
    return at_prompt(payload, paths);
  }
  if (event == "SessionStart") {
    return at_start(payload, paths);
  }

  const modes::SessionFiles files(paths, payload.session_id);
  if (event == "SessionEnd") {
    ::unlink(files.turn.c_str());
    ::unlink(files.asking.c_str());
    return {};
  }
  const bool ends_turn = event == "Stop" || event == "StopFailure" || event == "Interrupt";
  return {.needs_cmdq =
              (ends_turn && ::access(files.turn.c_str(), F_OK) == 0) ||
              ((ends_turn || event.starts_with("PostToolUse")) && os::lock_holder(files.asking))};
}

}  // namespace cmdq::hook

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/config/settings.hpp"
#include "core/language/language.hpp"
#include "core/os/process.hpp"
#include "core/queue/event.hpp"

namespace cmdq::notify {

struct Notifier {
  std::string name;
  os::Command command;  // Under a keeper, which ends it if it hangs.
  std::string input;
};

// notify-send or osascript, if either is on the PATH.
std::optional<os::Path> desktop_program();

// The desktop's, the user's own command and ntfy, as far as the settings ask for them.
std::vector<Notifier> notifiers_for(const Event& event, const config::Settings& settings);

struct Wording {
  std::string title;
  std::string message;
};
Wording wording_of(const Event& event, const language::Language& language);
// The JSON object that notify.command reads and `cmdq notifications --json` lists.
std::string to_json(const Event& event, const language::Language& language);

}  // namespace cmdq::notify

#pragma once

#include "core/os/paths.hpp"
#include "core/queue/terminal.hpp"

// The text in a terminal's prompt box, on its way from a client that cmdq closes for a limit to the
// next one that opens the same session.
namespace cmdq::app {

// Takes in what the terminal's plugin reports. It is noted only while the terminal is to be closed.
void note_prompt_box(const os::Paths& paths, const Terminal& terminal, const std::string& box);
// Has the plugin report once more, and waits a moment for that. Without an answer it returns what
// was noted last.
std::string ask_for_prompt_box(const os::Paths& paths, const Terminal& terminal);

// Adds it to any text that has not been given back yet.
void keep_unsent_text(const os::Paths& paths, const std::string& session_id,
                      const std::string& box);
std::optional<std::string> unsent_text(const os::Paths& paths, const std::string& session_id);
void forget_unsent_text(const os::Paths& paths, const std::string& session_id);

}  // namespace cmdq::app

#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

// `session` is a word that the commands take for one.
void open_attachments(Desk& desk, const std::string& session);
// Those for this project. `insert` puts one into the add bar.
void open_snippets(Desk& desk, const std::string& path,
                   const std::function<void(const std::string&)>& insert);
// Marks them read. `show` goes to a task's card.
void open_notifications(Desk& desk, const std::function<void(TaskId)>& show);
void open_queue_controls(Desk& desk);

// Asks for a kind and then for the thing, and passes on the option of `cmdq add` and its value.
void ask_for_attachment(
    Desk& desk, const std::string& folder,
    const std::function<void(const std::string& option, const std::string& value)>& accept);

}  // namespace cmdq::cli::tui

#pragma once

#include "cli/tui/desk.hpp"
#include "core/history/catalog.hpp"

// Panels about sessions. `session` is a word that the commands take for one: an id or a "#task".
namespace cmdq::cli::tui {

// `words` follow `cmdq term open`. It returns to the screen when the person leaves the terminal.
void open_terminal(Desk& desk, Words words, std::string input = "", Handler once_started = {});
// Sets a bookmark, or removes those that the conversation has.
void toggle_bookmark(Desk& desk, const std::string& session, ConversationId conversation);
bool is_bookmarked(Desk& desk, ConversationId conversation);

void pick_session(Desk& desk, const std::string& path,
                  const std::function<void(const history::Listed&)>& on_pick);
void open_history(Desk& desk, const std::string& session);
void open_bookmarks(Desk& desk);
void open_terminals(Desk& desk);

}  // namespace cmdq::cli::tui

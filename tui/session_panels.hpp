#pragma once

#include "app/terminals/terminals.hpp"
#include "core/history/catalog.hpp"
#include "tui/ui.hpp"

// Panels about sessions. `session` is a word that names one: an id or a "#task".
namespace cmdq::tui {

// These two return to the screen when the person leaves the terminal.
void open_terminal(Ui& ui, const app::TerminalSpec& spec, Handler once_started = {});
void attach_to(Ui& ui, TerminalId id);
// To its terminal, or to the pane of a session of the person's own.
void go_to_session(Ui& ui, const app::LiveSession& session);
void write_to_session(Ui& ui, const app::LiveSession& session);
void start_in_background(Ui& ui, const app::TerminalSpec& spec, Wait wait,
                         Handler once_started = {});

// Sets a bookmark, or removes those that the conversation has.
void toggle_bookmark(Ui& ui, const std::string& session, ConversationId conversation);
bool is_bookmarked(Ui& ui, ConversationId conversation);

void pick_session(Ui& ui, const std::string& path,
                  const std::function<void(const history::Listed&)>& on_pick);
void open_history(Ui& ui, const std::string& session);
void open_bookmarks(Ui& ui);
void open_terminals(Ui& ui);

}  // namespace cmdq::tui

#pragma once

#include "app/sessions/live_sessions.hpp"
#include "app/tasks/spec.hpp"

// Interactive sessions that cmdq looks after. `which` is a terminal's id, such as t3, or its name,
// project, session or "#task".
namespace cmdq::app {

// What a person has asked to open, as it was typed.
struct TerminalSpec {
  std::optional<std::string> session;  // One that exists. Otherwise `target` says where one begins.
  TargetSpec target;
  std::optional<std::string> prompt;
  std::optional<std::string> name;
  std::optional<std::string> model;
  std::optional<std::string> permission_mode;
  bool in_worktree = false;
  std::vector<std::string> neighbours;  // The other projects of its workspace.
};

// opening.cpp. False if the word can only be a prompt. A project's name or a title may well be one.
bool names_a_session(Context& context, const std::string& word);
// Claims the session, takes it from a run if the person agrees, and starts the client. If the
// session has a terminal already, that is the one returned.
Terminal open_terminal(Context& context, const TerminalSpec& spec);
// Empty stays empty.
std::string checked_terminal_name(const std::string& typed);

// terminals.cpp. Waits until one that has just been opened has started, or is stuck.
LiveSession await_start(Context& context, const Terminal& opened);
Message describe_background(const LiveSession& started);
// These two take over the process's terminal until the person leaves. The first returns a sentence
// on how things stand then.
Message attach_terminal(Context& context, const Terminal& terminal);
void jump_to_session(Context& context, const std::string& session);

// It first clears away those that have ended, which a broker that is down has not noticed.
std::vector<LiveSession> list_terminals(Context& context);
// Only reads, and leaves those out.
std::vector<Terminal> surviving_terminals(Context& context);
Terminal named_terminal(Context& context, const std::string& which);
LiveSession rename_terminal(Context& context, const std::string& which, const std::string& name);
// With no `which`, these take all. They return the terminals as they were.
std::vector<LiveSession> kill_terminals(Context& context, const std::optional<std::string>& which);
std::vector<LiveSession> cancel_resuming(Context& context, const std::optional<std::string>& which);
// Into its prompt box, unsent. With no numbers, all of its session's.
void paste_attachments(Context& context, TerminalId id, const std::string& numbers);

// upkeep.cpp. Does what is due for each, for the broker.
void tend_terminals(Context& context);

}  // namespace cmdq::app

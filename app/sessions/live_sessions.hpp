#pragma once

#include "app/sessions/naming.hpp"
#include "core/queue/terminal.hpp"

// Open sessions and terminals, as people see and name them.
namespace cmdq::app {

enum class Activity : std::uint8_t { starting, idle, working, needs_input, limited, waiting_limit };
constexpr std::array<std::string_view, 6> names_of(Activity /*tag*/) {
  return {"starting", "idle", "working", "needs_input", "limited", "waiting_limit"};
}

struct LiveSession {
  engine::Target target;
  std::string title;
  Activity state = Activity::starting;
  Message reason;
  std::optional<Terminal> terminal;  // If cmdq looks after it.

  std::string id() const { return target.conversation.session_id.value_or(""); }
  std::string project() const { return project_name(target.conversation.path); }
  Message describe_state() const;
};

// Those that a message can reach, cmdq's terminals among them.
std::vector<LiveSession> live_sessions(Context& context);
// With those that are closed until a reset.
std::vector<LiveSession> all_terminals(Context& context);
LiveSession describe_terminal(Context& context, const Terminal& terminal);

// By a terminal's id or name, a project, a title, a session's id, a bookmark or a task. Throws
// BadInput, listing the choices, if several fit.
std::optional<LiveSession> match(Context& context, const std::vector<LiveSession>& choices,
                                 const std::string& typed);
// The same, and also if none fits. `what` names the kind, as in "terminal".
LiveSession pick(Context& context, const std::vector<LiveSession>& choices,
                 const std::string& typed, const Message& what);
LiveSession pick_live_session(Context& context, const std::string& typed);

}  // namespace cmdq::app

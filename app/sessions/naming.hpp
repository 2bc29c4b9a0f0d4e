#pragma once

#include "app/context.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/targets.hpp"

// Finding the session that a person has named, and what every operation on one needs.
namespace cmdq::app {

struct NamedSession {
  engine::Target target;
  std::optional<Task> task;  // If it was named by one.
};

// By its id or the start of that, a bookmark or a "#task". Bare digits mean a task if there has
// ever been one with that id.
NamedSession find_named_session(Context& context, const std::string& typed);
bool names_a_task(Context& context, std::string_view word);

// People's own, as the board knows them.
std::vector<engine::Session> open_sessions(const Context& context);
// "claude (process 4242)", if some process has its session open.
std::optional<std::string> holder_of(Context& context, const Conversation& conversation);

// With a row in the store. Call it inside a write transaction.
Conversation stored_conversation(store::Store& store, const engine::Target& target);

// These throw BadInput if it has not begun, or its directory is gone.
const std::string& session_id_of(const engine::Target& target);
void check_resumable(const engine::Target& target);
// Throws a Refusal, saying what is left to read, if the client has deleted it.
os::Path transcript_of(store::Store& store, const engine::Target& target);

// As much of an id as is likely to name one session.
std::string short_id(Agent agent, const std::string& session_id);
std::string project_name(const std::string& path);

// What opens it in the caller's shell.
std::string resume_command_for(Context& context, const Conversation& conversation);
struct ResumeCommand {
  std::string session_id;
  std::string command;
};
// The same, after checking that it would work.
ResumeCommand resume_command_of(Context& context, const std::string& typed);

}  // namespace cmdq::app

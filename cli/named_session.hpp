#pragma once

#include "cli/context.hpp"
#include "core/live/targets.hpp"

namespace cmdq::cli {

constexpr const char* session_help = "Its id or the start of that, a bookmark, or a '#task'";

struct NamedSession {
  live::Target target;
  std::optional<Task> task;  // If it was named by one.
};

// Bare digits mean a task if there has ever been one with that id. Throws std::invalid_argument.
NamedSession find_named_session(store::Store& store, const std::string& typed);
// With a row in the store. Call it inside a write transaction.
Conversation stored_conversation(store::Store& store, const live::Target& target);

// These throw std::invalid_argument if it has not begun, or its directory is gone.
const std::string& session_id_of(const live::Target& target);
void check_resumable(const live::Target& target);
// Throws std::runtime_error, saying what is left to read, if the client has deleted it.
os::Path transcript_of(store::Store& store, const live::Target& target);

// As much of an id as is likely to name one session.
std::string short_id(Agent agent, const std::string& session_id);

// What opens it in a shell.
std::string resume_command_for(const live::Target& target);
// "#12", or the digits of an id that some task has had.
bool names_a_task(store::Store& store, std::string_view word);

}  // namespace cmdq::cli

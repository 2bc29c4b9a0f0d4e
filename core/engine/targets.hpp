#pragma once

#include "core/os/process.hpp"
#include "core/queue/task.hpp"

namespace cmdq::store {
class Store;
}

namespace cmdq::engine {

struct Home {
  Agent agent = Agent::claude;
  std::string directory;  // Empty for the client's default.

  bool operator==(const Home&) const = default;
};

// Where a task is to run. Its account may have no name yet, nor its conversation a row.
struct Target {
  Home home;
  Conversation conversation;
};

// Those that the environment selects, and then every account's.
std::vector<Home> known_homes(store::Store& store, const os::Environment& environment);

// A session that a person named by a bookmark, its id or the start of that. It is looked for in
// each home, and an id that several have counts as the first one's. A bookmark's may not have begun
// yet. Throws std::invalid_argument if it is unknown or ambiguous.
Target find_session(store::Store& store, const std::vector<Home>& homes, const std::string& typed);

Target target_of(store::Store& store, const Conversation& conversation);
// For a session whose whole id is known. It need not have a transcript yet.
Target target_of(store::Store& store, const Home& home, const std::string& session_id,
                 const std::string& path);
// Unset if the session has not begun, or its client has deleted the file.
std::optional<os::Path> find_transcript(const Target& target);

// Gives the account a name if it has none. Call it inside a write transaction.
Conversation conversation_for(store::Store& store, const Target& target);

}  // namespace cmdq::engine

#pragma once

#include "core/agents/adapter.hpp"

// Finding the sessions that the client has saved.
namespace cmdq::agents::claude {

std::map<std::string, os::Path> find_transcripts(const os::Path& directory,
                                                 const std::string& prefix);
std::vector<SavedSession> find_sessions(const os::Path& directory, const std::string& prefix);

// The client takes no lock: a second process on a session silently branches its history.
std::map<std::string, Holder> open_sessions(const os::Path& directory);

}  // namespace cmdq::agents::claude

#pragma once

#include "core/agents/adapter.hpp"

// Finding the sessions that the client has saved.
namespace cmdq::agents::claude {

std::map<std::string, os::Path> find_transcripts(const os::Path& directory,
                                                 const std::string& prefix);
std::vector<SavedSession> find_sessions(const os::Path& directory, const std::string& prefix);

}  // namespace cmdq::agents::claude

#pragma once

#include "core/agents/adapter.hpp"

namespace cmdq::agents::claude {

// The sessions whose ids begin with `prefix`.
std::vector<SavedSession> find_sessions(const os::Path& directory, const std::string& prefix);

}  // namespace cmdq::agents::claude

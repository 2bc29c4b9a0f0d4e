#pragma once

#include "core/agents/adapter.hpp"

// Codex's sessions, which it calls threads. Each is a rollout file of JSON lines, which Codex may
// have compressed if it is old.
namespace cmdq::agents::codex {

// The rollout files, by thread id, of the threads whose ids begin with `prefix`.
std::map<std::string, os::Path> find_rollouts(const os::Path& directory, const std::string& prefix);

std::vector<SavedSession> find_threads(const os::Path& directory, const std::string& prefix);
std::map<std::string, Holder> open_threads(const os::Path& directory);

}  // namespace cmdq::agents::codex

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/queue/names.hpp"

namespace cmdq {

enum class Agent : std::uint8_t { claude, codex };

// Each is also the name of its client's program.
constexpr std::array<std::string_view, 2> names_of(Agent /*tag*/) {
  return {"claude", "codex"};
}

inline constexpr std::array<Agent, 2> all_agents{Agent::claude, Agent::codex};

constexpr std::string_view title_of(Agent agent) {
  return agent == Agent::claude ? "Claude Code" : "Codex";
}

}  // namespace cmdq

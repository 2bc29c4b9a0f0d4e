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

// What an agent has and can do. Code asks for the trait that it depends on, and not which agent it
// is. How to talk to its client is in core/agents/adapter.hpp.
struct Traits {
  std::string_view title;
  const char* home_variable;               // It names the client's directory, and so the account.
  const char* program_variable = nullptr;  // It may name the client, in place of the setting.
  const char* mode_setting;                // The setting that says what its runs may do.
  const char* read_only_mode;
  std::array<std::string_view, 3> usual_models;  // To offer as choices. Some may be empty.
  std::size_t short_id_length;                   // Enough of a session's id to tell it from others.
  Agent alternative;                             // Where a task can go when a limit holds it.
  bool has_permission_rules = false;             // Otherwise only its sandbox limits a run.
  bool has_terminals = false;
  bool has_skills = false;
  bool has_hooks = false;  // Its interactive sessions tell cmdq their state and their usage.
  bool refuses_unchecked_root = false;
};

inline constexpr std::array<Traits, all_agents.size()> all_traits{
    Traits{.title = "Claude Code",
           .home_variable = "CLAUDE_CONFIG_DIR",
           .mode_setting = "run.permission_mode",
           .read_only_mode = "dontAsk",
           .usual_models = {"opus", "sonnet", "haiku"},
           .short_id_length = 8,
           .alternative = Agent::codex,
           .has_permission_rules = true,
           .has_terminals = true,
           .has_skills = true,
           .has_hooks = true,
           .refuses_unchecked_root = true},
    // Its ids begin with the time, and the first 8 characters stay the same for a minute.
    Traits{.title = "Codex",
           .home_variable = "CODEX_HOME",
           .program_variable = "CQ_CODEX_BIN",
           .mode_setting = "run.codex_sandbox",
           .read_only_mode = "read-only",
           .usual_models = {},
           .short_id_length = 13,
           .alternative = Agent::claude}};

constexpr const Traits& traits_of(Agent agent) {
  return all_traits.at(static_cast<std::size_t>(agent));
}

constexpr std::string_view title_of(Agent agent) {
  return traits_of(agent).title;
}

}  // namespace cmdq

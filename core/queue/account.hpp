#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/queue/agent.hpp"
#include "core/queue/names.hpp"
#include "core/queue/usage.hpp"

namespace cmdq {

enum class CheckResult : std::uint8_t {
  none,
  answered,
  unavailable,  // The client cannot ask with this kind of login, such as a token.
  failed,
};
constexpr std::array<std::string_view, 4> names_of(CheckResult /*tag*/) {
  return {"none", "answered", "unavailable", "failed"};
}

// The client's request for usage figures, which costs no tokens.
struct UsageCheck {
  bool wanted = false;
  CheckResult result = CheckResult::none;
  std::optional<WallTime> finished_at;
  std::string plan;
  std::optional<std::string> login;  // What the client would use: empty for none, unset if unknown.
  std::string error;
  std::string figures;  // Of the last answer that had any, to tell a cached answer from a new one.

  // A token login will not answer the next time either.
  bool is_futile() const { return result == CheckResult::unavailable && login != ""; }
  bool operator==(const UsageCheck&) const = default;
};

constexpr Seconds futile_check_step{3600};

// One login of a client, with its own quota.
struct Account {
  std::string name;
  Agent agent = Agent::claude;
  std::string home;                          // The client's directory; empty for its default.
  std::optional<std::string> default_model;  // What the last run that named no model got.
  int unexplained_failures = 0;              // In a row, each within seconds of the start.
  Usage usage;
  UsageCheck check;

  bool operator==(const Account&) const = default;
};

}  // namespace cmdq

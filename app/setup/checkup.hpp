#pragma once

#include "app/context.hpp"

namespace cmdq::app {

enum class Health : std::uint8_t { ok, warning, problem };
constexpr std::array<std::string_view, 3> names_of(Health /*tag*/) {
  return {"ok", "warning", "problem"};
}

struct Finding {
  std::string name;
  Health health = Health::ok;
  std::string detail;
  std::string fix;          // Empty only when all is well.
  bool is_quoting = false;  // The detail has words from a file or a client, so no report takes it.
};

Finding ok(std::string detail);
Finding warning(std::string detail, std::string fix);
Finding problem(std::string detail, std::string fix);
Finding quoting(Finding finding);

struct Check {
  const char* name;
  std::function<Finding(Context&)> run;
};

// In checkup_clients.cpp.
std::vector<Check> checks_of(Agent agent);

// What `cmdq doctor` checks. A check that throws is a finding too, and the rest go on.
std::vector<Finding> run_checkup(Context& context, bool send_test_notification);

}  // namespace cmdq::app

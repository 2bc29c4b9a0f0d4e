// Prints the table in docs/budgets.md.

#include <array>
#include <cstdio>

#include "tests/simulation/world.hpp"

int main() {
  using cmdq::simulation::Backlog;
  using cmdq::simulation::Policy;
  constexpr int weeks = 52;
  constexpr std::array backlogs{std::pair(Backlog::nightly, "Nightly"),
                                std::pair(Backlog::endless, "Endless")};
  constexpr std::array policies{std::pair(Policy::whenever_possible, "Whenever possible"),
                                std::pair(Policy::fixed_cap, "Fixed 75% cap"),
                                std::pair(Policy::budgets, "Budgets"),
                                std::pair(Policy::half_in_reserve, "Budgets, 50% reserve")};
  std::puts(
      "| Backlog | Policy | Locked out, minutes | Tasks finished | Quota lapsed | Worst overshoot "
      "| Used of what was allowed |\n|---|---|---|---|---|---|---|");
  for (const auto& [backlog, backlog_name] : backlogs) {
    for (const auto& [policy, policy_name] : policies) {
      const auto score = play(policy, backlog, weeks, 1);
      std::printf("| %s | %s | %.0f | %.1f | %.1f%% | %.2f | %.1f%% |\n", backlog_name, policy_name,
                  std::chrono::duration<double, std::ratio<60>>(score.locked_out).count() / weeks,
                  1.0 * score.tasks_finished / weeks, score.lapsed / weeks, score.worst_overshoot,
                  100 * score.share_of_allowed());
    }
  }
}

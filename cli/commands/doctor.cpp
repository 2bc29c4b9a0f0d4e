#include <algorithm>

#include "cli/checkup.hpp"
#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"

namespace cmdq::cli {

int doctor_command(Context& context, Arguments& arguments) {
  bool notify_test = false;
  arguments.flag("--notify-test", notify_test, "Send a test notification");
  arguments.parse();

  const std::vector<Finding> findings = run_checkup(context, notify_test);
  if (context.json) {
    json::print_checkup(findings, context.paths());
  } else {
    constexpr std::array marks{"✓ ", "! ", "✗ "};
    constexpr std::array styles{Style::plain, Style::yellow, Style::red};
    constexpr std::size_t indent = 15;
    for (const Finding& finding : findings) {
      const auto level = static_cast<std::size_t>(finding.health);
      print(marks.at(level) + finding.name + std::string(indent - finding.name.size(), ' ') +
                finding.detail,
            styles.at(level));
      if (!finding.fix.empty()) {
        print(std::string(indent + 2, ' ') + finding.fix);
      }
    }
    print("\nLogs are in " + short_path(context.paths().state_dir) + ".", Style::dim);
  }
  return std::ranges::count(findings, Health::problem, &Finding::health) == 0 ? exit_ok
                                                                              : exit_failed;
}

}  // namespace cmdq::cli

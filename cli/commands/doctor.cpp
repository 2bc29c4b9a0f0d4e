#include "cli/invocation.hpp"

namespace cmdq::cli {

int doctor_command(Invocation& in) {
  bool notify_test = false;
  in.flag("--notify-test", notify_test, "Send a test notification");
  in.parse();
  const std::vector<app::Finding> findings = in.call(app::run_checkup, notify_test);
  const os::Paths& paths = in.context().paths();
  in.show(api::JsonWriter::of_checkup(findings, paths), [&] {
    constexpr std::array marks{"✓ ", "! ", "✗ "};
    constexpr std::array styles{Style::plain, Style::yellow, Style::red};
    constexpr std::size_t indent = 15;
    for (const app::Finding& finding : findings) {
      const auto level = static_cast<std::size_t>(finding.health);
      in.out.advise(marks.at(level) + finding.name +
                        std::string(indent - finding.name.size(), ' ') + finding.detail,
                    styles.at(level));
      if (!finding.fix.empty()) {
        in.out.advise(std::string(indent + 2, ' ') + finding.fix);
      }
    }
    in.out.line("\nLogs are in " + os::short_path(paths.state_dir) + ".", Style::dim);
  });
  return std::ranges::count(findings, app::Health::problem, &app::Finding::health) == 0
             ? exit_ok
             : exit_failed;
}

}  // namespace cmdq::cli

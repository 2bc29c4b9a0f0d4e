#include "cli/asking.hpp"

namespace cmdq::cli {

int setup_command(Invocation& in) {
  bool with_segment = false;
  bool without_segment = false;
  in.flag("--segment", with_segment, "Add cmdq's segment to your own status line");
  in.flag("--no-segment", without_segment, "Take that segment away again");
  in.parse();
  const app::SetupChanges made =
      in.call(app::connect_claude,
              with_segment || without_segment ? std::optional(!without_segment) : std::nullopt);
  const app::Caller& caller = in.context().caller;
  in.show(made, [&] {
    in.out.line(made.changes.empty()
                    ? "Claude Code is connected already; nothing was changed."
                    : (caller.consents.empty() ? in.out.english(made.plan) : "") +
                          "Connected. Restart your open Claude sessions to load the plugin.");
  });
  if (caller.takes_questions() && !in.call(app::is_leeway_chosen)) {
    ask_for_leeway(in);
  }
  return exit_ok;
}

}  // namespace cmdq::cli

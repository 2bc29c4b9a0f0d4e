#include "cli/invocation.hpp"

namespace cmdq::cli {

int uninstall_command(Invocation& in) {
  bool all = false;
  in.flag("--all", all, "Also stop cmdq and remove its programs");
  in.parse();
  if (all) {
    const app::SetupChanges made = in.call(app::remove_cmdq);
    return in.show(made, [&] { in.out.advise(made.changes.back().english()); });
  }
  const app::SetupChanges made = in.call(app::disconnect_claude);
  return in.show(made, [&] {
    in.out.advise(made.changes.empty()
                      ? "Claude Code is not connected to cmdq; nothing was changed."
                      : (in.context().caller.consents.empty() ? made.plan.english() : "") +
                            "Disconnected; restart your open Claude sessions. Your tasks are kept, "
                            "and still run.\n`cmdq stop` ends that, and `cmdq service remove` "
                            "keeps the broker from starting at login.");
  });
}

}  // namespace cmdq::cli

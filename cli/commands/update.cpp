#include <csignal>

#include "cli/invocation.hpp"

namespace cmdq::cli {
namespace {

std::string describe_update(const app::Update& update) {
  const std::string installed = "cmdq " + std::string(app::own_version());
  switch (update.status) {
    case app::UpdateStatus::packaged:
      return update.advice().english();
    case app::UpdateStatus::available:
      return update.news().english() + " `cmdq update` installs it.";
    case app::UpdateStatus::updated:
      return "Installed cmdq " + update.newest.value_or("") +
             ". `cmdq setup` brings the plugin up to date.";
    case app::UpdateStatus::current:
      break;
  }
  return installed + " is current" +
         (update.newest ? "."
                        : ": " + update.installation.source.value_or("") +
                              " has no release, tagged like v1.2.3.");
}

app::Update install_here(app::Context& context, const app::Update& update, int progress) {
  context.caller.require_consent(update.warning());
  // Only after that question: from here on Ctrl-C ends just the installer, so that its checkout is
  // still removed.
  const os::Fd interrupts = os::signal_pipe({SIGINT});
  return app::install_update(context, update, {STDIN_FILENO, progress, progress});
}

}  // namespace

int update_command(Invocation& in) {
  bool only_check = false;
  in.flag("--check", only_check, "Only say whether there is one");
  in.parse();
  app::Update update = in.call(app::look_for_update);
  if (update.status == app::UpdateStatus::available && !only_check) {
    update = in.call(install_here, update, in.json ? STDERR_FILENO : STDOUT_FILENO);
  }
  return in.show(update, [&] { in.out.advise(describe_update(update)); });
}

}  // namespace cmdq::cli

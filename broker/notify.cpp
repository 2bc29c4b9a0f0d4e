#include "broker/notify.hpp"

#include <algorithm>

#include "broker/log.hpp"
#include "core/notify/notifiers.hpp"
#include "core/os/paths.hpp"

namespace cmdq::broker {

void send_notification(const Event& event, const config::Settings& settings, WallTime now) {
  // What happened while no broker ran is in `cmdq notifications`, and too old for a pop-up.
  constexpr std::chrono::minutes stale_after{10};
  // `cmdq` drops the variable unless it was started as `cq`.
  if (os::env("CQ_NOTIFY") == "0" ||
      std::ranges::count(settings.notify_events, name_of(event.kind)) == 0 ||
      event.at + stale_after < now) {
    return;
  }
  try {
    for (const notify::Notifier& notifier : notify::notifiers_for(event, settings)) {
      const os::Fd input = os::file_holding(notifier.input);
      os::Command command = notifier.command;
      command.fds = {input.get(), STDERR_FILENO, STDERR_FILENO};
      os::spawn(command);
    }
  } catch (const std::exception& error) {
    log(std::string("a notification was not sent: ") + error.what());
  }
}

}  // namespace cmdq::broker

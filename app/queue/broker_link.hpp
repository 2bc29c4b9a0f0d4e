#pragma once

#include "app/context.hpp"
#include "core/os/service.hpp"

namespace cmdq::app {

std::optional<pid_t> broker_pid(const os::Paths& paths);

// The service that runs this queue's broker, less the variables that its installation adds.
os::Service broker_service(const os::Paths& paths);

// Why a broker is started. Only a person who asks for that means their shell to be the account's.
enum class Occasion : std::uint8_t { in_passing, start, restart };

// A connection to the broker, which reconciles when that is closed. If there is no broker, one is
// started: by the service manager if the service is installed, so that it has the service's
// environment file.
os::Fd reach_broker(const Context& context, Occasion occasion = Occasion::in_passing);

// A connection that becomes readable at each change. It is returned once the broker, or the upgrade
// that it hands over to, has acted on all that the store held at the call. It is not open if the
// broker left instead.
os::Fd watch_broker(const Context& context, Occasion occasion = Occasion::in_passing);

// False if no broker has made a pass within that time. It starts none.
bool await_pass(const os::Paths& paths, Millis at_most);
// Whether the broker goes on as it is, and neither leaves nor hands over to an upgrade.
bool does_broker_stay(const Context& context);

// Ends the broker but not its runs, and waits until it has gone.
void dismiss_broker(const os::Paths& paths);

}  // namespace cmdq::app

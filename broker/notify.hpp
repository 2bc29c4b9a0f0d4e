#pragma once

#include "core/config/settings.hpp"
#include "core/queue/event.hpp"

namespace cmdq::broker {

// Hands the event to the notifiers that the settings ask for, each under a keeper that ends it if
// it hangs. It waits for none of them, and only logs a failure.
void send_notification(const Event& event, const config::Settings& settings, WallTime now);

}  // namespace cmdq::broker

#pragma once

#include "app/context.hpp"

namespace cmdq::app {

// cmdq's end of the hook events that need the store or git. Each returns what the hook is to print,
// which is nothing whenever the client should decide by itself.

// `was_mid_turn` is the session's state before this event.
std::string handle_session_event(Context& context, const std::string& payload, Seconds deadline,
                                 bool was_mid_turn);

// A queued run's PermissionRequest.
std::string handle_run_permission(Context& context, const std::string& payload);

}  // namespace cmdq::app

#pragma once

#include "cli/context.hpp"
#include "cli/live/plugin_messages.hpp"

// cmdq's end of /q. The plugin reports each thing that happens in its session, and does as the
// reply says.
namespace cmdq::cli::plugin {

// Applies the news to the session's outbox and terminal, in one transaction.
Reply answer(Context& context, Report report, pid_t client);

// Prints a byte at once and whenever an outbox has been changed from outside, until nobody reads.
void relay_bell(const os::Paths& paths);

}  // namespace cmdq::cli::plugin

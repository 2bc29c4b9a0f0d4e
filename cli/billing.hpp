#pragma once

#include <string>

#include "cli/context.hpp"
#include "core/agents/adapter.hpp"

namespace cmdq::cli {

// On a terminal, asks whether runs may be billed by the token if the task would otherwise wait for
// that. It asks once, and starts the client only at an account's first such call. A script is never
// asked, and starts no client. `home` is its account's.
void agree_on_billing(Context& context, const Task& task, const std::string& home);

// For a client that a command is about to ask a question. Throws std::runtime_error if the broker
// would give it no task.
void require_fit_client(Context& context, const agents::Setup& setup);

// Says so if it is plain, without starting a client, that the task will wait for that consent.
void warn_of_withheld_key(Context& context, const Task& task);

}  // namespace cmdq::cli

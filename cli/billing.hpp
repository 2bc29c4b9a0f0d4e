#pragma once

#include <string>

#include "cli/context.hpp"

namespace cmdq::cli {

// On a terminal, asks whether runs may be billed by the token if the task would otherwise wait for
// that. It asks once, and starts the client only at an account's first such call. A script is never
// asked, and starts no client. `home` is its account's.
void agree_on_billing(Context& context, const Task& task, const std::string& home);

// Says so if it is plain, without starting a client, that the task will wait for that consent.
void warn_of_withheld_key(Context& context, const Task& task);

}  // namespace cmdq::cli

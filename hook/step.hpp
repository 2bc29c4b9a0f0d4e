#pragma once

#include "statusline/payload.hpp"

namespace cmdq::hook {

// Whether step mode wants the person's yes for this tool call. A command passes only if it plainly
// reads and no more.
bool may_change_a_file(const statusline::Payload& payload);

}  // namespace cmdq::hook

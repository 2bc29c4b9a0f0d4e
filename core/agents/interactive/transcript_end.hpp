#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/os/files.hpp"
#include "core/queue/time.hpp"

namespace cmdq::agents {

struct TurnError {
  bool is_limit = false;
  std::optional<WallTime> resets_at;
};

// What ended a live session's turn that began at `began`. No hook is told of a reset, and the usage
// figures leave out a single model's limit, so this reads the end of the transcript. It waits a
// moment for the client to write that.
TurnError error_of_turn(const os::Path& transcript, WallTime began);

// Whether this notice of the client's says that the person has cancelled its wait for a reset, with
// Esc, with Ctrl-C or in its menu. A wait that ends because the client exits has another notice.
bool declines_wait(std::string_view notice);
// Whether the person has done so for the reset that the session's last limit named.
bool has_declined_wait(const os::Path& transcript);

// No hook is told of shift+tab, but a client that leaves in good order records its permission mode.
// Unset if it has not done so since its last error.
std::optional<std::string> mode_at_exit(const os::Path& transcript);

}  // namespace cmdq::agents

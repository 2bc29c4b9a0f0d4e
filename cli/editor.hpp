#pragma once

#include "cli/context.hpp"

namespace cmdq::cli {

// $VISUAL or $EDITOR is set, or there is a terminal for vi.
bool has_editor();
// Waits until the editor exits, and returns its exit code.
int run_editor(const Context& context, const os::Path& file);

}  // namespace cmdq::cli

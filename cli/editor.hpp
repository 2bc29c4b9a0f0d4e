#pragma once

#include "cli/context.hpp"

namespace cmdq::cli {

// $VISUAL or $EDITOR is set, or there is a terminal for vi.
bool has_editor();
// Waits until the editor exits, and returns its exit code.
int run_editor(const Context& context, const os::Path& file);

// Has the person edit a text, and passes the result to `save`. If anything fails, the file is kept
// and the error names it.
void edit_text(Context& context, const std::string& name, const std::string& text,
               const std::function<void(const std::string&)>& save);

}  // namespace cmdq::cli

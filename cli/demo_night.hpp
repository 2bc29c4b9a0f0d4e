#pragma once

#include "standin/sealed_home.hpp"

namespace cmdq::cli {

// Opens a shell in a small project with a plan, for docs/tutorial/your-first-night.md. Returns its
// exit code.
int open_tutorial_shell(standin::SealedHome& home);

}  // namespace cmdq::cli

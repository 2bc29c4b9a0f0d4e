#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "core/os/paths.hpp"
#include "core/os/process.hpp"

// The build includes this first in every file of app/. An operation learns where it was called from
// its Caller, and speaks only through its result and Context::notice().
#pragma GCC poison env getenv current_environment from_environment current_path expand_home
#pragma GCC poison cin cout cerr
#undef STDIN_FILENO
#undef STDOUT_FILENO
#undef STDERR_FILENO

#pragma once

#include <string>

#include "core/os/paths.hpp"
#include "core/os/process.hpp"

// The values of run.pass_env variables are never written to a file. One small process for each
// queue holds them in its memory instead, so that they outlast a broker's crash, restart or
// upgrade. It answers on a socket in the state directory, and is started only once there is
// something to hold.
namespace cmdq::os {

// Returns a receipt for the values, which says nothing about them. The same values get the same
// receipt.
std::string deposit_secrets(const Paths& paths, const std::string& project,
                            const Environment& values);
// The values of that receipt or, if they have been lost, the newest that the project has of each
// variable. Never another project's.
Environment fetch_secrets(const Paths& paths, const std::string& project,
                          const std::string& receipt);
// Ends the process, if there is one.
void forget_secrets(const Paths& paths);

// What that process runs, with the listening socket as its standard input.
void hold_secrets(const Paths& paths);

}  // namespace cmdq::os

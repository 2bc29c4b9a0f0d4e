#pragma once

#include <optional>
#include <string>

#include "core/os/process.hpp"

// A program that starts at login: a systemd user unit on Linux, a launchd agent on macOS. It is
// restarted after a crash, and its children are left alive when it stops.
namespace cmdq::os {

struct Service {
  std::string name;
  Path program;
  Environment environment;
  Path environment_file;  // NAME=value lines, read by the service manager.
  Path log;
};

// Returns the file that it wrote.
Path install_service(const Service& service);
// Whether it is installed with this very program and log, and so for the same installation and
// queue.
bool is_installed(const Service& service);
// Starts it anew, ending any process that it has. Returns why it could not, as when no service
// manager is running.
std::optional<std::string> start_service(const Service& service);
// False if it was not installed. It is not stopped.
bool remove_service(const Service& service);
// What someone who runs it on a server should know.
const char* service_advice();

}  // namespace cmdq::os

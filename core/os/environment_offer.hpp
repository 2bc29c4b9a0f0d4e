#pragma once

#include "core/os/process.hpp"

// A broker that the service manager starts inherits nothing from the command that asked for it,
// whose shell may have the only copy of a login. So that command offers its variables on a private
// socket while it waits. They reach no file, no command line and no other service.
namespace cmdq::os {

class EnvironmentOffer {
 public:
  // Replaces whatever is at `socket`.
  EnvironmentOffer(Path socket, const Environment& environment);
  EnvironmentOffer(const EnvironmentOffer&) = delete;
  EnvironmentOffer& operator=(const EnvironmentOffer&) = delete;
  ~EnvironmentOffer();

  // Gives the variables to a process that has connected, if one has. It never waits.
  void serve() const;

 private:
  Path socket_;
  Fd listener_;
  std::string entries_;  // Each is NAME=value and a null byte.
};

// Sets those of the offered variables that this process lacks. It does nothing if there is no
// offer.
void take_offered_environment(const Path& socket);

}  // namespace cmdq::os

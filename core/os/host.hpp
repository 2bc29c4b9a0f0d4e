#pragma once

#include <optional>
#include <string>

#include "core/os/paths.hpp"

// A state directory belongs to one machine. The store's journal, the board, the socket and every
// recorded process id work only among processes that share a kernel, so a second machine that has
// the same home directory must stay out. The file `host` says which machine the owner is.
namespace cmdq::os {

struct Host {
  std::string name;
  std::string boot;  // The same in all of a machine's containers, until it is booted again.
};

struct StateDirectory {
  bool is_on_network = false;
  bool has_broker = false;
};

// Whether the directory, which `owner` used last, may still be in use there. If not, the machine
// has only been rebooted or renamed, or the directory has been copied.
bool is_another_machines(const Host& owner, const Host& here, StateDirectory directory);

// Records this machine as the owner. Throws std::runtime_error if another one is, and
// std::system_error if the record cannot be written. The broker must call this before it takes its
// lock.
void claim_for_this_machine(const Paths& paths);

}  // namespace cmdq::os

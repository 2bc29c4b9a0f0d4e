#pragma once

#include <sys/types.h>

#include "core/os/paths.hpp"

namespace cmdq::broker {

// The broker that an upgrade has installed in this one's place. It takes over this very process,
// and so keeps the environment, which may hold the only copy of a login.
class Successor {
 public:
  // Returns if there is none, or it cannot be run yet.
  void take_over_if_installed() const;

 private:
  ino_t file_now() const;

  os::Path program_ = os::sibling_program("cmdq-broker");
  ino_t own_file_ = file_now();
};

}  // namespace cmdq::broker

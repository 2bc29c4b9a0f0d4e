#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

// With update.check on, looks for a release every six hours, and offers each version once. The
// offer waits until the person is at rest, since it would take the keys meant for something else.
class UpdateOffer {
 public:
  void tend(Desk& desk, bool is_at_rest);

 private:
  bool is_looking_ = false;
};

}  // namespace cmdq::cli::tui

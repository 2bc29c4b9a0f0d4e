#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// With update.check on, looks for a release every six hours, and offers each version once. The
// offer waits until the person is at rest, since it would take the keys meant for something else.
class UpdateOffer {
 public:
  void tend(Ui& ui, bool is_at_rest);

 private:
  bool is_looking_ = false;
};

}  // namespace cmdq::tui

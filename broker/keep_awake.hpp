#pragma once

#include <sys/types.h>

#include "core/config/config.hpp"
#include "core/os/fd.hpp"
#include "core/queue/decide.hpp"
#include "core/queue/terminal.hpp"

namespace cmdq::broker {

// While work runs or is about to, and while a reset within six hours is awaited.
bool should_stay_awake(const DecisionInput& input, const Decision& decision,
                       const std::vector<Terminal>& terminals, const config::Config& config,
                       WallTime now);

// Keeps the machine from sleeping, through systemd-inhibit or caffeinate. With neither it does
// nothing. The helper ends with the broker, however that ends.
class KeepAwake {
 public:
  // One try for each time that it becomes wanted. A failure is only logged.
  void set(bool is_wanted);
  bool is_wanted() const { return is_wanted_; }

 private:
  bool is_wanted_ = false;
  pid_t helper_ = 0;
  os::Fd input_;
  os::Fd output_;  // Becomes ready when the helper has gone.
};

}  // namespace cmdq::broker

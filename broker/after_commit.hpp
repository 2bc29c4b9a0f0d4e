#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "broker/log.hpp"

namespace cmdq::broker {

// Nothing outside the store is touched until the reason for it has been stored.
class AfterCommit {
 public:
  void add(std::function<void()> action) { actions_.push_back(std::move(action)); }
  void log(std::string message) {
    add([message = std::move(message)] { broker::log(message); });
  }

  void carry_out() {
    for (const auto& action : std::exchange(actions_, {})) {
      action();
    }
  }

 private:
  std::vector<std::function<void()>> actions_;
};

}  // namespace cmdq::broker

#pragma once

#include "app/context.hpp"
#include "core/queue/ids.hpp"

namespace cmdq::app {

// Sleeps until the queue may have changed, through any crash or restart of the broker.
class Watcher {
 public:
  // Starts the broker unless the user has stopped it.
  explicit Watcher(Context& context);

  // Also wakes when `other_fd` is ready, or after `timeout`.
  void sleep(std::optional<Millis> timeout = std::nullopt, int other_fd = -1);

 private:
  void connect();

  Context& context_;
  os::Fd broker_;
};

// Waits for what the broker does within seconds. Throws a Refusal if it takes a minute, as it does
// when every pass fails.
void await_broker(Context& context, const std::function<bool()>& is_done);

// So that when an operation returns, the agents that it stopped have let go of the project.
void wait_for_stopped_runs(Context& context, const std::vector<TaskId>& tasks);

}  // namespace cmdq::app

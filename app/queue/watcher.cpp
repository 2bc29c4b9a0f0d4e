#include "app/queue/watcher.hpp"

#include "app/queue/broker_link.hpp"
#include "core/language/refusal.hpp"
#include "core/os/socket.hpp"
#include "core/store/store.hpp"

namespace cmdq::app {

Watcher::Watcher(Context& context) : context_(context) {
  connect();
}

void Watcher::connect() {
  // After `stop`, a broker is wanted only to see the last runs out.
  const bool wanted =
      !context_.store().switches().stopped || !context_.store().active_runs().empty();
  if (context_.caller.is_run() ? broker_pid(context_.paths()).has_value() : wanted) {
    broker_ = watch_broker(context_);
  }
}

void Watcher::sleep(std::optional<Millis> timeout, int other_fd) {
  if (!broker_) {
    constexpr Millis between_brokers{100};
    os::wait_for_any({other_fd}, std::min(timeout.value_or(between_brokers), between_brokers));
    connect();
    return;
  }
  os::wait_for_any({broker_.get(), other_fd}, timeout);
  if (!os::receive(broker_.get())) {
    broker_ = os::Fd();
  }
}

void await_broker(Context& context, const std::function<bool()>& is_done) {
  if (is_done()) {
    return;
  }
  const auto deadline = os::awake_time() + Seconds(60);
  for (Watcher watcher(context); !is_done();) {
    const Millis left = deadline - os::awake_time();
    if (left <= Millis::zero()) {
      throw Refusal(message("broker_stuck",
                            "that is saved, but the broker has not carried it out within a minute. "
                            "`cmdq logs broker` says why."));
    }
    watcher.sleep(left);
  }
}

void wait_for_stopped_runs(Context& context, const std::vector<TaskId>& tasks) {
  const auto has_run = [&] {
    return std::ranges::any_of(context.store().active_runs(), [&](const Run& run) {
      return run.stop_reason && std::ranges::count(tasks, run.task) > 0;
    });
  };
  await_broker(context, [&] { return !has_run(); });
}

}  // namespace cmdq::app

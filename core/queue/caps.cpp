#include "core/queue/caps.hpp"

namespace cmdq {
namespace {

Caps caps_in_force(const Task& task, const Caps& usual) {
  const Caps& own = task.options.caps;
  return {own.time ? own.time : usual.time, own.quota ? own.quota : usual.quota};
}

}  // namespace

Allowance allowance_of(const Task& task, const Caps& usual, const Consumption& total) {
  const Caps caps = caps_in_force(task, usual);
  Allowance left;
  if (const Seconds time(caps.time.value_or(0)); time > Seconds::zero()) {
    left.time = time - Millis(total.millis - task.used_before.millis);
  }
  if (const int quota = caps.quota.value_or(0); quota > 0) {
    left.quota = quota - (total.quota - task.used_before.quota);
  }
  return left;
}

void enforce_caps(Task& task, const Caps& usual, const Consumption& total, bool was_stopped,
                  WallTime now) {
  const Allowance left = allowance_of(task, usual, total);
  const bool is_out_of_quota = left.quota && *left.quota <= 0;
  const bool is_out_of_time = left.time && (*left.time <= Millis::zero() || was_stopped);
  if (!is_waiting(task.status) || !asks_a_model(next_stage(task)) ||
      (!is_out_of_quota && !is_out_of_time)) {
    return;
  }
  const Caps caps = caps_in_force(task, usual);
  const std::int64_t seconds = caps.time.value_or(0);
  conclude(task, Status::needs_input,
           is_out_of_quota ? message("quota_cap", "it has used its {}% of a 5-hour window",
                                     caps.quota.value_or(0))
                           : message("time_cap", "it has used its {} of time",
                                     seconds % 60 == 0 ? std::to_string(seconds / 60) + 'm'
                                                       : std::to_string(seconds) + 's'),
           now);
  task.used_before = total;
}

}  // namespace cmdq

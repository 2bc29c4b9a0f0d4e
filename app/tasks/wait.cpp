#include "app/landing/landing.hpp"
#include "app/queue/watcher.hpp"
#include "app/tasks/tasks.hpp"
#include "core/os/platform.hpp"
#include "core/store/store.hpp"

namespace cmdq::app {

Waited wait_for_tasks(Context& context, std::vector<TaskId> ids, std::optional<Millis> timeout) {
  const Millis began = os::awake_time();
  std::set<TaskId> seen;
  std::erase_if(ids, [&](TaskId id) { return !seen.insert(context.store().task(id).id).second; });
  if (ids.empty()) {
    ids = context.store().open_task_ids();
  }
  Waited waited{.asked_for = ids.size()};
  Watcher watcher(context);
  // From the back, where in a long queue the first task asked is still waiting.
  while (waited.is_in_time && std::ranges::any_of(ids.rbegin(), ids.rend(), [&](TaskId id) {
           return advances_alone(context, id);
         })) {
    const auto left = timeout ? std::optional(began + *timeout - os::awake_time()) : std::nullopt;
    waited.is_in_time = !left || *left > Millis::zero();
    if (waited.is_in_time) {
      watcher.sleep(left);
    }
  }
  notice_landings(context);
  waited.views = views_of(context, ids);
  for (const TaskId id : waited.views.size() < ids.size() ? ids : std::vector<TaskId>()) {
    if (!context.store().status_of(id)) {
      context.notice(message("task_was_deleted", "{} was deleted.", label(id)));
    }
  }
  return waited;
}

bool advances_alone(Context& context, TaskId id) {
  const auto snapshot = context.store().read();
  const auto status = context.store().status_of(id);
  if (!status || !is_waiting(*status)) {
    return status == Status::running;
  }
  return explain(context, {context.store().task(id)}).front().advances_alone;
}

}  // namespace cmdq::app

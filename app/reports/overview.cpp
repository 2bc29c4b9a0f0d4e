#include "app/queue/broker_link.hpp"
#include "app/reports/budget.hpp"
#include "app/reports/reports.hpp"
#include "core/engine/decision_input.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/stale_cards.hpp"

namespace cmdq::app {

std::size_t Overview::open_tasks() const {
  std::size_t open = 0;
  for (const auto& [status, count] : counts) {
    open += is_waiting(status) || status == Status::running ? count : 0;
  }
  return open;
}

Overview overview(Context& context) {
  store::Store& store = context.store();
  const auto snapshot = store.read();
  Overview result{.broker = broker_pid(context.paths()),
                  .switches = store.switches(),
                  .counts = store.counts(),
                  .accounts = store.accounts(),
                  .holds = store.holds(),
                  .unread = store.unread_events(),
                  .cards = store.count_open_cards() -
                           engine::stale_cards(store, context.paths(), now()).size()};
  for (BlockedTask& task : store.blocked_tasks()) {
    if (!task.is_fallback &&
        std::ranges::count(result.blocked, task.blocker, &BlockedTask::blocker) == 0) {
      result.blocked.push_back(std::move(task));
    }
  }
  const Budget budget = engine::budget_at(context.settings(), now(), result.switches);
  result.has_budget = budget.is_set();
  for (const auto& [account, standing] :
       engine::standings(store, {context.settings(), engine::read_board(context.paths()), now()})) {
    result.has_budget = result.has_budget || standing.person.habits.is_known();
    result.ceilings[account] = ceilings_at(now(), budget, standing.usage, standing.person);
  }
  result.budget = describe_budget(context);
  if (result.switches.away_until <= now()) {
    result.switches.away_until.reset();
  }
  // Past its reset a hold only has the next task go first, which is no news to the user.
  std::erase_if(result.holds, [](const Hold& hold) {
    return hold.obstacle.until && std::max(*hold.obstacle.until, hold.next_try) <= now();
  });
  for (Account& account : result.accounts) {
    for (auto* window : {&account.usage.five_hour, &account.usage.seven_day}) {
      if (*window && !(*window)->is_current(now())) {
        // It has reset, and nothing is known to have been used since.
        *window = UsageWindow{.seen_at = (*window)->seen_at};
      }
    }
  }
  return result;
}

std::vector<SpendingRow> spending_since(Context& context, Grouping by, WallTime since) {
  std::vector<SpendingRow> rows;
  for (const Spending& each : context.store().spending(by, since)) {
    const auto task = each.task ? context.store().find_task(*each.task) : std::nullopt;
    rows.push_back({each, task ? std::optional(task->prompt) : std::nullopt});
  }
  return rows;
}

std::vector<Event> list_notifications(Context& context) {
  return context.store().events();
}

std::vector<Event> read_notifications(Context& context, bool all) {
  constexpr std::size_t listed_at_least = 20;
  auto transaction = context.store().write();
  std::vector<Event> events = context.store().events();
  const std::size_t listed =
      all ? events.size() : std::max(context.store().unread_events(), listed_at_least);
  events.erase(events.begin(),
               events.end() - static_cast<std::ptrdiff_t>(std::min(listed, events.size())));
  if (!context.caller.is_run()) {
    context.store().mark_events_read();
  }
  transaction.commit();
  return events;
}

}  // namespace cmdq::app

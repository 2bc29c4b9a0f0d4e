#include "cli/overview.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/broker_link.hpp"
#include "cli/client.hpp"
#include "cli/terminal.hpp"
#include "core/live/cards.hpp"
#include "core/live/exchange.hpp"
#include "core/live/policy.hpp"
#include "core/live/sessions.hpp"
#include "core/live/situation.hpp"
#include "core/os/socket.hpp"

namespace cmdq::cli {

namespace {

enum class NewAccount : std::uint8_t { only_as_the_first, always };

void update_usage(Context& context, NewAccount callers_account,
                  const std::function<bool(const Account&)>& needs_check) {
  const auto sessions = live::read_board(context.paths());
  store::Store& store = context.store();
  auto transaction = store.write();
  const std::int64_t revision = store.revision();
  const Agent agent = context.default_agent();
  // One who uses only the other agent should not be told that this one is missing.
  if (store.accounts().empty() ||
      (callers_account == NewAccount::always && client_setup(context, agent))) {
    store.account_for_home(agent, client_home(agent));
  }
  live::take_in_usage(store, sessions, context.config().global, now());
  for (Account& account : store.accounts()) {
    // The client would create a directory that the user has deleted.
    const bool is_in_use = account.home.empty() || account.home == client_home(account.agent) ||
                           std::filesystem::exists(account.home);
    if (is_in_use && !account.check.wanted && needs_check(account)) {
      account.check.wanted = true;
      store.save(account);
    }
  }
  const bool changed = store.revision() != revision;
  transaction.commit();
  if (changed) {
    os::ring(context.paths().socket());
  }
}

}  // namespace

void bring_usage_up_to_date(Context& context) {
  const Seconds max_age(context.config().global.usage_check_secs);
  const bool may_check = broker_pid(context.paths()) && !inside_a_run();
  context.store();  // A damaged store is an error, unlike the failure below.
  try {
    update_usage(context, NewAccount::only_as_the_first, [&](const Account& account) {
      const auto latest = std::max(last_seen(account.usage), account.check.finished_at);
      return may_check &&
             (!latest || std::chrono::abs(now() - *latest) >=
                             (account.check.is_futile() ? futile_check_step : max_age));
    });
  } catch (const std::runtime_error& error) {
    note(std::string("the figures may be out of date: ") + error.what());
  }
}

void check_usage_now(Context& context) {
  refuse_inside_a_run();
  context.require_config();
  update_usage(context, NewAccount::always, [](const Account& /*account*/) { return true; });
  const auto checking = [&] {
    return std::ranges::any_of(context.store().accounts(),
                               [](const Account& account) { return account.check.wanted; });
  };
  // After `stop`, the broker that this starts runs no task, and leaves again.
  os::Fd broker;
  while (checking()) {
    if (!broker) {
      broker = watch_broker(context.paths());
    } else if (os::wait_for_any({broker.get()}, Seconds(60)).empty()) {
      throw Refusal(
          message("usage_check_unfinished",
                  "the broker did not finish the check. `cmdq logs broker` may say why."));
    } else if (!os::receive(broker.get())) {
      broker = os::Fd();
    }
  }
}

Overview overview(Context& context) {
  store::Store& store = context.store();
  const auto snapshot = store.read();
  Overview result{
      .broker = broker_pid(context.paths()),
      .switches = store.switches(),
      .counts = store.counts(),
      .accounts = store.accounts(),
      .holds = store.holds(),
      .unread = store.unread_events(),
      .cards = store.count_open_cards() - live::stale_cards(store, context.paths(), now()).size(),
      .own_agent = context.default_agent()};
  for (store::BlockedTask& task : store.blocked_tasks()) {
    if (!task.is_fallback &&
        std::ranges::count(result.blocked, task.blocker, &store::BlockedTask::blocker) == 0) {
      result.blocked.push_back(std::move(task));
    }
  }
  if (const Budget budget = live::budget_at(context.config().global, now()); budget.is_set()) {
    result.has_budget = true;
    for (const auto& [account, standing] : live::standings(
             store, {context.config().global, live::read_board(context.paths()), now()})) {
      result.ceilings[account] = ceilings_at(now(), budget, standing.usage, standing.prompted_at);
    }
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

}  // namespace cmdq::cli

#include "app/accounts/accounts.hpp"
#include "app/queue/broker_link.hpp"
#include "core/engine/board_sync.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/language/refusal.hpp"
#include "core/os/socket.hpp"

namespace cmdq::app {
namespace {

enum class NewAccount : std::uint8_t { only_as_the_first, always };

void ask_for_checks(Context& context, NewAccount callers_account,
                    const std::function<bool(const Account&)>& needs_check) {
  const auto sessions = engine::read_board(context.paths());
  store::Store& store = context.store();
  auto transaction = store.write();
  const std::int64_t before = store.revision();
  const Agent agent = context.caller.default_agent;
  // One who uses only the other agent should not be told that this one is missing.
  if (store.accounts().empty() ||
      (callers_account == NewAccount::always && callers_client(context, agent))) {
    store.account_for_home(agent, context.caller.client_home(agent));
  }
  engine::take_in_usage(store, sessions, context.settings(), now());
  for (Account& account : store.accounts()) {
    // The client would create a directory that the user has deleted.
    const bool is_in_use = account.home.empty() ||
                           account.home == context.caller.client_home(account.agent) ||
                           std::filesystem::exists(account.home);
    if (is_in_use && !account.check.wanted && needs_check(account)) {
      account.check.wanted = true;
      store.save(account);
    }
  }
  const bool changed = store.revision() != before;
  transaction.commit();
  if (changed) {
    os::ring(context.paths().socket());
  }
}

}  // namespace

void update_usage(Context& context) {
  const Seconds max_age(context.settings().usage_check_secs);
  const bool may_check = broker_pid(context.paths()) && !context.caller.is_run();
  context.store();  // A damaged store is an error, unlike the failure below.
  try {
    ask_for_checks(context, NewAccount::only_as_the_first, [&](const Account& account) {
      const auto latest = std::max(last_seen(account.usage), account.check.finished_at);
      return may_check &&
             (!latest || std::chrono::abs(now() - *latest) >=
                             (account.check.is_futile() ? futile_check_step : max_age));
    });
  } catch (const std::runtime_error& error) {
    context.notice(message("figures_may_be_old", "the figures may be out of date: {}", why(error)));
  }
}

void refresh_usage(Context& context) {
  context.caller.require_outside_run();
  context.require_config();
  ask_for_checks(context, NewAccount::always, [](const Account& /*account*/) { return true; });
  // After `stop`, the broker that this starts runs no task, and leaves again.
  os::Fd broker;
  const auto deadline = os::awake_time() + Seconds(60);
  while (std::ranges::any_of(context.store().accounts(),
                             [](const Account& account) { return account.check.wanted; })) {
    if (!broker) {
      broker = watch_broker(context);
    } else if (os::awake_time() >= deadline ||
               os::wait_for_any({broker.get()}, deadline - os::awake_time()).empty()) {
      throw Refusal(
          message("usage_check_unfinished",
                  "the broker did not finish the check. `cmdq logs broker` may say why."));
    } else if (!os::receive(broker.get())) {
      broker = os::Fd();
    }
  }
}

bool is_unreadable(const Account& account) {
  return account.check.result == CheckResult::failed &&
         last_seen(account.usage) <= account.check.finished_at;
}

}  // namespace cmdq::app

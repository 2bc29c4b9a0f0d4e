#include "app/queue/queue.hpp"

#include "app/queue/broker_link.hpp"
#include "app/queue/watcher.hpp"
#include "core/language/refusal.hpp"
#include "core/os/lock.hpp"
#include "core/os/socket.hpp"
#include "core/store/operations.hpp"

namespace cmdq::app {
namespace {

void flip(store::Store& store, bool Switches::* which, bool value) {
  Switches switches = store.switches();
  switches.*which = value;
  store.save(switches);
}

void set_stopped(Context& context, bool stopped) {
  auto transaction = context.store().write();
  flip(context.store(), &Switches::stopped, stopped);
  for (Account& account : context.store().accounts()) {
    if (stopped && std::exchange(account.check.wanted, false)) {
      context.store().save(account);
    }
  }
  transaction.commit();
}

Message bring_up(Context& context, Occasion occasion, const Message& outcome) {
  set_stopped(context, false);
  // A broker that was leaving after `stop` hangs up, and the second call starts another.
  if (!watch_broker(context, occasion) && !watch_broker(context, occasion)) {
    throw Refusal(message("broker_left", "the broker left at once. `cmdq logs broker` says why."));
  }
  return joined({outcome, context.store().switches().paused
                              ? message("still_paused", "The queue is paused until `cmdq unpause`.")
                              : Message()},
                " ");
}

}  // namespace

Message start_queue(Context& context) {
  context.caller.require_outside_run();
  context.require_config();
  return bring_up(context, Occasion::start,
                  broker_pid(context.paths())
                      ? message("broker_was_running", "The broker is running already.")
                      : message("broker_started", "The broker has started."));
}

Message restart_broker(Context& context) {
  context.caller.require_outside_run();
  context.require_config();
  context.store();  // A broker that could not be replaced is better left running.
  dismiss_broker(context.paths());
  // This caller may have the missing token.
  context.edit_quietly([](store::Store& store) { probe_now(store, now(), HoldKind::login); });
  return bring_up(context, Occasion::restart,
                  message("broker_restarted", "The broker has restarted."));
}

Message stop_queue(Context& context) {
  context.caller.require_outside_run();
  store::Store& store = context.store();
  {
    const os::Fd bell = os::connect_to(context.paths().socket());
    set_stopped(context, true);
  }
  const std::size_t runs = store.active_runs().size();
  await_broker(context, [&] { return !store.switches().stopped || store.active_runs().empty(); });
  // It leaves by itself once its last pass is through.
  if (!os::poll_until(Seconds(5),
                      [&] { return !broker_pid(context.paths()) || !store.switches().stopped; })) {
    dismiss_broker(context.paths());
  }
  return runs == 0 ? message("stopped_idle", "Stopped. Nothing runs until `cmdq start`.")
                   : message("stopped_runs", "Stopped, ending {}. `cmdq start` continues the work.",
                             counted(runs, "run"));
}

Message pause_queue(Context& context) {
  context.edit([](store::Store& store) { flip(store, &Switches::paused, true); });
  return message("now_paused", "Paused. Runs finish, and nothing starts until `cmdq unpause`.");
}

Message unpause_queue(Context& context) {
  context.edit([](store::Store& store) { flip(store, &Switches::paused, false); });
  return message("unpaused", "Unpaused.");
}

Message probe_accounts(Context& context) {
  std::vector<Message> lines;
  context.edit([&](store::Store& store) {
    probe_now(store, now());
    for (const Hold& hold : store.holds()) {
      lines.push_back(hold.next_try > now() ? message("probe_would_bill",
                                                      "Not trying {}, as that would be billed. {}",
                                                      hold.account, hold.obstacle.advice)
                                            : message("probing", "The next task tries {} now ({}).",
                                                      hold.account, hold.obstacle.reason));
    }
    if (!lines.empty() && store.switches().paused) {
      lines.push_back(message("probe_awaits_unpause",
                              "The queue is paused, so that waits for `cmdq unpause`."));
    }
  });
  return lines.empty() ? message("no_account_held", "Nothing is held.") : joined(lines, "\n");
}

os::Fd make_way_for_broker(Context& context) {
  context.caller.require_outside_run();
  context.require_config();
  set_stopped(context, false);
  os::Fd turn = os::lock_file(context.paths().start_lock());
  dismiss_broker(context.paths());
  return turn;
}

void start_broker_for_inbox(Context& context) {
  if (!context.caller.is_run() && !context.store().switches().stopped &&
      std::ranges::none_of(context.store().counts(),
                           [](const auto& count) { return is_waiting(count.first); })) {
    context.require_config();
    reach_broker(context);
  }
}

}  // namespace cmdq::app

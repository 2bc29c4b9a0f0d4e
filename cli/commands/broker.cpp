#include <algorithm>

#include "cli/broker_link.hpp"
#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/watcher.hpp"
#include "core/os/lock.hpp"
#include "core/os/process.hpp"
#include "core/os/socket.hpp"
#include "core/store/operations.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

int acknowledge(Context& context, const std::string& message) {
  if (context.json) {
    json::print_overview(overview(context));
  } else {
    print(message);
  }
  return exit_ok;
}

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

int bring_up(Context& context, Occasion occasion, const std::string& how) {
  set_stopped(context, false);
  // A broker that was leaving after `stop` hangs up, and the second call starts another.
  if (!watch_broker(context.paths(), occasion) && !watch_broker(context.paths(), occasion)) {
    throw Refusal(message("broker_left", "the broker left at once. `cmdq logs broker` says why."));
  }
  return acknowledge(
      context,
      "The broker " + how + "." +
          (context.store().switches().paused ? " The queue is paused until `cmdq unpause`." : ""));
}

[[noreturn]] void become_the_broker(Context& context) {
  set_stopped(context, false);
  // Until the exec, so that no other command starts a broker in between.
  const os::Fd turn = os::lock_file(context.paths().start_lock());
  dismiss_broker(context.paths());
  const os::Path broker = os::sibling_program("cmdq-broker");
  os::become(broker, {broker});
  os::fail("run", "cmdq-broker");
}

}  // namespace

int start_command(Context& context, Arguments& arguments) {
  bool foreground = false;
  arguments.flag("--foreground", foreground, "Be the broker, in place of any other, until Ctrl-C");
  arguments.parse();
  refuse_inside_a_run();
  context.require_config();
  if (foreground) {
    become_the_broker(context);
  }
  return bring_up(context, Occasion::start,
                  broker_pid(context.paths()) ? "is running already" : "has started");
}

int restart_command(Context& context, Arguments& arguments) {
  arguments.parse();
  refuse_inside_a_run();
  context.require_config();
  context.store();  // A broker that could not be replaced is better left running.
  dismiss_broker(context.paths());
  auto transaction = context.store().write();
  probe_now(context.store(), now(), HoldKind::login);  // This shell may have the missing token.
  transaction.commit();
  return bring_up(context, Occasion::restart, "has restarted");
}

int stop_command(Context& context, Arguments& arguments) {
  arguments.parse();
  refuse_inside_a_run();
  store::Store& store = context.store();
  {
    const os::Fd bell = os::connect_to(context.paths().socket());
    set_stopped(context, true);
  }
  const std::size_t runs = store.live_runs().size();
  for (Watcher watcher(context); store.switches().stopped && !store.live_runs().empty();) {
    watcher.sleep();
  }
  // It leaves by itself once its last pass is through.
  if (!os::poll_until(Seconds(5),
                      [&] { return !broker_pid(context.paths()) || !store.switches().stopped; })) {
    dismiss_broker(context.paths());
  }
  return acknowledge(context, runs == 0 ? "Stopped. Nothing runs until `cmdq start`."
                                        : "Stopped, ending " + text::count_of(runs, "run") +
                                              ". `cmdq start` continues the work.");
}

int pause_command(Context& context, Arguments& arguments) {
  arguments.parse();
  context.edit([](store::Store& store) { flip(store, &Switches::paused, true); });
  return acknowledge(context, "Paused. Runs finish, and nothing starts until `cmdq unpause`.");
}

int unpause_command(Context& context, Arguments& arguments) {
  arguments.parse();
  context.edit([](store::Store& store) { flip(store, &Switches::paused, false); });
  return acknowledge(context, "Unpaused.");
}

int probe_command(Context& context, Arguments& arguments) {
  arguments.parse();
  std::vector<std::string> lines;
  context.edit([&](store::Store& store) {
    probe_now(store, now());
    for (const Hold& hold : store.holds()) {
      lines.push_back(hold.next_try > now()
                          ? "Not trying " + hold.account + ", as that would be billed. " +
                                hold.obstacle.advice.english()
                          : "The next task tries " + hold.account + " now (" +
                                hold.obstacle.reason.english() + ").");
    }
    if (!lines.empty() && store.switches().paused) {
      lines.emplace_back("The queue is paused, so that waits for `cmdq unpause`.");
    }
  });
  return acknowledge(context, lines.empty() ? "Nothing is held." : text::join(lines, "\n"));
}

}  // namespace cmdq::cli

#include <cmath>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

std::string describe_broker(const Overview& overview) {
  std::string state = "not running; `cmdq start` or any change to the queue starts it";
  if (overview.switches.stopped) {
    state = overview.broker ? "stopping" : "stopped; `cmdq start` starts it";
  } else if (overview.broker) {
    state = "running (process " + std::to_string(*overview.broker) + ")";
  }
  return state + (overview.switches.paused ? "; paused until `cmdq unpause`" : "");
}

std::string describe_counts(const Overview& overview) {
  std::vector<std::string> parts;
  parts.reserve(overview.counts.size());
  for (const auto& [status, count] : overview.counts) {
    parts.push_back(std::to_string(count).append(" ").append(title_of(status)));
  }
  return parts.empty() ? "none" : text::join(parts, ", ");
}

void print_window(const std::string& name, const std::optional<UsageWindow>& window) {
  if (!window || (window->resets_at && *window->resets_at <= now())) {
    return;
  }
  print(
      "  " + name + std::to_string(std::lround(window->used_percent)) + "% used as of " +
      text::local_time(window->seen_at, now()) +
      (window->resets_at ? "; resets " + text::time_and_distance(*window->resets_at, now()) : ""));
}

void print_hold(const Hold& hold) {
  print("  Held    " + hold.obstacle.reason +
            (hold.next_try > now() ? "; next try " + text::time_and_distance(hold.next_try, now())
                                   : "; the next task tries it"),
        Style::yellow);
  print("          " + hold.obstacle.advice);
}

}  // namespace

int status_command(Context& context, Arguments& arguments) {
  arguments.parse();
  context.config();  // For its warnings.
  const Overview current = overview(context);
  if (context.json) {
    json::print_overview(current);
    return exit_ok;
  }
  print("Broker    " + describe_broker(current));
  print("Tasks     " + describe_counts(current));
  for (const Account& account : current.accounts) {
    print("Account   " + account.name +
          (account.home.empty() ? "" : " (" + short_path(account.home) + ")"));
    print_window("5-hour  ", account.usage.five_hour);
    print_window("Weekly  ", account.usage.seven_day);
    for (const Hold& hold : current.holds) {
      if (hold.account == account.name) {
        print_hold(hold);
      }
    }
  }
  return exit_ok;
}

}  // namespace cmdq::cli

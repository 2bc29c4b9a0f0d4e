#include <algorithm>

#include "cli/bar_item.hpp"
#include "cli/budgets.hpp"
#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/spending_view.hpp"
#include "cli/task_options.hpp"
#include "cli/usage_view.hpp"
#include "core/text/text.hpp"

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
    parts.push_back(std::to_string(count).append(" ").append(title_of(status).english()));
  }
  return parts.empty() ? "none" : text::join(parts, ", ");
}

}  // namespace

int status_command(Context& context, Arguments& arguments) {
  std::optional<std::string> bar;
  arguments.optional("--format", "BAR", bar, "As an item for tmux, waybar or xbar");
  arguments.parse();
  if (bar && context.json) {
    throw BadInput(message("format_or_json", "give --format or --json, not both."));
  }
  bring_usage_up_to_date(context);
  const Overview current = overview(context);
  if (bar) {
    print_bar_item(text::lower(*bar), current, context.paths());
  } else if (context.json) {
    json::print_overview(current);
  } else {
    print("Broker    " + describe_broker(current));
    print("Tasks     " + describe_counts(current));
    for (const store::BlockedTask& task : current.blocked) {
      print("Blocked   " + label(task.id) + ": " + text::one_line(task.blocker.reason.english()),
            Style::yellow);
      print("          " + task.blocker.advice.english());
    }
    if (current.cards > 0) {
      print("Inbox     " + text::count_of(current.cards, "card") + "; see `cmdq inbox`");
    }
    if (current.unread > 0) {
      print("Unread    " + text::count_of(current.unread, "notification") +
            "; see `cmdq notifications`");
    }
    print("Budget    " + describe_budget(context.config().global).english());
    print_accounts(current);
  }
  return exit_ok;
}

int usage_command(Context& context, Arguments& arguments) {
  bool refresh = false;
  arguments.flag("--refresh", refresh, "Ask the client now, at no cost in tokens");
  std::optional<std::string> by;
  std::optional<std::string> since;
  arguments.optional("--by", "WHAT", by, "Where the quota went: task or project");
  arguments.optional("--since", "TIME", since, "For --by; by default, 7d");
  arguments.parse();
  if (by || since) {
    const std::string what = text::lower(text::trim(by.value_or("")));
    if (what != "task" && what != "project") {
      throw BadInput(message("bad_grouping", "write --by task or --by project."));
    }
    print_spending(context, what == "task" ? store::Grouping::task : store::Grouping::project,
                   parse_since(since, seven_days));
    return exit_ok;
  }
  refresh ? check_usage_now(context) : bring_usage_up_to_date(context);
  const Overview current = overview(context);
  context.json ? json::print_usage(current) : print_accounts(current);
  return refresh && std::ranges::any_of(current.accounts, is_unreadable) ? exit_failed : exit_ok;
}

}  // namespace cmdq::cli

#include "app/accounts/accounts.hpp"
#include "cli/invocation.hpp"
#include "cli/print/print.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

std::string describe_broker(const app::Overview& overview) {
  std::string state = "not running; `cmdq start` or any change to the queue starts it";
  if (overview.switches.stopped) {
    state = overview.broker ? "stopping" : "stopped; `cmdq start` starts it";
  } else if (overview.broker) {
    state = "running (process " + std::to_string(*overview.broker) + ")";
  }
  return state + (overview.switches.paused ? "; paused until `cmdq unpause`" : "");
}

std::string describe_counts(const app::Overview& overview) {
  std::vector<std::string> parts;
  parts.reserve(overview.counts.size());
  for (const auto& [status, count] : overview.counts) {
    parts.push_back(std::to_string(count).append(" ").append(title_of(status).english()));
  }
  return parts.empty() ? "none" : text::join(parts, ", ");
}

void print_status(const Printer& out, const app::Overview& overview) {
  out.advise("Broker    " + describe_broker(overview));
  out.line("Tasks     " + describe_counts(overview));
  for (const BlockedTask& task : overview.blocked) {
    out.line(
        "Blocked   " + label(task.id) + ": " + text::one_line(out.english(task.blocker.reason)),
        Style::yellow);
    out.line("          " + out.english(task.blocker.advice));
  }
  if (overview.cards > 0) {
    out.advise("Inbox     " + counted(overview.cards, "card").english() + "; see `cmdq inbox`");
  }
  if (overview.unread > 0) {
    out.advise("Unread    " + counted(overview.unread, "notification").english() +
               "; see `cmdq notifications`");
  }
  out.line("Budget    " + out.english(overview.budget));
  print_accounts(out, overview);
}

}  // namespace

int status_command(Invocation& in) {
  std::optional<std::string> bar;
  in.optional("--format", "BAR", bar, "As an item for tmux, waybar or xbar");
  in.parse();
  if (bar && in.json) {
    throw BadInput(message("format_or_json", "give --format or --json, not both."));
  }
  in.call(app::update_usage);
  const app::Overview overview = in.call(app::overview);
  return in.show(overview, [&] {
    bar ? print_bar_item(in.out, text::lower(*bar), overview, in.context())
        : print_status(in.out, overview);
  });
}

}  // namespace cmdq::cli

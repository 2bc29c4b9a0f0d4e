#include "api/json.hpp"
#include "cli/print/print.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

struct Dot {
  const char* meaning;
  const char* colour;  // Empty for the bar's own.
  const char* emoji;
};

struct Item {
  Dot dot;
  std::string text;
  std::vector<std::string> details;
  double percent = 0;
};

Dot dot_for(const app::Overview& overview) {
  if (overview.unread > 0) {
    return {"unread", "red", "🔴"};
  }
  if (overview.counts.contains(Status::waiting_limit) ||
      std::ranges::any_of(overview.holds,
                          [](const Hold& hold) { return hold.obstacle.resets(); })) {
    return {"waiting", "yellow", "🟡"};
  }
  return overview.counts.contains(Status::running) ? Dot{"running", "green", "🟢"}
                                                   : Dot{"idle", "", "⚪"};
}

std::string describe_bar_window(const std::string& name, const Account& account,
                                const std::optional<UsageWindow>& window) {
  std::string described = name + " " + describe_figure(account, window).english();
  if (window && window->resets_at) {
    described += " (" +
                 text::span(std::chrono::ceil<std::chrono::minutes>(*window->resets_at - now())) +
                 ")";
  }
  return described;
}

std::string describe_queue(const app::Overview& overview) {
  std::vector<std::string> parts;
  for (const auto& [status, count] : overview.counts) {
    if (!is_finished(status) && status != Status::todo) {
      parts.push_back(std::to_string(count) + " " + text::lower(title_of(status).english()));
    }
  }
  if (overview.switches.stopped || overview.switches.paused) {
    parts.emplace_back(overview.switches.stopped ? "stopped" : "paused");
  }
  return text::join(parts, ", ");
}

Item item_for(const app::Overview& overview, const app::Caller& caller) {
  const auto own = std::ranges::find_if(overview.accounts, [&](const Account& account) {
    return account.agent == caller.default_agent &&
           account.home == caller.client_home(account.agent);
  });
  const Account account = own == overview.accounts.end() ? Account() : *own;
  const std::string five_hour = describe_bar_window("5h", account, account.usage.five_hour);
  const std::string weekly = describe_bar_window("7d", account, account.usage.seven_day);
  const std::string queue = describe_queue(overview);
  Item item{.dot = dot_for(overview),
            .text = five_hour + " · " + weekly + (queue.empty() ? "" : " · " + queue),
            .details = {five_hour, weekly, queue.empty() ? "Nothing is queued" : queue},
            .percent = account.usage.five_hour.value_or(UsageWindow()).used_percent};
  if (overview.unread > 0) {
    item.details.push_back(counted(overview.unread, "unread notification").english());
  }
  return item;
}

void print_xbar(const Printer& out, const Item& item, const os::Paths& paths) {
  const auto action = [&](const std::string& title, const os::Path& program,
                          const std::vector<std::string>& arguments, bool in_terminal) {
    std::string line = title + " | shell=\"" + program.string() + '"';
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      line.append(" param")
          .append(std::to_string(index + 1))
          .append("=\"")
          .append(arguments[index])
          .append("\"");
    }
    out.line(line + (in_terminal ? " terminal=true" : " terminal=false") + " refresh=true");
  };
  const os::Path cmdq = os::sibling_program("cmdq");
  out.line(item.dot.emoji + (" " + item.text) + "\n---\n" + text::join(item.details, "\n") +
           "\n---");
  action("Refresh", cmdq, {"usage", "--refresh"}, false);
  action("Open", cmdq, {"list"}, true);
  action("Notifications", cmdq, {"notifications"}, true);
  action("Settings", cmdq, {"config", "edit"}, true);
  action("Log folder", "/usr/bin/open", {paths.state_dir / "logs"}, false);
  action("Stop", cmdq, {"stop"}, false);
}

}  // namespace

void print_bar_item(const Printer& out, const std::string& bar, const app::Overview& overview,
                    const app::Context& context) {
  const Item item = item_for(overview, context.caller);
  const std::string colour = item.dot.colour;
  if (bar == "tmux") {
    out.line((colour.empty() ? "○ " : "#[fg=" + colour + "]●#[default] ") + item.text);
  } else if (bar == "waybar") {
    out.data(
        api::dumped({{"text", (colour.empty() ? "○ " : "<span color='" + colour + "'>●</span> ") +
                                  item.text},
                     {"tooltip", text::join(item.details, "\n")},
                     {"class", item.dot.meaning},
                     {"percentage", static_cast<int>(item.percent)}}) +
        '\n');
  } else if (bar == "xbar") {
    print_xbar(out, item, context.paths());
  } else {
    throw BadInput(
        message("bad_bar_format", "--format must be tmux, waybar or xbar, not \"{}\"", bar));
  }
}

}  // namespace cmdq::cli

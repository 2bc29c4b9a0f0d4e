#include "cli/usage_view.hpp"

#include <algorithm>
#include <cmath>

#include "cli/terminal.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

std::string bar(double percent, const Ceiling& ceiling) {
  constexpr long cells = 16;
  const long filled = std::clamp(std::lround(percent * cells / 100), 0L, cells);
  std::string drawn;
  for (long cell = 0; cell < cells; ++cell) {
    const char* block = cell < filled ? "█" : "░";
    drawn += cell == cell_of(ceiling, cells) ? "┃" : block;
  }
  return drawn;
}

Style style_for(double percent) {
  if (percent >= 100) {
    return Style::red;
  }
  return percent >= 80 ? Style::yellow : Style::plain;
}

void print_window(const std::string& name, const Account& account,
                  const std::optional<UsageWindow>& window, const Ceiling& ceiling) {
  std::string figure = describe_figure(account, window);
  if (!window) {
    print("  " + name + figure);
    return;
  }
  figure.insert(0, 5 - std::min<std::size_t>(figure.size(), 4), ' ');
  print("  " + name + bar(window->used_percent, ceiling) + figure +
            (window->resets_at
                 ? "  resets " + text::describe_time(*window->resets_at, now()).english()
                 : "") +
            (ceiling.budget.empty() ? "" : "; ceiling " + text::percent(ceiling.percent)),
        style_for(window->used_percent));
}

void print_provenance(const Account& account) {
  const auto seen = last_seen(account.usage);
  const UsageWindow absent{.seen_at = WallTime::max()};
  const WallTime oldest = std::min(account.usage.five_hour.value_or(absent).seen_at,
                                   account.usage.seven_day.value_or(absent).seen_at);
  if (seen) {
    print("  As of   " + text::describe_time(oldest, now()).english(), Style::dim);
  }
  if (is_unreadable(account)) {
    print("  Unreadable at the last check: " + account.check.error, Style::yellow);
  } else if (!seen && account.check.login == "") {
    print("  The broker has no login; `cmdq doctor` says what to do.", Style::yellow);
  } else if (!seen && account.check.result == CheckResult::unavailable) {
    print("  This login cannot be asked for figures. A subscription's come with the next reply.",
          Style::dim);
  } else if (!seen && account.check.result == CheckResult::none) {
    print("  `cmdq usage --refresh` asks for figures, at no cost in tokens.", Style::dim);
  }
}

void print_hold(const Hold& hold) {
  const std::string when = hold.obstacle.until ? "; work resumes " : "; next try ";
  print("  Held    " + hold.obstacle.reason.english() +
            (!hold.is_due(now()) ? when + text::describe_time(hold.next_try, now()).english()
                                 : "; the next task tries it"),
        Style::yellow);
  print("          " + hold.obstacle.advice.english());
}

}  // namespace

std::optional<long> cell_of(const Ceiling& ceiling, long cells) {
  return ceiling.budget.empty()
             ? std::nullopt
             : std::optional(std::min(
                   std::lround(ceiling.percent * static_cast<double>(cells) / 100), cells - 1));
}

bool is_unreadable(const Account& account) {
  return account.check.result == CheckResult::failed &&
         last_seen(account.usage) <= account.check.finished_at;
}

std::string describe_figure(const Account& account, const std::optional<UsageWindow>& window) {
  if (window) {
    return text::percent(window->used_percent);
  }
  if (is_unreadable(account)) {
    return "Unreadable";
  }
  const bool was_told = account.check.result == CheckResult::answered ||
                        account.check.result == CheckResult::unavailable;
  return was_told ? "N/A" : "unknown";
}

void print_accounts(const Overview& overview) {
  for (const Account& account : overview.accounts) {
    print("Account   " + account.name +
          (account.home.empty() ? "" : " (" + short_path(account.home) + ")") +
          (account.check.plan.empty() ? "" : ", " + account.check.plan + " plan"));
    print_window("5-hour  ", account, account.usage.five_hour,
                 overview.ceilings_of(account.name).five_hour);
    print_window("Weekly  ", account, account.usage.seven_day,
                 overview.ceilings_of(account.name).seven_day);
    print_provenance(account);
    for (const Hold& hold : overview.holds) {
      if (hold.account == account.name) {
        print_hold(hold);
      }
    }
  }
}

}  // namespace cmdq::cli

#include <cmath>

#include "app/accounts/accounts.hpp"
#include "cli/print/print.hpp"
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

void print_window(const Printer& out, const std::string& name, const Account& account,
                  const std::optional<UsageWindow>& window, const Ceiling& ceiling) {
  std::string figure = describe_figure(account, window).english();
  if (!window) {
    out.line("  " + name + figure);
    return;
  }
  figure.insert(0, 5 - std::min<std::size_t>(figure.size(), 4), ' ');
  out.line("  " + name + bar(window->used_percent, ceiling) + figure +
               (window->resets_at
                    ? "  resets " + text::describe_time(*window->resets_at, now()).english()
                    : "") +
               (ceiling.budget.empty() ? "" : "; ceiling " + text::percent(ceiling.percent)),
           style_for(window->used_percent));
}

void print_provenance(const Printer& out, const Account& account) {
  const auto seen = last_seen(account.usage);
  const UsageWindow absent{.seen_at = WallTime::max()};
  const WallTime oldest = std::min(account.usage.five_hour.value_or(absent).seen_at,
                                   account.usage.seven_day.value_or(absent).seen_at);
  if (seen) {
    out.line("  As of   " + text::describe_time(oldest, now()).english(), Style::dim);
  }
  if (app::is_unreadable(account)) {
    out.line("  Unreadable at the last check: " + account.check.error, Style::yellow);
  } else if (!seen && account.check.login == "") {
    out.advise("  The broker has no login; `cmdq doctor` says what to do.", Style::yellow);
  } else if (!seen && account.check.result == CheckResult::unavailable) {
    out.line("  This login cannot be asked for figures. A subscription's come with the next reply.",
             Style::dim);
  } else if (!seen && account.check.result == CheckResult::none) {
    out.advise("  `cmdq usage --refresh` asks for figures, at no cost in tokens.", Style::dim);
  }
}

void print_hold(const Printer& out, const Hold& hold) {
  const std::string when = hold.obstacle.until ? "; work resumes " : "; next try ";
  out.line("  Held    " + out.english(hold.obstacle.reason) +
               (!hold.is_due(now()) ? when + text::describe_time(hold.next_try, now()).english()
                                    : "; the next task tries it"),
           Style::yellow);
  out.line("          " + out.english(hold.obstacle.advice));
}

}  // namespace

std::optional<long> cell_of(const Ceiling& ceiling, long cells) {
  return ceiling.budget.empty()
             ? std::nullopt
             : std::optional(std::min(
                   std::lround(ceiling.percent * static_cast<double>(cells) / 100), cells - 1));
}

Message describe_figure(const Account& account, const std::optional<UsageWindow>& window) {
  if (window) {
    return verbatim(text::percent(window->used_percent));
  }
  if (app::is_unreadable(account)) {
    return phrase("Unreadable");
  }
  const bool was_told = account.check.result == CheckResult::answered ||
                        account.check.result == CheckResult::unavailable;
  return was_told ? phrase("N/A") : phrase("unknown");
}

void print_accounts(const Printer& out, const app::Overview& overview) {
  for (const Account& account : overview.accounts) {
    out.line("Account   " + account.name +
             (account.home.empty() ? "" : " (" + os::short_path(account.home) + ")") +
             (account.check.plan.empty() ? "" : ", " + account.check.plan + " plan"));
    print_window(out, "5-hour  ", account, account.usage.five_hour,
                 overview.ceilings_of(account.name).five_hour);
    print_window(out, "Weekly  ", account, account.usage.seven_day,
                 overview.ceilings_of(account.name).seven_day);
    print_provenance(out, account);
    for (const Hold& hold : overview.holds) {
      if (hold.account == account.name) {
        print_hold(out, hold);
      }
    }
  }
}

}  // namespace cmdq::cli

#include "cli/tui/header.hpp"

#include <algorithm>
#include <cmath>

#include "cli/tui/cards.hpp"
#include "cli/tui/side_panels.hpp"
#include "cli/usage_view.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

Line gauge(Desk& desk, const std::string& name, const Account& account,
           const std::optional<UsageWindow>& window, const Ceiling& ceiling, int bar_cells) {
  Line line{{"  " + name + ' ', Tone::dim}};
  if (!window) {
    return line + Line{{desk.language().retell(describe_figure(account, window)),
                        is_unreadable(account) ? Tone::warning : Tone::dim}};
  }
  const double used = window->used_percent;
  const Tone unless_full = used >= 80 ? Tone::warning : Tone::good;
  const Tone tone = used >= 100 ? Tone::bad : unless_full;
  const auto filled = static_cast<int>(std::ceil(std::min(used, 100.0) * bar_cells / 100));
  for (int cell = 0; cell < bar_cells; ++cell) {
    if (cell == cell_of(ceiling, bar_cells)) {
      line.emplace_back("┃", Tone::accent);
    } else {
      line.emplace_back(cell < filled ? "━" : "─", cell < filled ? tone : Tone::dim);
    }
  }
  line.emplace_back(' ' + text::percent(used), tone, Face::bold);
  line.emplace_back(ceiling.budget.empty() ? "" : '/' + text::percent(ceiling.percent),
                    Tone::accent);
  line.emplace_back(window->resets_at ? ' ' + short_span(desk, *window->resets_at - now(), 2) : "",
                    Tone::dim);
  return line;
}

std::string describe(Desk& desk, const Hold& hold, bool names_account) {
  std::string reason = desk.language().say(hold.obstacle.reason);
  if (!reason.empty()) {
    reason.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(reason.front())));
  }
  const std::string time = desk.time_of(hold.next_try);
  const std::string left = short_span(desk, hold.next_try - now(), 2);
  std::string when = hold.obstacle.until ? desk.say("resumes {} (in {})", time, left)
                                         : desk.say("next try {}", time);
  if (hold.is_due(now())) {
    when = desk.say("the next task tries it");
  }
  return (names_account ? hold.account + ": " : "") + reason + " · " + when +
         (hold.needs_person() ? " · " + desk.language().say(hold.obstacle.advice) : "");
}

Words banners(Desk& desk, const Overview& overview) {
  const std::string key = key_label(desk.key_of(Action::queue));
  Words texts;
  if (overview.switches.stopped) {
    texts.push_back(
        desk.say("The queue is stopped, and nothing runs until you start it with {}.", key));
  } else if (overview.switches.paused) {
    texts.push_back(desk.say("The queue is paused until you unpause it with {}.", key));
  } else if (!overview.broker && std::ranges::any_of(overview.counts, [](const auto& count) {
               return is_waiting(count.first);
             })) {
    texts.push_back(desk.say("The broker is not running. Start it with {}.", key));
  }
  for (const Hold& hold : overview.holds) {
    texts.push_back(describe(desk, hold, overview.accounts.size() > 1));
  }
  texts.resize(std::min<std::size_t>(texts.size(), 3));
  return texts;
}

}  // namespace

Lines header_lines(Desk& desk, const HeaderFacts& facts, int width) {
  const std::vector<Account>& accounts = facts.overview.accounts;
  const auto named = std::ranges::find(accounts, facts.account, &Account::name);
  const Account account = named == accounts.end() ? Account() : *named;
  const bool is_stale = is_unreadable(account) && last_seen(account.usage);
  Line marks{{is_stale ? desk.say("Unreadable") + "  " : "", Tone::warning}};
  if (facts.terminals > 0) {
    const std::string count = std::to_string(facts.terminals);
    marks.emplace_back(
        (facts.terminals == 1 ? desk.say("1 terminal") : desk.say("{} terminals", count)) + "  ",
        Tone::accent, Face::regular, facts.open_terminals);
  }
  if (facts.overview.cards > 0) {
    marks.emplace_back(' ' + desk.say("Inbox") + ' ' + std::to_string(facts.overview.cards) + ' ',
                       Tone::warning, Face::marked, facts.open_inbox);
    marks.push_back(gap(1));
  }
  if (facts.overview.unread > 0) {
    marks.emplace_back("● " + std::to_string(facts.overview.unread) + ' ', Tone::bad, Face::bold,
                       facts.open_notifications);
  }
  const Ceilings ceilings = facts.overview.ceilings_of(facts.account);
  const auto figures = [&](int bar_cells) {
    return Line{{" cmdq", Tone::accent, Face::bold},
                {accounts.size() > 1 ? ' ' + facts.account : "", Tone::dim}} +
           gauge(desk, desk.say("5h"), account, account.usage.five_hour, ceilings.five_hour,
                 bar_cells) +
           gauge(desk, desk.say("Week"), account, account.usage.seven_day, ceilings.seven_day,
                 bar_cells);
  };
  const int bar_cells =
      std::clamp((width - cells(figures(0)) - cells(marks) - 2) / 2, 0, width >= 120 ? 20 : 10);
  Lines lines{spread(figures(bar_cells), marks, width)};
  for (const std::string& text : banners(desk, facts.overview)) {
    Line line = spread({' ' + text::one_line(text)}, {}, width);
    for (Span& span : line) {
      span = Span(span.text, Tone::warning, Face::marked, [&desk] { open_queue_controls(desk); });
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace cmdq::cli::tui

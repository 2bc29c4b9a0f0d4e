#include "tui/header.hpp"

#include <cmath>

#include "app/accounts/accounts.hpp"
#include "cli/print/print.hpp"
#include "core/text/text.hpp"
#include "tui/task_entry.hpp"

namespace cmdq::tui {
namespace {

Line gauge(Ui& ui, const std::string& name, const Account& account,
           const std::optional<UsageWindow>& window, const Ceiling& ceiling, int bar_cells) {
  Line line{{"  " + name + ' ', Tone::dim}};
  if (!window) {
    return line + Line{{ui.say(cli::describe_figure(account, window)),
                        app::is_unreadable(account) ? Tone::warning : Tone::dim}};
  }
  const double used = window->used_percent;
  const Tone unless_full = used >= 80 ? Tone::warning : Tone::good;
  const Tone tone = used >= 100 ? Tone::bad : unless_full;
  const auto filled = static_cast<int>(std::ceil(std::min(used, 100.0) * bar_cells / 100));
  for (int cell = 0; cell < bar_cells; ++cell) {
    if (cell == cli::cell_of(ceiling, bar_cells)) {
      line.emplace_back("┃", Tone::accent);
    } else {
      line.emplace_back(cell < filled ? "━" : "─", cell < filled ? tone : Tone::dim);
    }
  }
  line.emplace_back(' ' + text::percent(used), tone, Face::bold);
  line.emplace_back(ceiling.budget.empty() ? "" : '/' + text::percent(ceiling.percent),
                    Tone::accent);
  line.emplace_back(window->resets_at ? ' ' + short_span(ui, *window->resets_at - now(), 2) : "",
                    Tone::dim);
  return line;
}

std::string describe(Ui& ui, const Hold& hold, bool names_account) {
  std::string reason = ui.say(hold.obstacle.reason);
  if (!reason.empty()) {
    reason.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(reason.front())));
  }
  const std::string time = ui.time_of(hold.next_try);
  const std::string left = short_span(ui, hold.next_try - now(), 2);
  std::string when =
      hold.obstacle.until ? ui.say("resumes {} (in {})", time, left) : ui.say("next try {}", time);
  if (hold.is_due(now())) {
    when = ui.say("the next task tries it");
  }
  return (names_account ? hold.account + ": " : "") + reason + " · " + when +
         (hold.needs_person() ? " · " + ui.say(hold.obstacle.advice) : "");
}

Words banners(Ui& ui, const app::Overview& overview) {
  const std::string key = key_label(ui.key_of(Action::queue));
  Words texts;
  if (overview.switches.stopped) {
    texts.push_back(
        ui.say("The queue is stopped, and nothing runs until you start it with {}.", key));
  } else if (overview.switches.paused) {
    texts.push_back(ui.say("The queue is paused until you unpause it with {}.", key));
  } else if (!overview.broker && std::ranges::any_of(overview.counts, [](const auto& count) {
               return is_waiting(count.first);
             })) {
    texts.push_back(ui.say("The broker is not running. Start it with {}.", key));
  }
  for (const Hold& hold : overview.holds) {
    texts.push_back(describe(ui, hold, overview.accounts.size() > 1));
  }
  texts.resize(std::min<std::size_t>(texts.size(), 3));
  return texts;
}

}  // namespace

Lines header_lines(Ui& ui, const HeaderFacts& facts, int width) {
  const std::vector<Account>& accounts = facts.overview.accounts;
  const auto named = std::ranges::find(accounts, facts.account, &Account::name);
  const Account account = named == accounts.end() ? Account() : *named;
  const bool is_stale = app::is_unreadable(account) && last_seen(account.usage);
  Line marks{{is_stale ? ui.say("Unreadable") + "  " : "", Tone::warning}};
  if (facts.terminals > 0) {
    const std::string count = std::to_string(facts.terminals);
    marks.emplace_back(
        (facts.terminals == 1 ? ui.say("1 terminal") : ui.say("{} terminals", count)) + "  ",
        Tone::accent, Face::regular, facts.open_terminals);
  }
  if (facts.overview.cards > 0) {
    marks.emplace_back(' ' + ui.say("Inbox") + ' ' + std::to_string(facts.overview.cards) + ' ',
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
           gauge(ui, ui.say("5h"), account, account.usage.five_hour, ceilings.five_hour,
                 bar_cells) +
           gauge(ui, ui.say("Week"), account, account.usage.seven_day, ceilings.seven_day,
                 bar_cells);
  };
  const int bar_cells =
      std::clamp((width - cells(figures(0)) - cells(marks) - 2) / 2, 0, width >= 120 ? 20 : 10);
  Lines lines{spread(figures(bar_cells), marks, width)};
  for (const std::string& text : banners(ui, facts.overview)) {
    Line line = spread({' ' + text::one_line(text)}, {}, width);
    for (Span& span : line) {
      span = Span(span.text, Tone::warning, Face::marked,
                  [&ui] { open_queue_controls(ui, std::nullopt); });
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace cmdq::tui

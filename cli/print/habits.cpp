#include <cmath>
#include <numeric>

#include "cli/print/print.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

std::string shade_of(double use, double most) {
  constexpr std::array shades{"░░", "▒▒", "▓▓", "██"};
  return use < most / 25
             ? "· "
             : shades.at(std::min<std::size_t>(static_cast<std::size_t>(4 * use / most), 3));
}

void print_week(const Printer& out, const app::AccountsHabits& learnt) {
  const std::array days{phrase("Mon"), phrase("Tue"), phrase("Wed"), phrase("Thu"),
                        phrase("Fri"), phrase("Sat"), phrase("Sun")};
  const auto week = learnt.habits.week();
  double most = 0.1;
  for (const auto& day : week) {
    most = std::max(most, std::ranges::max(day));
  }
  out.say(message("habits_of", "{}: your own use by hour, from {} days", learnt.account,
                  learnt.habits.days_of_history()),
          Style::bold);
  out.line("     0     3     6     9     12    15    18    21", Style::dim);
  double all = 0;
  for (std::size_t day = 0; day < week.size(); ++day) {
    std::string row = out.words(days.at(day));
    row.append(5 - text::width(row), ' ');
    for (const double use : week.at(day)) {
      row += shade_of(use, most);
    }
    const double sum = std::accumulate(week.at(day).begin(), week.at(day).end(), 0.0);
    all += sum;
    out.line(row + "  " + std::to_string(std::lround(sum)) + '%');
  }
  out.say(message("habits_legend",
                  "█ is up to {}% of a 5-hour window in an hour, and each row ends in its sum. In "
                  "all you use {} of a week.",
                  std::lround(most), text::percent(all * learnt.habits.record().week_per_window)),
          Style::dim);
}

}  // namespace

void print_habits(const Printer& out, const std::vector<app::AccountsHabits>& all) {
  for (const app::AccountsHabits& learnt : all) {
    if (&learnt != &all.front()) {
      out.line();
    }
    if (learnt.habits.is_known()) {
      print_week(out, learnt);
    } else {
      out.say(message("habits_unknown",
                      "{}: nothing is kept for you yet. That takes a week of your own sessions, "
                      "with use on three days, and usage figures that show some of it; `cmdq usage "
                      "--refresh` asks for those.",
                      learnt.account));
    }
  }
}

}  // namespace cmdq::cli

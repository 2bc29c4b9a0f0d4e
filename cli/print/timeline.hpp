#pragma once

#include "app/reports/reports.hpp"
#include "cli/print/printer.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {

// Maps the time from now to the plan's last event onto a row of cells.
class Timeline {
 public:
  Timeline(const app::Plan& plan, std::size_t width)
      : cells_(width),
        from_(plan.at),
        to_(std::max<WallTime>(plan.at + Seconds(60), plan.back_at.value_or(plan.at))) {
    for (const Outlook& outlook : plan.forecast.outlooks) {
      to_ = std::max(to_, outlook.periods.empty() ? to_ : outlook.periods.back().to);
    }
  }

  WallTime end() const { return to_; }

  std::string scale(const Printer& out) const {
    const std::string last = out.words(text::local_minute(to_, from_));
    const std::string first = out.words(message("now", "now"));
    return first + ' ' +
           text::replace_all(std::string(cells_ - 2 - text::width(first + last), '-'), "-", "─") +
           ' ' + last;
  }

  std::string draw(const std::vector<Period>& periods, const char* mark) const {
    std::string row;
    for (std::size_t cell = 0; cell < cells_; ++cell) {
      row += std::ranges::any_of(periods,
                                 [&](const Period& period) {
                                   return cell_of(period.from) <= cell &&
                                          cell <= cell_of(period.to) && period.from <= to_;
                                 })
                 ? mark
                 : "·";
    }
    return row;
  }

 private:
  std::size_t cell_of(WallTime time) const {
    return std::min(
        static_cast<std::size_t>((time - from_) * static_cast<long>(cells_) / (to_ - from_)),
        cells_ - 1);
  }

  std::size_t cells_;
  WallTime from_;
  WallTime to_;
};

// plan.cpp. A row for each of that many tasks, and for the resets and the person's return.
Table timeline_table(const Printer& out, const app::Plan& plan, std::size_t cells,
                     std::size_t most_rows);
// What it rests on, and what is left at the person's return.
void print_plan_notes(const Printer& out, const app::Plan& plan);

}  // namespace cmdq::cli

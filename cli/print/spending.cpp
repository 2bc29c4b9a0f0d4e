#include <cmath>

#include "cli/print/print.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

// "950", "48k", "3.1M".
std::string rounded(std::int64_t count) {
  if (count < 10'000) {
    return std::to_string(count);
  }
  return count < 1'000'000
             ? std::to_string(count / 1000) + 'k'
             : std::to_string(count / 1'000'000) + '.' + std::to_string(count / 100'000 % 10) + 'M';
}

std::string time_of(const Spending& spending) {
  return text::span(std::chrono::ceil<Seconds>(spending.time));
}

std::vector<Styled> spending_row(const app::SpendingRow& row) {
  const Spending& each = row.spent;
  std::string subject = os::short_path(each.project);
  if (each.task) {
    subject = label(*each.task) + ' ' + os::Path(each.project).filename().string() + ": " +
              text::opening_line(row.prompt.value_or("(deleted)"), 80);
  }
  return {{describe_share(each.shares.five_hour, each.shares.is_estimate)},
          {describe_share(each.shares.seven_day, each.shares.is_estimate)},
          {rounded(each.tokens.input)},
          {rounded(each.tokens.cached)},
          {rounded(each.tokens.output)},
          {time_of(each)},
          {each.account},
          {subject}};
}

}  // namespace

std::string describe_share(double percent, bool is_estimate) {
  const long tenths = std::lround(percent * 10);
  return (is_estimate ? "~" : "") + std::to_string(tenths / 10) +
         (tenths % 10 == 0 ? "" : '.' + std::to_string(tenths % 10)) + '%';
}

Message describe_spending(const Spending& spending) {
  const Shares& shares = spending.shares;
  return message("spending", "{}{} of a 5-hour window, {} of the week, {} tokens, {}",
                 shares.is_estimate ? message("estimated", "an estimated ") : Message(),
                 describe_share(shares.five_hour, false), describe_share(shares.seven_day, false),
                 rounded(spending.tokens.input + spending.tokens.cached + spending.tokens.output),
                 time_of(spending));
}

void print_spending(const Printer& out, const std::vector<app::SpendingRow>& rows, Grouping by,
                    WallTime since) {
  const std::string period = "since " + text::local_minute(since, now()).english();
  if (rows.empty()) {
    out.line("Nothing has run " + period + ".");
    return;
  }
  Table table{headings({"5-HOUR", "WEEK", "IN", "CACHED", "OUT", "TIME", "ACCOUNT",
                        by == Grouping::task ? "TASK" : "PROJECT"})};
  std::ranges::transform(rows, std::back_inserter(table), spending_row);
  out.table(table);
  out.line("\nShares of a window, and tokens, " + period + ".", Style::dim);
  if (std::ranges::any_of(
          rows, [](const app::SpendingRow& row) { return row.spent.shares.is_estimate; })) {
    out.line("~ is an estimate: other work overlapped, or the usage before was unknown.",
             Style::dim);
  }
}

}  // namespace cmdq::cli

#include "cli/spending_view.hpp"

#include <cmath>

#include "cli/terminal.hpp"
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

std::vector<Styled> row_for(Context& context, const Spending& each) {
  const auto task = each.task ? context.store().find_task(*each.task) : std::nullopt;
  std::string subject = short_path(each.project);
  if (each.task) {
    subject = label(*each.task) + ' ' + os::Path(each.project).filename().string() + ": " +
              (task ? text::opening_line(task->prompt, 80) : "(deleted)");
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

Spending sum_of(const std::vector<Spending>& parts) {
  Spending sum;
  for (const Spending& part : parts) {
    sum.runs += part.runs;
    sum.time += part.time;
    sum.tokens += part.tokens;
    sum.shares += part.shares;
  }
  return sum;
}

json::Json spending_json(const Spending& spending) {
  return {{"runs", spending.runs},
          {"seconds", std::chrono::duration<double>(spending.time).count()},
          {"input_tokens", spending.tokens.input},
          {"cached_tokens", spending.tokens.cached},
          {"output_tokens", spending.tokens.output},
          {"five_hour_percent", spending.shares.five_hour},
          {"seven_day_percent", spending.shares.seven_day},
          {"estimated", spending.shares.is_estimate}};
}

void print_spending(Context& context, store::Grouping by, WallTime since) {
  const std::vector<Spending> all = context.store().spending(by, since);
  if (context.json) {
    json::print_array(all, [](const Spending& each) {
      json::Json item{{"task", each.task ? json::Json(number(*each.task)) : json::Json()},
                      {"path", each.project},
                      {"account", each.account}};
      item.update(spending_json(each));
      return item;
    });
    return;
  }
  const std::string period = "since " + text::local_minute(since, now());
  if (all.empty()) {
    print("Nothing has run " + period + ".");
    return;
  }
  std::vector<std::vector<Styled>> rows{
      headings({"5-HOUR", "WEEK", "IN", "CACHED", "OUT", "TIME", "ACCOUNT",
                by == store::Grouping::task ? "TASK" : "PROJECT"})};
  for (const Spending& each : all) {
    rows.push_back(row_for(context, each));
  }
  print_table(rows);
  print("\nShares of a window, and tokens, " + period + ".", Style::dim);
  if (sum_of(all).shares.is_estimate) {
    print("~ is an estimate: other work overlapped, or the usage before was unknown.", Style::dim);
  }
}

}  // namespace cmdq::cli

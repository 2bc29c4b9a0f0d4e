#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

const std::string sums =
    R"sql(count(*), sum(ended_at - started_at), sum(input_tokens), sum(cached_tokens),
  sum(output_tokens), sum(five_hour), sum(seven_day), max(is_estimate))sql";

Spending read_spending(Rows& row) {
  Spending sum;
  row.read(sum.task, sum.project, sum.account, sum.runs);
  sum.time = Millis(row.take<std::int64_t>());
  row.read(sum.tokens.input, sum.tokens.cached, sum.tokens.output, sum.shares.five_hour,
           sum.shares.seven_day, sum.shares.is_estimate);
  return sum;
}

std::optional<UsageWindow> read_window(Rows& row) {
  UsageWindow window;
  row.read(window.used_percent, window.resets_at, window.seen_at);
  return window.seen_at == WallTime() ? std::nullopt : std::optional(window);
}

}  // namespace

void Store::insert(const Run& run, const Expense& expense) {
  database_.execute(
      "INSERT INTO ledger (run, task, project, account, started_at, ended_at) VALUES (?1, ?2, ?3, "
      "?4, ?5, ?5)",
      run.id, run.task, run.project, run.account, run.started_at);
  save(run.id, expense, run.started_at);
}

Expense Store::expense_of(RunId run) {
  Expense expense;
  Rows row = database_.query(R"sql(
    SELECT input_tokens, cached_tokens, output_tokens, five_hour, seven_day, is_estimate,
      five_hour_used, five_hour_resets_at, five_hour_seen_at, seven_day_used, seven_day_resets_at, seven_day_seen_at
    FROM ledger WHERE run = ?)sql",
                             run);
  if (row.next()) {
    row.read(expense.tokens.input, expense.tokens.cached, expense.tokens.output,
             expense.shares.five_hour, expense.shares.seven_day, expense.shares.is_estimate);
    expense.metered.five_hour = read_window(row);
    expense.metered.seven_day = read_window(row);
  }
  return expense;
}

void Store::save(RunId run, const Expense& expense, WallTime up_to) {
  const UsageWindow hours = expense.metered.five_hour.value_or(UsageWindow());
  const UsageWindow week = expense.metered.seven_day.value_or(UsageWindow());
  database_.execute(R"sql(
    UPDATE ledger SET (ended_at, input_tokens, cached_tokens, output_tokens, five_hour, seven_day, is_estimate,
      five_hour_used, five_hour_resets_at, five_hour_seen_at, seven_day_used, seven_day_resets_at, seven_day_seen_at)
      = (max(started_at, ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE run = ?)sql",
                    up_to, expense.tokens.input, expense.tokens.cached, expense.tokens.output,
                    expense.shares.five_hour, expense.shares.seven_day, expense.shares.is_estimate,
                    hours.used_percent, hours.resets_at, hours.seen_at, week.used_percent,
                    week.resets_at, week.seen_at, run);
}

std::vector<Spending> Store::spending(Grouping by, WallTime since) {
  const std::string task = by == Grouping::task ? "task" : "NULL";
  return collect(database_.query("SELECT " + task + ", project, account, " + sums +
                                     " FROM ledger WHERE ended_at >= ? GROUP BY 1, 2, 3 ORDER BY "
                                     "sum(five_hour) DESC, sum(output_tokens) DESC",
                                 since),
                 read_spending);
}

std::vector<Spending> Store::spending_of(TaskId task) {
  return collect(
      database_.query("SELECT task, project, account, " + sums +
                          " FROM ledger WHERE task = ? GROUP BY account ORDER BY min(run)",
                      task),
      read_spending);
}

Consumption Store::consumption_of(TaskId task, std::optional<RunId> without_time_of) {
  Rows row = database_.query(R"sql(
    SELECT total(iif(run IS ?2, 0, max(l.ended_at - l.started_at, 0))), total(five_hour) FROM ledger l
    JOIN runs r ON r.id = run WHERE l.task = ?1 AND stage IN ('agent', 'review'))sql",
                             task, without_time_of);
  Consumption used;
  if (row.next()) {
    row.read(used.millis, used.quota);
  }
  return used;
}

std::vector<Spending> Store::spending_of_last_done(std::size_t count) {
  return collect(database_.query("SELECT task, project, account, " + sums + R"sql( FROM ledger
    WHERE task IN (SELECT DISTINCT task FROM ledger l
      WHERE coalesce((SELECT status = 'done' FROM tasks WHERE id = l.task), 1) ORDER BY run DESC LIMIT ?)
    GROUP BY task, account)sql",
                                 count),
                 read_spending);
}

}  // namespace cmdq::store

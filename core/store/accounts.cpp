#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

std::optional<UsageWindow> load_window(Database& database, const std::string& account,
                                       std::string_view period) {
  Rows rows = database.query(
      "SELECT used_percent, resets_at, seen_at FROM usage WHERE account = ? AND period = ?",
      account, period);
  if (!rows.next()) {
    return std::nullopt;
  }
  UsageWindow window;
  rows.read(window.used_percent, window.resets_at, window.seen_at);
  return window;
}

void save_window(Database& database, const std::string& account, std::string_view period,
                 const std::optional<UsageWindow>& window) {
  if (window) {
    database.execute("INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?)", account, period,
                     window->used_percent, window->resets_at, window->seen_at);
  }
}

}  // namespace

std::string Store::account_for_home(const std::string& home) {
  auto name = database_.value<std::string>("SELECT name FROM accounts WHERE home = ?", home);
  if (name.empty()) {
    const int known = database_.value<int>("SELECT count(*) FROM accounts");
    name = known == 0 ? "claude" : "claude-" + std::to_string(known + 1);
    database_.execute("INSERT INTO accounts (name, home) VALUES (?, ?)", name, home);
  }
  return name;
}

Account Store::account(const std::string& name) {
  Account account{.name = name};
  Rows rows = database_.query(
      "SELECT home, default_model, unexplained_failures, check_wanted, check_result, checked_at,"
      " plan, login, check_error, check_figures FROM accounts WHERE name = ?",
      name);
  if (!rows.next()) {
    rows.reject(name);
  }
  UsageCheck& check = account.check;
  rows.read(account.home, account.default_model, account.unexplained_failures, check.wanted,
            check.result, check.finished_at, check.plan, check.login, check.error, check.figures);
  account.usage = {.five_hour = load_window(database_, name, "five_hour"),
                   .seven_day = load_window(database_, name, "seven_day")};
  return account;
}

std::vector<Account> Store::accounts() {
  return collect(database_.query("SELECT name FROM accounts ORDER BY rowid"),
                 [&](Rows& row) { return account(row.take<std::string>()); });
}

void Store::save(const Account& account) {
  const UsageCheck& check = account.check;
  database_.execute(
      "UPDATE accounts SET default_model = ?, unexplained_failures = ?, check_wanted = ?,"
      " check_result = ?, checked_at = ?, plan = ?, login = ?, check_error = ?, check_figures = ? "
      "WHERE name = ?",
      account.default_model, account.unexplained_failures, check.wanted, check.result,
      check.finished_at, check.plan, check.login, check.error, check.figures, account.name);
  save_window(database_, account.name, "five_hour", account.usage.five_hour);
  save_window(database_, account.name, "seven_day", account.usage.seven_day);
}

std::vector<Hold> Store::holds() {
  return collect(
      database_.query(
          "SELECT account, kind, model_family, reason, advice, until, paid_overage,"
          " foreseen, raised_at, next_try, failed_tries, newest_run FROM holds ORDER BY rowid"),
      [](Rows& row) {
        Hold hold;
        Obstacle& obstacle = hold.obstacle;
        row.read(hold.account, obstacle.kind, obstacle.model_family, obstacle.reason,
                 obstacle.advice, obstacle.until, obstacle.paid_overage, obstacle.foreseen,
                 hold.raised_at, hold.next_try, hold.failed_tries, hold.newest_run);
        return hold;
      });
}

void Store::save(const std::vector<Hold>& holds) {
  database_.execute("DELETE FROM holds");
  for (const Hold& hold : holds) {
    const Obstacle& obstacle = hold.obstacle;
    database_.execute("INSERT INTO holds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", hold.account,
                      obstacle.kind, obstacle.model_family, obstacle.reason, obstacle.advice,
                      obstacle.until, obstacle.paid_overage, obstacle.foreseen, hold.raised_at,
                      hold.next_try, hold.failed_tries, hold.newest_run);
  }
}

}  // namespace cmdq::store

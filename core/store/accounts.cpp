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

std::optional<std::string> Store::find_account(Agent agent, const std::string& home) {
  return database_.value<std::optional<std::string>>(
      "SELECT name FROM accounts WHERE agent = ? AND home = ?", agent, home);
}

bool Store::has_account(const std::string& name) {
  return database_.value<bool>("SELECT 1 FROM accounts WHERE name = ?", name);
}

std::string Store::unused_account_name(Agent agent) {
  const std::string stem(name_of(agent));
  std::string name = stem;
  for (int serial = 2; has_account(name); ++serial) {
    name = stem + '-' + std::to_string(serial);
  }
  return name;
}

std::string Store::account_for_home(Agent agent, const std::string& home) {
  if (auto known = find_account(agent, home)) {
    return std::move(*known);
  }
  std::string name = unused_account_name(agent);
  database_.execute("INSERT INTO accounts (name, agent, home) VALUES (?, ?, ?)", name, agent, home);
  return name;
}

void Store::rename_account(const std::string& from, const std::string& to) {
  database_.execute("UPDATE accounts SET name = ?2 WHERE name = ?1", from, to);
  for (const std::string table : {"usage", "holds", "conversations", "runs", "ledger",
                                  "past_windows", "own_tokens", "habits"}) {
    database_.execute("UPDATE " + table + " SET account = ?2 WHERE account = ?1", from, to);
  }
  database_.execute("UPDATE tasks SET fallback_account = ?2 WHERE fallback_account = ?1", from, to);
  rename_account_in_routines(from, to);
  database_.execute("UPDATE tasks SET reviewer_account = ?2 WHERE reviewer_account = ?1", from, to);
  database_.execute(
      "UPDATE tasks SET handover = json_set(handover, '$.account', ?2) WHERE "
      "json_extract(handover, '$.account') = ?1",
      from, to);
}

bool Store::is_account_in_use(const std::string& name) {
  return database_.value<bool>(
      "SELECT 1 FROM conversations WHERE account = ?1"
      " UNION ALL SELECT 1 FROM tasks WHERE ?1 IN (fallback_account, reviewer_account) OR "
      "json_extract(handover, "
      "'$.account') = ?1"
      " UNION ALL SELECT 1 FROM routines, json_tree(pattern) WHERE key = 'account' AND atom = ?1"
      " UNION ALL SELECT 1 FROM runs WHERE account = ?1 AND ended_at IS NULL LIMIT 1",
      name);
}

void Store::erase_account(const std::string& name) {
  database_.execute("DELETE FROM accounts WHERE name = ?", name);
  for (const std::string table : {"usage", "holds", "past_windows", "own_tokens", "habits"}) {
    database_.execute("DELETE FROM " + table + " WHERE account = ?", name);
  }
}

Account Store::account(const std::string& name) {
  Account account{.name = name};
  Rows rows = database_.query(
      "SELECT agent, home, default_model, unexplained_failures, check_wanted, check_result, "
      "checked_at,"
      " plan, login, check_error, check_figures FROM accounts WHERE name = ?",
      name);
  if (!rows.next()) {
    rows.reject(name);
  }
  UsageCheck& check = account.check;
  rows.read(account.agent, account.home, account.default_model, account.unexplained_failures,
            check.wanted, check.result, check.finished_at, check.plan, check.login, check.error,
            check.figures);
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
  note_window(account.name, account.usage.five_hour.value_or(UsageWindow()), false);
  note_window(account.name, account.usage.seven_day.value_or(UsageWindow()), true);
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

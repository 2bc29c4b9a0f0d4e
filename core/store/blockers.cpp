// The tasks that cannot start as they are set up, and the clients' answers that decide it.

#include "core/store/in_turn.hpp"
#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

// All that the broker looks at before it starts a task, apart from its path.
const std::string set_up_of_task =
    "(SELECT account FROM conversations WHERE id = conversation), fallback_account, "
    "reviewer_account, search_path,"
    " executable, stage, run_now, owns_path, iif(left_in IS NULL, NULL, tasks.id),"
    " (SELECT shell FROM task_shells WHERE task = tasks.id)";

}  // namespace

void Store::block(const BlockedTask& task) {
  unblock(task.id);
  database_.execute(
      "INSERT OR IGNORE INTO blockers SELECT id, ?1, ?2, ?3, ?4, ?5 FROM tasks"
      " INDEXED BY tasks_in_turn"
      " WHERE " +
          in_turn +
          " AND path = (SELECT path FROM tasks WHERE id = ?1)"
          " AND (" +
          set_up_of_task + ") IS (SELECT " + set_up_of_task + " FROM tasks WHERE id = ?1)",
      task.id, task.is_fallback, task.blocker.reason, task.blocker.advice, task.blocker.may_pass);
}

void Store::unblock(TaskId id) {
  database_.execute("DELETE FROM blockers WHERE task = ?1 OR sample = ?1", id);
}

std::vector<BlockedTask> Store::blocked_tasks() {
  return collect(database_.query("SELECT task, is_fallback, reason, advice, may_pass FROM blockers"
                                 " WHERE task = sample ORDER BY task"),
                 [](Rows& row) {
                   BlockedTask task;
                   row.read(task.id, task.is_fallback, task.blocker.reason, task.blocker.advice,
                            task.blocker.may_pass);
                   return task;
                 });
}

void Store::add_blocker_to(Candidate& task) {
  Rows row = database_.query(
      "SELECT is_fallback, reason, advice, may_pass FROM blockers WHERE task = ?", task.id);
  if (!row.next()) {
    return;
  }
  if (row.take<bool>()) {
    task.fallback.reset();
  } else {
    Blocker& blocker = task.blocker.emplace();
    row.read(blocker.reason, blocker.advice, blocker.may_pass);
  }
}

std::optional<ClientReport> Store::client_report(const std::string& fingerprint) {
  Rows row = database_.query(
      "SELECT at, version, login, is_billed, key_variable, withheld, troubles_in_a_row, trouble,"
      " advice, may_pass FROM client_reports WHERE fingerprint = ?",
      fingerprint);
  if (!row.next()) {
    return std::nullopt;
  }
  ClientReport report;
  row.read(report.at, report.version, report.login, report.is_billed, report.key_variable,
           report.withheld, report.troubles_in_a_row);
  if (auto reason = row.take<std::optional<Message>>()) {
    report.trouble = {
        .reason = std::move(*reason), .advice = row.take<Message>(), .may_pass = row.take<bool>()};
  }
  return report;
}

void Store::save(const std::string& fingerprint, const ClientReport& report) {
  database_.execute("DELETE FROM client_reports WHERE at < ?", report.at - std::chrono::days(1));
  database_.execute("REPLACE INTO client_reports VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    fingerprint, report.at, report.version, report.login, report.is_billed,
                    report.key_variable, report.withheld, report.troubles_in_a_row,
                    report.trouble ? std::optional(report.trouble->reason) : std::nullopt,
                    report.trouble.value_or(Blocker()).advice,
                    report.trouble && report.trouble->may_pass);
}

void Store::forget_blockers() {
  database_.execute("DELETE FROM blockers");
  database_.execute("DELETE FROM client_reports");
}

}  // namespace cmdq::store

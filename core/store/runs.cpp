#include "core/store/store.hpp"

namespace cmdq::store {

void Store::insert(Run& run) {
  database_.execute(
      "INSERT INTO runs (task, conversation, agent, account, path, model, manual, started_at,"
      " started_awake, stage, spare, project) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      run.task, run.conversation, run.agent, run.account, run.path, run.model, run.manual,
      run.started_at, run.started_awake, run.stage, run.is_spare, run.project);
  run.id = RunId{database_.last_inserted_id()};
}

void Store::save(const Run& run) {
  database_.execute("UPDATE runs SET model = ?, stop_reason = ?, background_tasks = ? WHERE id = ?",
                    run.model, run.stop_reason, run.background_tasks, run.id);
}

void Store::end_run(RunId id, WallTime at) {
  database_.execute("UPDATE runs SET ended_at = ? WHERE id = ?", at, id);
}

void Store::erase(RunId id) {
  database_.execute("DELETE FROM runs WHERE id = ?", id);
}

std::vector<Run> Store::active_runs() {
  return collect(
      database_.query(
          "SELECT id, task, conversation, agent, account, path, model, stop_reason, manual,"
          " background_tasks, started_at, started_awake, stage, spare, project FROM runs"
          " WHERE ended_at IS NULL ORDER BY id"),
      [](Rows& row) {
        Run run;
        row.read(run.id, run.task, run.conversation, run.agent, run.account, run.path, run.model,
                 run.stop_reason, run.manual, run.background_tasks, run.started_at,
                 run.started_awake, run.stage, run.is_spare, run.project);
        return run;
      });
}

std::vector<RunId> Store::all_run_ids() {
  return collect(database_.query("SELECT id FROM runs"),
                 [](Rows& row) { return row.take<RunId>(); });
}

std::vector<PastRun> Store::runs_of(TaskId task) {
  return collect(database_.query("SELECT id, agent, stage, started_at, ended_at IS NULL FROM runs "
                                 "WHERE task = ? ORDER BY id",
                                 task),
                 [](Rows& row) {
                   PastRun run;
                   row.read(run.id, run.agent, run.stage, run.started_at, run.alive);
                   return run;
                 });
}

std::optional<std::string> Store::model_of_last_run(TaskId task) {
  return database_.value<std::optional<std::string>>(
      "SELECT model FROM runs WHERE task = ? AND stage = 'agent' ORDER BY id DESC LIMIT 1", task);
}

RunId Store::newest_run() {
  // Not max(id), which falls when tasks are deleted.
  return database_.value<RunId>("SELECT seq FROM sqlite_sequence WHERE name = 'runs'");
}

}  // namespace cmdq::store

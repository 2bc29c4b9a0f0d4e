#include "core/store/json_members.hpp"
#include "core/store/store.hpp"

namespace cmdq {

static void to_json(nlohmann::json& json, const AgentAccount& whose) {
  json = {{"agent", name_of(whose.agent)}, {"account", whose.account}};
}

static void from_json(const nlohmann::json& json, AgentAccount& whose) {
  whose = {from_name<Agent>(json.at("agent").get<std::string>()).value_or(Agent::claude),
           json.at("account")};
}

}  // namespace cmdq

namespace cmdq::store {
namespace {

const std::string select_routine =
    "SELECT id, next_at, is_paused, failures, last_task, every, pattern FROM routines ";

void for_each_of_pattern(auto& routine, const auto& visit) {
  auto& options = routine.options;
  visit("prompt", routine.prompt);
  visit("project", routine.project);
  visit("account", routine.account);
  visit("in_worktree", routine.in_worktree);
  visit("base", routine.base);
  visit("model", options.model);
  visit("effort", options.effort);
  visit("permission_mode", options.permission_mode);
  visit("allow", options.allow);
  visit("search_path", options.search_path);
  visit("executable", options.executable);
  visit("check", options.check);
  visit("fallback", options.fallback);
  visit("spare", options.is_spare);
  visit("reviewer", options.reviewer);
  visit("max_time", options.caps.time);
  visit("max_quota", options.caps.quota);
  visit("tags", options.tags);
}

Routine read_routine(Rows& row) {
  Routine routine;
  row.read(routine.id, routine.next_at, routine.is_paused, routine.failures, routine.last_task,
           routine.every);
  const auto text = row.take<std::string>();
  try {
    const nlohmann::json pattern = nlohmann::json::parse(text);
    for_each_of_pattern(routine, Read{pattern});
    routine.priority =
        from_name<Priority>(pattern.value("priority", "")).value_or(Priority::normal);
    routine.options.delivery =
        from_name<Delivery>(pattern.value("delivery", "")).value_or(Delivery::keep);
  } catch (const nlohmann::json::exception&) {
    row.reject(text);
  }
  return routine;
}

}  // namespace

void Store::save(Routine& routine) {
  nlohmann::json pattern{{"priority", name_of(routine.priority)},
                         {"delivery", name_of(routine.options.delivery)}};
  for_each_of_pattern(routine, Write{pattern});
  database_.execute(
      "REPLACE INTO routines VALUES (nullif(?1, 0), ?, ?, ?, ?, (SELECT shell FROM routines WHERE "
      "id = ?1), ?, ?)",
      routine.id, routine.next_at, routine.is_paused, routine.failures, routine.last_task,
      routine.every, pattern.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  routine.id = RoutineId{database_.last_inserted_id()};
}

void Store::save_shell(RoutineId routine, const Shell& shell) {
  database_.execute("UPDATE routines SET shell = ? WHERE id = ?", id_of(shell), routine);
}

void Store::give_shell_of(RoutineId routine, TaskId task) {
  database_.execute(
      "REPLACE INTO task_shells SELECT ?, shell FROM routines WHERE id = ? AND shell IS NOT NULL",
      task, routine);
}

void Store::erase(RoutineId id) {
  database_.execute("DELETE FROM routines WHERE id = ?", id);
}

std::optional<Routine> Store::find_routine(RoutineId id) {
  Rows row = database_.query(select_routine + "WHERE id = ?", id);
  return row.next() ? std::optional(read_routine(row)) : std::nullopt;
}

std::vector<Routine> Store::routines() {
  return collect(database_.query(select_routine + "ORDER BY id"), read_routine);
}

std::optional<WallTime> Store::next_routine_time() {
  return database_.value<std::optional<WallTime>>(
      "SELECT min(next_at) FROM routines WHERE NOT is_paused");
}

void Store::rename_account_in_routines(const std::string& from, const std::string& to) {
  for (const std::string place :
       {"$.account.account", "$.fallback.account", "$.reviewer.account"}) {
    database_.execute(
        "UPDATE routines SET pattern = json_set(pattern, ?1, ?3) WHERE json_extract(pattern, ?1) = "
        "?2",
        place, from, to);
  }
}

}  // namespace cmdq::store

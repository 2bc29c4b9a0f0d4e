// The order of the waiting tasks: their positions, and picking those that could start next.

#include <set>
#include <utility>

#include "core/store/in_turn.hpp"
#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

// Spelt out, so that SQLite need not read the history.
const std::string not_done =
    "status IN ('todo', 'queued', 'running', 'waiting_limit', 'interrupted', 'needs_input',"
    " 'failed', 'cancelled')";

// The step that task `t` waits for. One that has begun finishes first, whatever came in between.
const std::string open_step = R"sql(CASE
  WHEN t.parent IS NULL OR t.owns_path THEN NULL
  WHEN (SELECT status FROM tasks WHERE id = t.parent) != 'done' THEN t.parent
  ELSE (SELECT id FROM tasks WHERE parent = t.parent AND step < t.step AND status != 'done'
        ORDER BY step LIMIT 1) END)sql";

// A named model may be an alias, so once the task has run, the model that it got counts.
const std::string select_candidate = R"sql(
SELECT t.id, conversation, account, t.path, coalesce(t.project, t.path),
       lower(coalesce(iif(prompt_delivered, c.model, NULL), t.model,
         (SELECT model FROM runs WHERE task = t.parent AND stage = 'agent' AND account = c.account ORDER BY id DESC LIMIT 1),
         c.model, default_model)),
       session_id, run_now, owns_path, parent IS NOT NULL, position,
       (SELECT coalesce(max(id), 0) FROM runs WHERE task = t.id), start_at, retry_at,
    stage = 'agent' OR NOT prompt_delivered OR follow_up IS NOT NULL, spare, fallback_account, priority,
    iif(stage = 'review' AND prompt_delivered AND follow_up IS NULL, reviewer_account, NULL), )sql" +
                                     open_step + R"sql(
FROM tasks t CROSS JOIN conversations c ON c.id = t.conversation
LEFT JOIN accounts a ON a.name = c.account WHERE t.id = ?)sql";

const std::string next_path = "SELECT path FROM tasks INDEXED BY tasks_in_turn WHERE " + in_turn +
                              " AND path > ? ORDER BY path LIMIT 1";

const std::string line_in_path =
    "SELECT id, conversation, spare AND NOT owns_path FROM tasks t INDEXED BY tasks_in_turn "
    "WHERE " +
    in_turn + " AND path = ?1 AND (start_at IS NULL OR start_at <= ?2) AND (" + open_step +
    ") IS NULL AND (owns_path OR parent IS NOT NULL OR NOT EXISTS (SELECT 1 FROM blockers"
    " WHERE task = t.id AND NOT is_fallback)) ORDER BY owns_path DESC, parent IS NULL, priority, "
    "position";

const std::string asked_for_or_next_due =
    "SELECT id FROM tasks INDEXED BY tasks_to_run_now WHERE run_now UNION ALL SELECT id FROM ("
    "SELECT id FROM tasks INDEXED BY tasks_by_start WHERE start_at > ? AND " +
    in_turn + " ORDER BY start_at LIMIT 1)";

}  // namespace

std::vector<Candidate> Store::contenders(WallTime now,
                                         const std::function<void(Candidate&)>& inspect) {
  std::vector<Candidate> found;
  std::set<TaskId> known;
  const auto take = [&](TaskId id) -> const Candidate& {
    known.insert(id);
    inspect(found.emplace_back(candidate(id)));
    return found.back();
  };

  for (auto path = database_.value<std::string>(next_path, ""); !path.empty();
       path = database_.value<std::string>(next_path, path)) {
    std::set<ConversationId> open_elsewhere;
    bool has_spare = false;
    for (Rows line = database_.query(line_in_path, path, now); line.next();) {
      const auto id = line.take<TaskId>();
      if (open_elsewhere.contains(line.take<ConversationId>()) ||
          (line.take<bool>() && std::exchange(has_spare, true))) {
        continue;
      }
      if (const Candidate& task = take(id); task.yields_to_open_session()) {
        open_elsewhere.insert(task.conversation);
      } else if (!task.owns_path && !task.is_spare) {
        break;
      }
    }
  }
  for (Rows rows = database_.query(asked_for_or_next_due, now); rows.next();) {
    if (const auto id = rows.take<TaskId>(); !known.contains(id)) {
      take(id);
    }
  }
  return found;
}

Candidate Store::candidate(TaskId id) {
  Rows row = database_.query(select_candidate, id);
  if (!row.next()) {
    row.reject(label(id));
  }
  Candidate task;
  row.read(task.id, task.conversation, task.account, task.path, task.project, task.model,
           task.session_id, task.run_now, task.owns_path, task.is_child, task.position,
           task.last_run, task.start_at, task.retry_at, task.needs_agent, task.is_spare,
           task.fallback);
  task.priority = row.take_ordinal<Priority>();
  if (const auto reviewer = row.take<std::optional<std::string>>()) {
    task.account = *reviewer;
    task.model = database_.value<std::optional<std::string>>(
        "SELECT lower(default_model) FROM accounts WHERE name = ?", *reviewer);
    task.needs_agent = true;
    task.fallback.reset();
  }
  if (const auto step = row.take<std::optional<TaskId>>()) {
    task.after = {.id = *step, .status = status_of(*step).value_or(Status::cancelled)};
  } else if (const std::vector<OpenStep> links = open_links(id); !links.empty()) {
    task.after = links.front();
  }
  add_blocker_to(task);
  return task;
}

std::int64_t Store::new_first_position() {
  return database_.value<std::int64_t>("SELECT min(position) - 1 FROM tasks WHERE " + not_done);
}

std::int64_t Store::new_last_position() {
  database_.execute("UPDATE counters SET last_position = last_position + 1");
  return database_.value<std::int64_t>("SELECT last_position FROM counters");
}

void Store::make_room_at(std::int64_t position, std::optional<std::int64_t> vacated) {
  new_last_position();
  database_.execute("UPDATE tasks SET position = position + 1 WHERE " + not_done +
                        " AND position >= ?1 AND (?2 IS NULL OR ?2 < ?1 OR position < ?2)",
                    position, vacated);
}

}  // namespace cmdq::store

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/store/store.hpp"

namespace cmdq {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Denial, tool, subject, rules)
}

namespace cmdq::store {
namespace {

// Word for word the condition of the index tasks_in_turn, or SQLite would not use that.
const std::string waiting = "status IN ('queued', 'waiting_limit', 'interrupted')";

const std::string select_task = R"sql(
SELECT t.id, prompt, t.model, effort, permission_mode, search_path,
       c.id, account, t.path, session_id, c.model,
       status, reason, owns_path, retry_at, failed_attempts, times_held, runs,
       prompt_delivered, follow_up,
       response, created_at, started_at, finished_at, allow, denials, warnings
FROM tasks t CROSS JOIN conversations c ON c.id = t.conversation )sql";

const std::string select_candidate = R"sql(
SELECT t.id, account, t.path, lower(coalesce(c.model, t.model, default_model)), owns_path,
       position, (SELECT coalesce(max(id), 0) FROM runs WHERE task = t.id), retry_at
FROM tasks t CROSS JOIN conversations c ON c.id = t.conversation
LEFT JOIN accounts a ON a.name = c.account )sql";

template <class Item>
std::string as_json(const std::vector<Item>& items) {
  return nlohmann::json(items).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Item>
void read_json(Rows& row, std::vector<Item>& items) {
  const auto text = row.take<std::string>();
  try {
    nlohmann::json::parse(text).get_to(items);
  } catch (const nlohmann::json::exception&) {
    row.reject(text);
  }
}

Task read_task(Rows& row) {
  Task task;
  RunOptions& options = task.options;
  Conversation& conversation = task.conversation;
  row.read(task.id, task.prompt, options.model, options.effort, options.permission_mode,
           options.search_path);
  row.read(conversation.id, conversation.account, conversation.path, conversation.session_id,
           conversation.model);
  row.read(task.status, task.reason, task.owns_path, task.retry_at, task.failed_attempts,
           task.times_held, task.runs, task.prompt_delivered, task.follow_up, task.response,
           task.created_at, task.started_at, task.finished_at);
  read_json(row, options.allow);
  read_json(row, task.denials);
  read_json(row, task.warnings);
  return task;
}

Candidate read_candidate(Rows& row) {
  Candidate task;
  row.read(task.id, task.account, task.path, task.model, task.owns_path, task.position,
           task.last_run, task.retry_at);
  return task;
}

}  // namespace

void Store::insert(Task& task) {
  Conversation& conversation = task.conversation;
  database_.execute("INSERT INTO conversations (account, path) VALUES (?, ?)", conversation.account,
                    conversation.path);
  conversation.id = ConversationId{database_.last_inserted_id()};
  const RunOptions& options = task.options;
  database_.execute(
      "INSERT INTO tasks (conversation, path, status, position, created_at, model, effort,"
      " permission_mode, search_path, allow, prompt) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      conversation.id, conversation.path, task.status, next_position(), task.created_at,
      options.model, options.effort, options.permission_mode, options.search_path,
      as_json(options.allow), task.prompt);
  task.id = TaskId{database_.last_inserted_id()};
}

void Store::save(const Task& task) {
  database_.execute(
      "UPDATE tasks SET status = ?, reason = ?, owns_path = ?, retry_at = ?, failed_attempts = ?,"
      " times_held = ?, runs = ?, prompt_delivered = ?, follow_up = ?, response = ?, started_at = "
      "?,"
      " finished_at = ?, allow = ?, denials = ?, warnings = ? WHERE id = ?",
      task.status, task.reason, task.owns_path, task.retry_at, task.failed_attempts,
      task.times_held, task.runs, task.prompt_delivered, task.follow_up, task.response,
      task.started_at, task.finished_at, as_json(task.options.allow), as_json(task.denials),
      as_json(task.warnings), task.id);
  database_.execute("UPDATE conversations SET session_id = ?, model = ? WHERE id = ?",
                    task.conversation.session_id, task.conversation.model, task.conversation.id);
}

void Store::move_to_end(TaskId id) {
  database_.execute("UPDATE tasks SET position = ? WHERE id = ?", next_position(), id);
}

void Store::release_tasks_held_alone() {
  database_.execute("UPDATE tasks SET retry_at = NULL WHERE status = 'queued' AND times_held > 0");
}

std::int64_t Store::next_position() {
  database_.execute("UPDATE counters SET last_position = last_position + 1");
  return database_.value<std::int64_t>("SELECT last_position FROM counters");
}

void Store::erase(const Task& task) {
  database_.execute("DELETE FROM tasks WHERE id = ?", task.id);
  database_.execute("DELETE FROM conversations WHERE id = ?", task.conversation.id);
}

std::optional<Task> Store::find_task(TaskId id) {
  Rows rows = database_.query(select_task + "WHERE t.id = ?", id);
  return rows.next() ? std::optional(read_task(rows)) : std::nullopt;
}

Task Store::task(TaskId id) {
  if (auto found = find_task(id)) {
    return std::move(*found);
  }
  throw std::invalid_argument("there is no task " + label(id) + ". `cmdq list --all` shows them.");
}

std::optional<Status> Store::status_of(TaskId id) {
  return database_.value<std::optional<Status>>("SELECT status FROM tasks WHERE id = ?", id);
}

std::vector<Task> Store::tasks(const TaskFilter& filter) {
  std::string condition = "(?1 IS NULL OR path = ?1)";
  if (!filter.statuses.empty()) {
    condition += " AND status IN (NULL";
    for (const Status status : filter.statuses) {
      condition.append(", '").append(name_of(status)).append("'");
    }
    condition += ")";
  }
  return collect(
      database_.query(select_task + "WHERE t.id IN (SELECT id FROM tasks WHERE " + condition +
                          " ORDER BY id DESC LIMIT coalesce(?2, -1)) ORDER BY t.id",
                      filter.path, filter.newest),
      read_task);
}

std::vector<Task> Store::open_and_recent_tasks(std::size_t finished) {
  return collect(database_.query(select_task + R"sql(WHERE t.id IN (
      SELECT id FROM tasks
      WHERE status IN ('todo', 'queued', 'running', 'waiting_limit', 'interrupted', 'needs_input')
      UNION ALL SELECT id FROM (
        SELECT id FROM tasks WHERE finished_at IS NOT NULL ORDER BY finished_at DESC LIMIT ?))
    ORDER BY t.id)sql",
                                 finished),
                 read_task);
}

std::vector<TaskId> Store::open_task_ids() {
  return collect(database_.query("SELECT id FROM tasks WHERE status IN ('queued', 'running',"
                                 " 'waiting_limit', 'interrupted', 'needs_input') ORDER BY id"),
                 [](Rows& row) { return row.take<TaskId>(); });
}

std::map<Status, std::size_t> Store::counts() {
  std::map<Status, std::size_t> counts;
  for (Rows rows = database_.query("SELECT status, count FROM status_counts WHERE count > 0");
       rows.next();) {
    const auto status = rows.take<Status>();
    counts[status] = rows.take<std::size_t>();
  }
  return counts;
}

std::vector<Candidate> Store::first_in_each_path() {
  const std::string first_after_path =
      select_candidate + "WHERE t.id = (SELECT id FROM tasks INDEXED BY tasks_in_turn WHERE " +
      waiting + " AND path > ? ORDER BY path, owns_path DESC, position LIMIT 1)";
  std::vector<Candidate> firsts;
  while (true) {
    Rows rows = database_.query(first_after_path, firsts.empty() ? "" : firsts.back().path);
    if (!rows.next()) {
      return firsts;
    }
    firsts.push_back(read_candidate(rows));
  }
}

Candidate Store::candidate(TaskId id) {
  Rows rows = database_.query(select_candidate + "WHERE t.id = ?", id);
  if (!rows.next()) {
    rows.reject(label(id));
  }
  return read_candidate(rows);
}

}  // namespace cmdq::store

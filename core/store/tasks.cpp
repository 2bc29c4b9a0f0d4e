#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/store/findings.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Denial, tool, subject, rules)

// Of the options it has only those that a move changes. An empty text stands for none.
static void to_json(nlohmann::json& json, const Handover& handover) {
  const RunOptions& options = handover.options;
  json = {{"at", handover.at.time_since_epoch().count()},
          {"agent", name_of(handover.from.agent)},
          {"account", handover.from.account},
          {"session_id", handover.from.session_id.value_or("")},
          {"last_model", handover.from.model.value_or("")},
          {"model", options.model.value_or("")},
          {"effort", options.effort.value_or("")},
          {"permission_mode", options.permission_mode.value_or("")},
          {"executable", options.executable.value_or("")},
          {"allow", options.allow},
          {"had_begun", handover.had_begun},
          {"follow_up", handover.follow_up.value_or("")},
          {"is_pending", handover.is_pending}};
}

static void from_json(const nlohmann::json& json, Handover& handover) {
  const auto text = [&](const char* name) {
    const auto value = json.at(name).get<std::string>();
    return value.empty() ? std::nullopt : std::optional(value);
  };
  handover = {
      .at = WallTime(Millis(json.at("at").get<std::int64_t>())),
      .from = {.agent =
                   from_name<Agent>(json.at("agent").get<std::string>()).value_or(Agent::claude),
               .account = json.at("account"),
               .session_id = text("session_id"),
               .model = text("last_model")},
      .options = {.model = text("model"),
                  .effort = text("effort"),
                  .permission_mode = text("permission_mode"),
                  .allow = json.at("allow"),
                  .executable = text("executable")},
      .had_begun = json.at("had_begun"),
      .follow_up = text("follow_up"),
      .is_pending = json.at("is_pending")};
}

}  // namespace cmdq

namespace cmdq::store {
namespace {

// The columns that hold one of the task's fields as it is. Reading and writing both go by these
// two.
template <class AnyTask, class Visit>
void visit_brief_columns(AnyTask& task, const Visit& column) {
  column("conversation", task.conversation.id);
  column("path", task.conversation.path);
  column("prompt", task.prompt);
  column("targets_session", task.targets_session);
  column("priority", task.priority);
  column("position", task.position);
  column("parent", task.parent);
  column("step", task.step);
  column("start_at", task.start_at);
  column("run_now", task.run_now);
  column("model", task.options.model);
  column("spare", task.options.is_spare);
  column("delivery", task.options.delivery);
  column("tags", task.options.tags);
  column("comes_after", task.after);
  column("is_foreign", task.source.is_foreign);
  column("routine", task.routine);
  column("status", task.status);
  column("reason", task.reason);
  column("owns_path", task.owns_path);
  column("retry_at", task.retry_at);
  column("created_at", task.created_at);
  column("parked_at", task.parked_at);
  column("started_at", task.started_at);
}

template <class AnyTask, class Visit>
void visit_other_columns(AnyTask& task, const Visit& column) {
  column("key", task.key);
  column("effort", task.options.effort);
  column("permission_mode", task.options.permission_mode);
  column("allow", task.options.allow);
  column("images", task.options.images);
  column("search_path", task.options.search_path);
  column("executable", task.options.executable);
  column("own_check", task.options.check);
  column("max_time", task.options.caps.time);
  column("max_quota", task.options.caps.quota);
  column("source", task.source.place);
  column("source_note", task.source.note);
  column("millis_before", task.used_before.millis);
  column("quota_before", task.used_before.quota);
  column("failed_attempts", task.failed_attempts);
  column("times_held", task.times_held);
  column("runs", task.runs);
  column("has_failed", task.has_failed);
  column("handed_off", task.handed_off);
  column("prompt_delivered", task.prompt_delivered);
  column("follow_up", task.follow_up);
  column("last_follow_up", task.last_follow_up);
  column("last_words", task.last_words);
  column("unanswered_reply", task.unanswered_reply);
  column("answered_replies", task.answered_replies);
  column("is_changing_session", task.is_changing_session);
  column("handover", task.handover);
  column("stage", task.stage);
  column("last_check", task.check.command);
  column("check_passed", task.check.has_passed);
  column("check_rounds", task.check.rounds);
  column("footprint", task.footprint);
  column("findings", task.findings);
  column("landing", task.landing);
  column("response", task.response);
  column("denials", task.denials);
  column("warnings", task.warnings);
  column("left_out", task.left_out);
  column("finished_at", task.finished_at);
}

// As in the migration that made the table prompt_tails.
constexpr std::size_t prompt_head_bytes = 1024;

const Task& any_task() {
  static const Task any;
  return any;
}

const std::string brief_columns = [] {
  std::string names;
  visit_brief_columns(any_task(), [&](const char* name, const auto& /*field*/) {
    names.append("t.").append(name).append(", ");
  });
  return names + "t.fallback_agent, t.fallback_account";
}();

const std::string stored_columns = [] {
  std::string names = brief_columns + ", ";
  visit_other_columns(any_task(), [&](const char* name, const auto& /*field*/) {
    names.append("t.").append(name).append(", ");
  });
  return names + "t.reviewer_agent, t.reviewer_account";
}();

std::string select_with(const std::string& columns) {
  return "SELECT t.id, agent, account, session_id, c.model, worktree, " + columns +
         " FROM tasks t CROSS JOIN conversations c ON c.id = conversation"
         " LEFT JOIN accounts ON name = account ";
}

const std::string select_task = select_with(stored_columns);
const std::string select_brief_task = select_with(brief_columns);

const std::string& select_for(Extent extent) {
  return extent == Extent::brief ? select_brief_task : select_task;
}

// The last four follow from the rest, and are there for queries.
std::string statement_to_write(bool is_new) {
  const std::string columns =
      text::replace_all(stored_columns, "t.", "") + ", left_in, merged_as, releases, project";
  std::string values = "(?";
  for (auto commas = std::ranges::count(columns, ','); commas > 0; --commas) {
    values += ", ?";
  }
  return is_new ? "INSERT INTO tasks (" + columns + ", id) VALUES " + values + ", ?)"
                : "UPDATE tasks SET (" + columns + ") = " + values + ") WHERE id = ?";
}

template <class Value>
std::string as_json(const Value& value) {
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Value>
void parse_into(Value& value, const std::string& text, const Rows& row) {
  try {
    nlohmann::json::parse(text).get_to(value);
  } catch (const nlohmann::json::exception&) {
    row.reject(text);
  }
}

template <class Field>
concept StoredAsJson = std::same_as<Field, Findings> || std::same_as<Field, Landing> ||
                       std::same_as<Field, std::vector<typename Field::value_type>>;

template <class Field>
void read_column(Rows& row, Field& field) {
  if constexpr (std::same_as<Field, Priority>) {
    field = row.take_ordinal<Priority>();
  } else if constexpr (std::same_as<Field, std::optional<Handover>>) {
    if (const auto text = row.take<std::optional<std::string>>()) {
      parse_into(field.emplace(), *text, row);
    }
  } else if constexpr (StoredAsJson<Field>) {
    if (const auto text = row.take<std::string_view>(); text != "[]" && text != "{}") {
      parse_into(field, std::string(text), row);
    }
  } else {
    row.read(field);
  }
}

template <class Field>
void bind_column(Rows& row, const Field& field) {
  if constexpr (std::same_as<Field, Priority>) {
    row.bind(static_cast<int>(field));
  } else if constexpr (std::same_as<Field, std::optional<Handover>>) {
    row.bind(field ? std::optional(as_json(*field)) : std::nullopt);
  } else if constexpr (StoredAsJson<Field>) {
    row.bind(as_json(field));
  } else {
    row.bind(field);
  }
}

std::optional<AgentAccount> read_agent_account(Rows& row) {
  const auto agent = row.take<std::optional<Agent>>();
  const auto account = row.take<std::string_view>();
  return agent ? std::optional(AgentAccount{*agent, std::string(account)}) : std::nullopt;
}

void bind_agent_account(Rows& row, const std::optional<AgentAccount>& named) {
  row.bind(named ? std::optional(named->agent) : std::nullopt);
  row.bind(named ? std::optional(named->account) : std::nullopt);
}

std::optional<std::string> place_of_leavings(const Task& task) {
  const Aftermath& left = task.findings.left;
  const bool has_any =
      !left.files.empty() || !left.operation.empty() || has_left_another_branch(task);
  return has_any && !task.findings.is_cleared_away && !task.conversation.task_worktree()
             ? std::optional(left.root)
             : std::nullopt;
}

std::optional<std::string> commit_to_watch(const Landing& landing) {
  if (landing.fate == WorkFate::undone && !landing.reverted_by.empty()) {
    return landing.reverted_by;
  }
  return landing.fate == WorkFate::merged ? std::optional(landing.commit) : std::nullopt;
}

TaskId read_id(Rows& row) {
  return row.take<TaskId>();
}

}  // namespace

void Store::read_columns(Rows& row, Extent selected, Task& task) {
  Conversation& conversation = task.conversation;
  row.read(task.id, conversation.agent, conversation.account, conversation.session_id,
           conversation.model);
  conversation.worktree = read_worktree_of_conversation(row);
  const auto read = [&](const char* /*name*/, auto& field) { read_column(row, field); };
  visit_brief_columns(task, read);
  task.options.fallback = read_agent_account(row);
  if (selected == Extent::whole) {
    visit_other_columns(task, read);
    task.options.reviewer = read_agent_account(row);
  }
}

void Store::read_task(Rows& row, Extent extent, Task& task) {
  read_columns(row, extent, task);
  task.is_brief = extent == Extent::brief;
  if (!task.is_brief && task.prompt.size() == prompt_head_bytes) {
    task.prompt +=
        database_.value<std::string>("SELECT tail FROM prompt_tails WHERE task = ?", task.id);
  }
  const bool is_untouched =
      !task.started_at && (task.status == Status::todo || task.status == Status::queued);
  if (task.is_brief && !is_untouched) {
    Rows rest = database_.query(select_task + "WHERE t.id = ?", task.id);
    if (rest.next()) {
      read_columns(rest, Extent::whole, task);
    }
  }
}

std::vector<Task> Store::read_tasks(Rows rows) {
  std::vector<Task> tasks;
  while (rows.next()) {
    read_task(rows, Extent::whole, tasks.emplace_back());
  }
  return tasks;
}

void Store::read_tasks(const std::vector<TaskId>& ids, Extent extent,
                       const std::function<Task&()>& place) {
  const std::string query =
      select_for(extent) + "WHERE t.id IN (SELECT value FROM json_each(?)) ORDER BY t.id";
  for (Rows rows = database_.query(query, as_json(ids)); rows.next();) {
    read_task(rows, extent, place());
  }
}

void Store::insert(Task& task) {
  task.id = {};
  task.position = new_last_position();
  save(task.conversation);
  write_row(task);
  task.id = TaskId{database_.last_inserted_id()};
  if (task.prompt.size() > prompt_head_bytes) {
    write_prompt_tail(task);
  }
}

void Store::save(Task& task) {
  const auto before =
      database_.value<ConversationId>("SELECT conversation FROM tasks WHERE id = ?", task.id);
  const bool is_new = task.conversation.id == ConversationId{};
  save(task.conversation);
  write_row(task);
  write_prompt_tail(task);
  if (is_new) {
    database_.execute(
        "UPDATE tasks SET conversation = ? WHERE parent = ? AND step > ? AND conversation = ?"
        " AND NOT prompt_delivered AND status != 'running'",
        task.conversation.id, task.parent.value_or(task.id), task.step, before);
  }
  if (before != task.conversation.id) {
    take_belongings_along(task, before);
    write_row(task);
    erase_if_unused(before);
  }
}

void Store::save(Chain& chain) {
  for (Task& step : chain) {
    save(step);
  }
}

void Store::change_task(TaskId id, const std::function<void(Task&)>& change) {
  auto transaction = write();
  if (auto task = find_task(id)) {
    change(*task);
    save(*task);
  }
  transaction.commit();
}

void Store::write_row(const Task& task) {
  if (task.is_brief) {
    throw std::logic_error("saving a brief task would lose the rest of it");
  }
  const bool is_new = task.id == TaskId{};
  const std::string project = task.conversation.project();

  Rows row = database_.query(statement_to_write(is_new));
  const auto bind = [&](std::string_view name, const auto& field) {
    name == "prompt" ? row.bind(std::string_view(task.prompt).substr(0, prompt_head_bytes))
                     : bind_column(row, field);
  };
  visit_brief_columns(task, bind);
  bind_agent_account(row, task.options.fallback);
  visit_other_columns(task, bind);
  bind_agent_account(row, task.options.reviewer);
  row.bind(place_of_leavings(task));
  row.bind(commit_to_watch(task.landing));
  row.bind(releases_others(task));
  row.bind(project == task.conversation.path ? std::nullopt : std::optional(project));
  row.bind(is_new ? std::nullopt : std::optional(task.id));
  row.next();
}

void Store::write_prompt_tail(const Task& task) {
  if (task.prompt.size() <= prompt_head_bytes) {
    database_.execute("DELETE FROM prompt_tails WHERE task = ?", task.id);
    return;
  }
  database_.execute(
      "INSERT INTO prompt_tails VALUES (?1, ?2) ON CONFLICT DO UPDATE SET tail = ?2 WHERE tail != "
      "?2",
      task.id, std::string_view(task.prompt).substr(prompt_head_bytes));
}

void Store::release_tasks_held_alone() {
  database_.execute("UPDATE tasks SET retry_at = NULL WHERE status = 'queued' AND times_held > 0");
}

std::size_t Store::erase(const Task& task) {
  unlink(task);
  database_.execute("DELETE FROM tasks WHERE id = ?", task.id);
  database_.execute("DELETE FROM prompt_tails WHERE task = ?", task.id);
  if (const Worktree* tree = task.conversation.task_worktree(); tree && task.started_at) {
    database_.execute("UPDATE worktrees SET has_deleted_work = 1 WHERE id = ?", tree->id);
  }
  return erase_if_unused(task.conversation.id);
}

std::optional<Task> Store::find_task(TaskId id, Extent extent) {
  std::optional<Task> task;
  if (Rows rows = database_.query(select_for(extent) + "WHERE t.id = ?", id); rows.next()) {
    read_task(rows, extent, task.emplace());
  }
  return task;
}

Task Store::task(TaskId id, Extent extent) {
  if (auto found = find_task(id, extent)) {
    return std::move(*found);
  }
  throw BadInput(
      message("no_such_task", "there is no task {}. `cmdq list --all` shows them.", label(id)));
}

std::optional<Status> Store::status_of(TaskId id) {
  return database_.value<std::optional<Status>>("SELECT status FROM tasks WHERE id = ?", id);
}

Chain Store::chain_of(TaskId id) {
  Task named = task(id);
  const TaskId parent = named.parent.value_or(id);
  Chain chain = read_tasks(database_.query(select_task + "WHERE parent = ? ORDER BY step", parent));
  chain.insert(chain.begin(), named.parent ? task(parent) : std::move(named));
  return chain;
}

std::optional<OpenStep> Store::troubled_child(TaskId parent) {
  Rows rows = database_.query(
      "SELECT id, iif(has_failed, 'failed', status) FROM tasks"
      " WHERE parent = ? AND (has_failed OR status = 'cancelled') ORDER BY has_failed DESC, step",
      parent);
  if (!rows.next()) {
    return std::nullopt;
  }
  OpenStep child;
  rows.read(child.id, child.status);
  return child;
}

std::vector<Task> Store::tasks_with_leavings_in(const std::string& root) {
  return read_tasks(database_.query(select_task + "WHERE left_in = ? ORDER BY t.id", root));
}

std::optional<TaskId> Store::unfinished_with_key(const std::string& key) {
  return database_.value<std::optional<TaskId>>(
      "SELECT id FROM tasks WHERE key = ? AND finished_at IS NULL", key);
}

std::vector<TaskId> Store::finished_task_ids(const std::optional<std::string>& path) {
  return collect(database_.query(R"sql(
    SELECT id FROM tasks WHERE finished_at IS NOT NULL AND (?1 IS NULL OR ?1 IN (path, project))
      AND coalesce(parent, id) NOT IN (
        SELECT coalesce(parent, id) FROM tasks WHERE finished_at IS NULL
        UNION SELECT parent FROM tasks WHERE parent IS NOT NULL AND status = 'failed')
      AND NOT EXISTS (SELECT 1 FROM links JOIN tasks later ON later.id = links.task
        WHERE earlier = tasks.id AND later.finished_at IS NULL)
    ORDER BY id)sql",
                                 path),
                 read_id);
}

std::vector<Task> Store::tasks_in(ConversationId id) {
  return read_tasks(database_.query(select_task + "WHERE conversation = ? ORDER BY t.id", id));
}

std::vector<Task> Store::tasks_finished_since(WallTime since) {
  return read_tasks(
      database_.query(select_task + "WHERE finished_at >= ? ORDER BY finished_at", since));
}

std::vector<Task> Store::tasks_in(WorktreeId id) {
  return read_tasks(database_.query(
      select_task + "WHERE conversation IN (SELECT id FROM conversations WHERE worktree = ?)"
                    " ORDER BY t.id",
      id));
}

bool Store::has_given_out(TaskId id) {
  return database_.value<bool>("SELECT seq >= ? FROM sqlite_sequence WHERE name = 'tasks'", id);
}

std::vector<TaskId> Store::task_ids(const TaskFilter& filter) {
  std::string condition = "(?1 IS NULL OR ?1 IN (path, project))";
  if (!filter.statuses.empty()) {
    condition += " AND status IN (NULL";
    for (const Status status : filter.statuses) {
      condition.append(", '").append(name_of(status)).append("'");
    }
    condition += ")";
  }
  condition += " AND (?2 IS NULL OR ?2 IN (SELECT value FROM json_each(tags)))";
  const std::string words = text::folded(filter.words.value_or(""));
  const std::string texts =
      filter.words ? "prompt || coalesce((SELECT tail FROM prompt_tails WHERE task = id), '')"
                     " || ' ' || coalesce(response, '') || ' ' || "
                     "answered_replies || ' ' || coalesce(unanswered_reply, '')"
                   : "''";
  std::vector<TaskId> ids;
  const std::string query =
      "SELECT id, " + texts + " FROM tasks WHERE " + condition + " ORDER BY id DESC";
  for (Rows rows = database_.query(query, filter.path, filter.tag);
       ids.size() < filter.newest.value_or(SIZE_MAX) && rows.next();) {
    const auto id = rows.take<TaskId>();
    if (!filter.words || text::contains(text::folded(rows.take<std::string>()), words)) {
      ids.push_back(id);
    }
  }
  std::ranges::reverse(ids);
  return ids;
}

std::vector<Task> Store::tasks(const TaskFilter& filter) {
  std::vector<Task> tasks;
  read_tasks(task_ids(filter), Extent::whole, [&]() -> Task& { return tasks.emplace_back(); });
  return tasks;
}

std::vector<TaskId> Store::open_and_recent_ids(std::size_t finished) {
  std::vector<TaskId> ids;
  for (Rows rows = database_.query(R"sql(
      SELECT id, parent FROM tasks
      WHERE status IN ('todo', 'queued', 'running', 'waiting_limit', 'interrupted', 'needs_input')
      UNION ALL SELECT * FROM (
        SELECT id, parent FROM tasks WHERE finished_at IS NOT NULL ORDER BY finished_at DESC LIMIT ?))sql",
                                   finished);
       rows.next();) {
    ids.push_back(rows.take<TaskId>());
    if (const auto parent = rows.take<std::optional<TaskId>>()) {
      ids.push_back(*parent);
    }
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

std::vector<TaskId> Store::open_task_ids() {
  return collect(database_.query("SELECT id FROM tasks WHERE status IN ('queued', 'running',"
                                 " 'waiting_limit', 'interrupted', 'needs_input') ORDER BY id"),
                 read_id);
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

}  // namespace cmdq::store

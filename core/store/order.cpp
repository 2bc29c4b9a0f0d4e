// The order of the waiting tasks: their positions, and picking those that could start next.

#include <set>
#include <utility>

#include "core/store/in_turn.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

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

const std::string select_open_step = "SELECT " + open_step + " FROM tasks t WHERE id = ?";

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
                                         const std::function<void(Candidate&)>& inspect,
                                         const SomePaths& only_in) {
  std::vector<Candidate> found;
  std::set<TaskId> known;
  const auto take = [&](TaskId id) -> const Candidate& {
    known.insert(id);
    inspect(found.emplace_back(candidate(id)));
    return found.back();
  };

  const auto path_after = [&](const std::string& path) {
    if (!only_in) {
      return database_.value<std::string>(next_path, path);
    }
    const auto next = only_in->upper_bound(path);
    return next == only_in->end() ? std::string() : *next;
  };
  for (auto path = path_after(""); !path.empty(); path = path_after(path)) {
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
  const Task stored = task(id, Extent::brief);
  return std::move(candidates({&stored}).front());
}

std::vector<Candidate> Store::candidates(const std::vector<const Task*>& tasks) {
  const bool has_blockers = database_.value<bool>("SELECT 1 FROM blockers");
  std::map<std::string, std::optional<std::string>> default_models;
  std::vector<Candidate> found;
  found.reserve(tasks.size());
  for (const Task* task : tasks) {
    Candidate& each = found.emplace_back(candidate_without_blocker(*task));
    if (!each.model) {
      const auto [known, is_new] = default_models.try_emplace(each.account);
      if (is_new) {
        known->second = database_.value<std::optional<std::string>>(
            "SELECT lower(default_model) FROM accounts WHERE name = ?", each.account);
      }
      each.model = known->second;
    }
    if (has_blockers) {
      add_blocker_to(each);
    }
  }
  return found;
}

// A named model may be an alias, so once the task has run, the model that it got counts.
std::optional<std::string> Store::own_model_of(const Task& task) {
  const Conversation& conversation = task.conversation;
  auto model =
      task.prompt_delivered && conversation.model ? conversation.model : task.options.model;
  if (!model && task.parent) {
    model = database_.value<std::optional<std::string>>(
        "SELECT model FROM runs WHERE task = ? AND stage = 'agent' AND account = ? ORDER BY id "
        "DESC",
        task.parent, conversation.account);
  }
  model = model ? model : conversation.model;
  return model ? std::optional(text::lower(*model)) : std::nullopt;
}

Candidate Store::candidate_without_blocker(const Task& task) {
  const Stage stage = next_stage(task);
  Candidate made{.id = task.id,
                 .conversation = task.conversation.id,
                 .account = task.conversation.account,
                 .path = task.conversation.path,
                 .project = task.conversation.project(),
                 .session_id = task.conversation.session_id,
                 .run_now = task.run_now,
                 .owns_path = task.owns_path,
                 .is_child = task.parent.has_value(),
                 .needs_agent = stage == Stage::agent,
                 .is_spare = task.options.is_spare,
                 .priority = task.priority,
                 .position = task.position,
                 .start_at = task.start_at,
                 .retry_at = task.retry_at};
  if (stage == Stage::review && task.options.reviewer) {
    made.account = task.options.reviewer->account;
    made.needs_agent = true;
  } else {
    made.model = own_model_of(task);
    made.fallback =
        task.options.fallback ? std::optional(task.options.fallback->account) : std::nullopt;
  }
  if (task.started_at) {
    made.last_run = database_.value<RunId>("SELECT max(id) FROM runs WHERE task = ?", task.id);
  }
  if (const auto step = task.parent
                            ? database_.value<std::optional<TaskId>>(select_open_step, task.id)
                            : std::nullopt) {
    made.after = {.id = *step, .status = status_of(*step).value_or(Status::cancelled)};
  } else if (const auto links = task.after.empty() ? std::vector<OpenStep>() : open_links(task.id);
             !links.empty()) {
    made.after = links.front();
  }
  return made;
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

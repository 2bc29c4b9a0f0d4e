// Which tasks come after which, and which items of a plan they stand for.

#include <algorithm>

#include "core/language/refusal.hpp"
#include "core/queue/delivery.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::store {
namespace {

TaskId read_task_id(Rows& row) {
  return row.take<TaskId>();
}

[[noreturn]] void report_cycle(TaskId id, const std::map<TaskId, TaskId>& reached_from,
                               const std::function<std::string(TaskId)>& name) {
  std::vector<std::string> path{name(id)};
  for (TaskId each = reached_from.at(id); each != id; each = reached_from.at(each)) {
    path.push_back(name(each));
  }
  path.push_back(name(id));
  std::ranges::reverse(path);
  throw Refusal(message("link_cycle",
                        "that would be a cycle, in which each waits for the next: {}.",
                        text::fit(text::join(path, " → "), 2000)));
}

}  // namespace

void Store::link(Task& task, const std::vector<TaskId>& earlier) {
  database_.execute("DELETE FROM links WHERE task = ?", task.id);
  task.after.clear();
  for (const TaskId id : earlier) {
    if (!status_of(id)) {
      this->task(id);  // It throws.
    }
    if (std::ranges::count(task.after, id) == 0) {
      task.after.push_back(id);
      database_.execute("INSERT INTO links VALUES (?, ?)", task.id, id);
    }
  }
  database_.execute(
      "UPDATE tasks SET unmet = (SELECT count(*) FROM links JOIN tasks e ON e.id = earlier"
      " WHERE task = ?1 AND NOT e.releases) WHERE id = ?1",
      task.id);
  save(task);
}

void Store::require_no_cycle(TaskId id, const std::function<std::string(TaskId)>& name) {
  const auto earlier_than = [this](TaskId task) {
    return collect(database_.query(R"sql(
      SELECT earlier FROM links WHERE task = ?1
      UNION SELECT parent FROM tasks WHERE id = ?1 AND parent IS NOT NULL
      UNION SELECT e.id FROM tasks t JOIN tasks e ON e.parent = t.parent AND e.step < t.step WHERE t.id = ?1)sql",
                                   task),
                   read_task_id);
  };
  std::map<TaskId, TaskId> reached_from;
  for (std::vector<TaskId> open{id}; !open.empty();) {
    const TaskId later = open.back();
    open.pop_back();
    for (const TaskId each : earlier_than(later)) {
      if (reached_from.emplace(each, later).second) {
        open.push_back(each);
      }
      if (each == id) {
        report_cycle(id, reached_from, name ? name : [](TaskId task) { return label(task); });
      }
    }
  }
}

std::vector<OpenStep> Store::open_links(TaskId id) {
  return collect(database_.query(R"sql(
    SELECT earlier, e.status FROM tasks t CROSS JOIN links ON task = t.id LEFT JOIN tasks e ON e.id = earlier
    WHERE t.id = ? AND t.unmet > 0 AND t.runs = 0 AND e.releases IS NOT 1 ORDER BY earlier)sql",
                                 id),
                 [](Rows& row) {
                   const auto earlier = row.take<TaskId>();
                   const auto status = row.take<std::optional<Status>>();
                   return OpenStep{earlier, status.value_or(Status::cancelled), true, !status};
                 });
}

// Those behind a task that goes with its work undone or unmerged keep their links, and wait for a
// person.
void Store::unlink(const Task& task) {
  const auto state = work_state_of(task);
  if (releases_others(task) && state != WorkState::ready && state != WorkState::in_review) {
    database_.execute("DELETE FROM links WHERE earlier = ?", task.id);
  } else {
    database_.execute("UPDATE tasks SET releases = 0 WHERE id = ?", task.id);
    database_.execute("DELETE FROM imports WHERE task = ?", task.id);
  }
  database_.execute("DELETE FROM links WHERE task = ?", task.id);
}

std::vector<TaskId> Store::existing_between(TaskId first, TaskId last) {
  return collect(
      database_.query("SELECT id FROM tasks WHERE id BETWEEN ? AND ? ORDER BY id", first, last),
      read_task_id);
}

std::map<std::string, TaskId> Store::imported_as(const std::string& start) {
  std::map<std::string, TaskId> found;
  // No UTF-8 text has the byte FF.
  for (Rows rows = database_.query("SELECT item, task FROM imports WHERE item >= ? AND item < ?",
                                   start, start + '\xFF');
       rows.next();) {
    const auto item = rows.take<std::string>();
    found[item] = rows.take<TaskId>();
  }
  return found;
}

std::vector<TaskId> Store::followers_of(TaskId id) {
  return collect(database_.query("SELECT task FROM links WHERE earlier = ?", id), read_task_id);
}

void Store::note_import(const std::string& item, TaskId task) {
  database_.execute("INSERT INTO imports VALUES (?, ?)", item, task);
}

}  // namespace cmdq::store

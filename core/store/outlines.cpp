// Reading just enough of the tasks to put them in order, and following their changes.

#include <utility>

#include "core/queue/delivery.hpp"
#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

const std::string select_outline =
    "SELECT id, parent, step, status, position, owns_path, coalesce(project, path), finished_at, "
    "status = 'done' AND project IS NOT NULL AND coalesce(json_extract(landing, '$.fate'), 'open') "
    "= 'open', priority FROM tasks ";

void add_outlines(Store& store, std::vector<TaskOutline>& found, Rows rows) {
  while (rows.next()) {
    TaskOutline& task = found.emplace_back();
    rows.read(task.id, task.parent, task.step, task.status, task.position, task.owns_path,
              task.path, task.finished_at);
    task.is_ready = rows.take<bool>() && work_state_of(store.task(task.id)) == WorkState::ready;
    task.priority = rows.take_ordinal<Priority>();
  }
}

void add_missing_parents(Store& store, Database& database, std::vector<TaskOutline>& found) {
  std::set<TaskId> missing;
  for (const TaskOutline& task : found) {
    if (task.parent) {
      missing.insert(*task.parent);
    }
  }
  for (const TaskOutline& task : found) {
    missing.erase(task.id);
  }
  for (const TaskId parent : missing) {
    add_outlines(store, found, database.query(select_outline + "WHERE id = ?", parent));
  }
}

}  // namespace

std::vector<TaskOutline> Store::outlines(std::size_t finished) {
  std::vector<TaskOutline> found;
  add_outlines(*this, found,
               database_.query(select_outline + "WHERE status IN ('todo', 'queued', 'running', "
                                                "'waiting_limit', 'interrupted', 'needs_input')"));
  add_outlines(*this, found,
               database_.query(select_outline + "WHERE finished_at IS NOT NULL "
                                                "ORDER BY finished_at DESC LIMIT ?",
                               finished));
  add_missing_parents(*this, database_, found);
  return found;
}

std::int64_t Store::last_task_change() {
  return database_.value<std::int64_t>("SELECT max(id) FROM task_changes");
}

TaskNews Store::task_news_since(const TaskNews& earlier) {
  TaskNews news{.last_change = earlier.last_change, .last_task = earlier.last_task};
  for (Rows rows = database_.query("SELECT c.id, task, path, status = 'running' FROM task_changes c"
                                   " LEFT JOIN tasks t ON t.id = task WHERE c.id > ? ORDER BY c.id",
                                   earlier.last_change);
       rows.next();) {
    const auto change = rows.take<std::int64_t>();
    const auto id = rows.take<TaskId>();
    const auto path = rows.take<std::string>();
    const bool is_running = rows.take<bool>();
    const bool has_missed_some = std::exchange(news.last_change, change) + 1 != change;
    news.has_more = news.has_more || has_missed_some || (id <= earlier.last_task && !is_running);
    if (id > earlier.last_task && !path.empty()) {
      news.added_in.insert(path);
    }
  }
  if (news.last_change != earlier.last_change) {
    news.last_task = std::max(news.last_task, database_.value<TaskId>("SELECT max(id) FROM tasks"));
  }
  return news;
}

bool Store::update_outlines(std::vector<TaskOutline>& known, std::int64_t since_change) {
  if (database_.value<std::int64_t>("SELECT min(id) FROM task_changes") > since_change + 1) {
    return false;
  }
  std::set<TaskId> changed;
  for (Rows rows = database_.query("SELECT task FROM task_changes WHERE id > ?", since_change);
       rows.next();) {
    changed.insert(rows.take<TaskId>());
  }
  std::erase_if(known, [&](const TaskOutline& task) { return changed.contains(task.id); });
  for (const TaskId id : changed) {
    add_outlines(*this, known, database_.query(select_outline + "WHERE id = ?", id));
  }
  add_missing_parents(*this, database_, known);
  return true;
}

}  // namespace cmdq::store

// Reading just enough of the tasks to put them in order, and following their changes.

#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

const std::string select_outline =
    "SELECT id, parent, step, status, position, owns_path, coalesce(project, path), priority "
    "FROM tasks ";

void add_outlines(std::vector<TaskOutline>& found, Rows rows) {
  while (rows.next()) {
    TaskOutline& task = found.emplace_back();
    rows.read(task.id, task.parent, task.step, task.status, task.position, task.owns_path,
              task.path);
    task.priority = rows.take_ordinal<Priority>();
  }
}

void add_missing_parents(Database& database, std::vector<TaskOutline>& found) {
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
    add_outlines(found, database.query(select_outline + "WHERE id = ?", parent));
  }
}

}  // namespace

std::vector<TaskOutline> Store::outlines(std::size_t finished) {
  std::vector<TaskOutline> found;
  add_outlines(found,
               database_.query(select_outline + "WHERE status IN ('todo', 'queued', 'running', "
                                                "'waiting_limit', 'interrupted', 'needs_input')"));
  add_outlines(found, database_.query(select_outline + "WHERE finished_at IS NOT NULL "
                                                       "ORDER BY finished_at DESC LIMIT ?",
                                      finished));
  add_missing_parents(database_, found);
  return found;
}

std::int64_t Store::last_task_change() {
  return database_.value<std::int64_t>("SELECT max(id) FROM task_changes");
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
    add_outlines(known, database_.query(select_outline + "WHERE id = ?", id));
  }
  add_missing_parents(database_, known);
  return true;
}

}  // namespace cmdq::store

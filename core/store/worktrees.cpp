#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

const std::string select_worktree = R"sql(
SELECT id, owner, repository, root, branch, is_for_tasks, state, base, target, worker,
  has_deleted_work, is_doomed, seen
FROM worktrees )sql";

Worktree read_worktree(Rows& row) {
  Worktree tree;
  row.read(tree.id, tree.owner, tree.repository, tree.root, tree.branch, tree.is_for_tasks,
           tree.state, tree.base, tree.target, tree.worker, tree.has_deleted_work, tree.is_doomed,
           tree.seen);
  return tree;
}

}  // namespace

void Store::insert(Worktree& tree) {
  database_.execute(
      "INSERT INTO worktrees (owner, repository, root, branch, is_for_tasks, state, base, target)"
      " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      tree.owner, tree.repository, tree.root, tree.branch, tree.is_for_tasks, tree.state, tree.base,
      tree.target);
  tree.id = WorktreeId{database_.last_inserted_id()};
}

void Store::save(const Worktree& tree) {
  database_.execute(
      "UPDATE worktrees SET (branch, state, base, target, worker, has_deleted_work, is_doomed, "
      "seen)"
      " = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
      tree.branch, tree.state, tree.base, tree.target, tree.worker, tree.has_deleted_work,
      tree.is_doomed, tree.seen, tree.id);
}

void Store::erase_steps_of(WorktreeId id) {
  database_.execute("DELETE FROM worktree_steps WHERE worktree = ?", id);
}

void Store::erase(const Worktree& tree) {
  erase_steps_of(tree.id);
  save(Worktree{.id = tree.id, .branch = tree.branch, .target = tree.target});
  database_.execute(
      "DELETE FROM worktrees WHERE id = ?1"
      " AND NOT EXISTS (SELECT 1 FROM conversations WHERE worktree = ?1)",
      tree.id);
}

std::optional<Worktree> Store::find_worktree(WorktreeId id) {
  Rows row = database_.query(select_worktree + "WHERE id = ?", id);
  return row.next() ? std::optional(read_worktree(row)) : std::nullopt;
}

std::optional<Worktree> Store::read_worktree_of_conversation(Rows& row) {
  const auto id = row.take<std::optional<WorktreeId>>();
  return id ? find_worktree(*id) : std::nullopt;
}

std::optional<Worktree> Store::worktree_at(const std::string& directory) {
  for (os::Path each = directory; each.has_relative_path(); each = each.parent_path()) {
    if (Rows row = database_.query(select_worktree + "WHERE root = ?", each.native()); row.next()) {
      return read_worktree(row);
    }
  }
  return std::nullopt;
}

std::string Store::project_of(const std::string& directory) {
  const auto tree = worktree_at(directory);
  return tree ? tree->in_repository(directory) : directory;
}

std::vector<Worktree> Store::task_worktrees() {
  return collect(database_.query(select_worktree + "WHERE is_for_tasks ORDER BY id"),
                 read_worktree);
}

std::vector<Worktree> Store::task_worktrees_on_disk() {
  return collect(
      database_.query(select_worktree + "WHERE state != 'planned' AND is_for_tasks ORDER BY id"),
      read_worktree);
}

Store::MergeCommits Store::merge_commits(std::size_t tasks) {
  MergeCommits found;
  Rows rows = database_.query(R"sql(
    SELECT repository, json_extract(landing, '$.branch'), merged_as, t.id FROM tasks t INDEXED BY tasks_merged
    CROSS JOIN conversations c ON c.id = conversation CROSS JOIN worktrees w ON w.id = worktree
    WHERE merged_as IS NOT NULL ORDER BY t.id DESC LIMIT ?)sql",
                              tasks);
  while (rows.next()) {
    std::pair<std::string, std::string> place;
    rows.read(place.first, place.second);
    auto& commits = found[place];
    auto commit = rows.take<std::string>();
    commits.emplace(std::move(commit), rows.take<TaskId>());
  }
  return found;
}

std::optional<TaskId> Store::task_at_work_in(const Worktree& tree, WallTime second) {
  return database_.value<std::optional<TaskId>>(R"sql(
    SELECT task FROM ledger LEFT JOIN tasks t ON t.id = task LEFT JOIN conversations c ON c.id = conversation
    WHERE ledger.started_at < ?3 + 1000 AND (worktree = ?1 OR (t.id IS NULL AND ended_at >= ?3
      AND substr(ledger.project || '/', 1, length(?2) + 1) = ?2 || '/'))
    ORDER BY ended_at >= ?3 DESC, t.id IS NULL, run DESC LIMIT 1)sql",
                                                tree.id, tree.repository, second);
}

std::vector<WorktreeStep> Store::steps_of(WorktreeId id) {
  return collect(
      database_.query(
          "SELECT id, task, start_commit, end_commit, base, is_finished, landed_as, is_discarded"
          " FROM worktree_steps WHERE worktree = ? ORDER BY id",
          id),
      [](Rows& row) {
        WorktreeStep step;
        row.read(step.id, step.task, step.start, step.end, step.base, step.is_finished,
                 step.landed_as, step.is_discarded);
        return step;
      });
}

void Store::save(WorktreeId id, WorktreeStep& step) {
  database_.execute("REPLACE INTO worktree_steps VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)",
                    step.id, id, step.task, step.start, step.end, step.base, step.is_finished,
                    step.landed_as, step.is_discarded);
  step.id = database_.last_inserted_id();
}

}  // namespace cmdq::store

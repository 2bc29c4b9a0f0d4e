#include "core/store/adopt_worktrees.hpp"

#include "core/os/paths.hpp"
#include "core/queue/worktree.hpp"

namespace cmdq::store {
namespace {

namespace fs = std::filesystem;

std::optional<Worktree> spelled_out_in(const std::string& path) {
  constexpr std::string_view folder = "/cmdq-worktrees";
  const std::size_t start = path.find(std::string(folder) + '/');
  // Other directories may end in "@" too, so the name that follows decides.
  for (std::size_t end = path.find("@/", start); end != std::string::npos;
       end = path.find("@/", end + 1)) {
    const std::string repository = path.substr(start + folder.size(), end - start - folder.size());
    const std::string stem =
        path.substr(0, end + 2) + os::Path(repository).filename().string() + '-';
    const bool is_for_tasks = path.starts_with(stem + "task-");
    if (is_for_tasks || path.starts_with(stem + "session-")) {
      const std::string root = path.substr(0, path.find('/', stem.size()));
      return Worktree{.owner = path.substr(0, start),
                      .repository = repository,
                      .root = root,
                      .branch = "cmdq/" + root.substr(stem.size()),
                      .is_for_tasks = is_for_tasks};
    }
  }
  return std::nullopt;
}

WorktreeId adopt(Database& database, const Worktree& tree) {
  database.execute(
      "INSERT OR IGNORE INTO worktrees (owner, repository, root, branch, is_for_tasks, state)"
      " VALUES (?, ?, ?, ?, ?, ?)",
      tree.owner, tree.repository, tree.root, tree.branch, tree.is_for_tasks,
      tree.is_for_tasks ? WorktreeState::unread : WorktreeState::prepared);
  return database.value<WorktreeId>("SELECT id FROM worktrees WHERE root = ?", tree.root);
}

// This also finds those that have outlived their sessions and tasks.
void adopt_those_on_disk(Database& database, const os::Path& state_directory) {
  std::error_code missing;
  for (fs::recursive_directory_iterator entry(state_directory / "cmdq-worktrees",
                                              fs::directory_options::skip_permission_denied,
                                              missing);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const auto tree = spelled_out_in(entry->path());
    if (!tree || !entry->is_directory()) {
      continue;
    }
    entry.disable_recursion_pending();
    os::write_file(os::repository_note_of(tree->root), tree->repository);
    // In a copy of the state directory, git's record of the worktree points at the original.
    const os::Path link_file = entry->path() / ".git";
    const std::string link =
        fs::is_regular_file(link_file) ? os::read_file(link_file, 4096).value_or("") : "";
    constexpr std::string_view prefix = "gitdir: ";
    if (link.starts_with(prefix) &&
        os::read_file(link.substr(prefix.size(), link.find('\n') - prefix.size()) + "/gitdir",
                      4096) == tree->root + "/.git\n") {
      adopt(database, *tree);
    }
  }
}

}  // namespace

void adopt_worktrees(Database& database, const os::Path& state_directory) {
  for (const std::string& path : collect(database.query("SELECT DISTINCT path FROM conversations"),
                                         [](Rows& row) { return row.take<std::string>(); })) {
    if (const auto tree = spelled_out_in(path)) {
      database.execute("UPDATE conversations SET worktree = ? WHERE path = ?",
                       adopt(database, *tree), path);
    }
  }
  database.execute(R"sql(
    UPDATE worktrees SET worker = (
      SELECT r.task FROM conversations c CROSS JOIN tasks t ON t.conversation = c.id
        CROSS JOIN runs r ON r.task = t.id
      WHERE c.worktree = worktrees.id ORDER BY r.id DESC LIMIT 1))sql");
  // No task of these has run, so a branch of that name is somebody else's.
  database.execute("UPDATE worktrees SET state = 'planned' WHERE is_for_tasks AND worker IS NULL");
  adopt_those_on_disk(database, state_directory);
}

}  // namespace cmdq::store

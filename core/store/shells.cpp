// The shells that tasks and terminals came from. All that came from the same one share its row.

#include "core/os/variable_list.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::store {
namespace {

std::string names_as_text(const Shell& shell) {
  std::string names;
  for (const std::string& name : shell.secrets) {
    names.append(name).push_back('\0');
  }
  return names;
}

std::optional<Shell> load(Database& database, std::optional<std::int64_t> id) {
  Rows row = database.query("SELECT receipt, secrets, variables FROM shells WHERE id = ?", id);
  if (!row.next()) {
    return std::nullopt;
  }
  Shell shell{.receipt = row.take<std::string>()};
  for (std::string& name : text::split(row.take<std::string>(), '\0')) {
    shell.secrets.insert(std::move(name));
  }
  shell.secrets.erase("");
  shell.variables = os::from_variable_list(row.take<std::string>());
  return shell;
}

// `table` is "task" or "terminal".
template <class Id>
std::optional<Shell> load_for(Database& database, const std::string& table, Id id,
                              const std::string& project) {
  return load(database,
              database.value<std::optional<std::int64_t>>(
                  "SELECT coalesce((SELECT shell FROM " + table + "_shells WHERE " + table +
                      " = ?), (SELECT shell FROM project_shells WHERE project = ?))",
                  id, project));
}

}  // namespace

std::int64_t Store::id_of(const Shell& shell) {
  const std::string variables = os::to_variable_list(shell.variables);
  const std::string secrets = names_as_text(shell);
  if (const auto known = database_.value<std::optional<std::int64_t>>(
          "SELECT id FROM shells WHERE receipt = ? AND secrets = ? AND variables = ?",
          shell.receipt, secrets, variables)) {
    return *known;
  }
  database_.execute("INSERT INTO shells (receipt, secrets, variables) VALUES (?, ?, ?)",
                    shell.receipt, secrets, variables);
  return database_.last_inserted_id();
}

void Store::save_shell(TaskId task, const std::string& project, const Shell& shell) {
  const std::int64_t id = id_of(shell);
  database_.execute("REPLACE INTO task_shells VALUES (?, ?)", task, id);
  database_.execute(
      "INSERT INTO project_shells VALUES (?1, ?2) ON CONFLICT DO UPDATE SET shell = ?2"
      " WHERE shell != ?2",
      project, id);
}

void Store::save_shell(TerminalId terminal, const Shell& shell) {
  database_.execute("REPLACE INTO terminal_shells VALUES (?, ?)", terminal, id_of(shell));
}

void Store::inherit_shell(TaskId task, const std::string& project) {
  database_.execute(
      "REPLACE INTO task_shells SELECT ?, shell FROM project_shells WHERE project = ?", task,
      project);
}

std::optional<Shell> Store::shell_of(TaskId task, const std::string& project) {
  return load_for(database_, "task", task, project);
}

std::optional<Shell> Store::shell_of(TerminalId terminal, const std::string& project) {
  return load_for(database_, "terminal", terminal, project);
}

void Store::change_shells(const std::function<bool(Shell&)>& change) {
  for (const std::int64_t id : collect(database_.query("SELECT id FROM shells"),
                                       [](Rows& row) { return row.take<std::int64_t>(); })) {
    if (auto shell = load(database_, id); shell && change(*shell)) {
      database_.execute("UPDATE shells SET receipt = ?, secrets = ?, variables = ? WHERE id = ?",
                        shell->receipt, names_as_text(*shell),
                        os::to_variable_list(shell->variables), id);
    }
  }
}

void Store::erase_unused_shells() {
  database_.execute(
      "DELETE FROM shells WHERE id NOT IN (SELECT shell FROM task_shells"
      " UNION SELECT shell FROM terminal_shells UNION SELECT shell FROM project_shells"
      " UNION SELECT shell FROM routines WHERE shell IS NOT NULL)");
}

std::string Store::replace_brokers_address(const std::string& address) {
  auto before = database_.value<std::string>("SELECT brokers_address FROM switches");
  if (before != address) {
    database_.execute("UPDATE switches SET brokers_address = ?", address);
  }
  return before;
}

}  // namespace cmdq::store

#include <algorithm>

#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

const std::string columns = R"sql(
conversation, id, task, takeover, has_task_waiting, is_adopted, name, title, opened_at, model,
permission_mode, search_path, phase, since, owes_notice, pid, pid_birth, resets_at, limited_at,
must_close, continued_for, first_prompt)sql";

}  // namespace

std::vector<Terminal> Store::terminals() {
  return collect(
      database_.query("SELECT " + columns + " FROM terminals ORDER BY id"), [this](Rows& row) {
        Terminal it{.conversation = conversation(row.take<ConversationId>())};
        row.read(it.id, it.task, it.takeover, it.has_task_waiting, it.is_adopted, it.name, it.title,
                 it.opened_at, it.model, it.permission_mode, it.search_path, it.phase, it.since,
                 it.owes_notice, it.pid, it.pid_birth, it.resets_at, it.limited_at, it.must_close,
                 it.continued_for, it.first_prompt);
        return it;
      });
}

std::optional<Terminal> Store::find_terminal(TerminalId id) {
  const std::vector<Terminal> all = terminals();
  const auto found = std::ranges::find(all, id, &Terminal::id);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

void Store::save(Terminal& terminal) {
  Terminal& it = terminal;
  if (it.id == TerminalId{} && it.name.empty()) {
    it.name = database_.value<std::string>("SELECT name FROM terminal_names WHERE session_id = ?",
                                           it.conversation.session_id);
  }
  save(it.conversation);
  database_.execute(
      "REPLACE INTO terminals (" + columns +
          ") VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      it.conversation.id, it.id, it.task, it.takeover, it.has_task_waiting, it.is_adopted, it.name,
      it.title, it.opened_at, it.model, it.permission_mode, it.search_path, it.phase, it.since,
      it.owes_notice, it.pid, it.pid_birth, it.resets_at, it.limited_at, it.must_close,
      it.continued_for, it.first_prompt);
  it.id = TerminalId{database_.last_inserted_id()};
}

std::size_t Store::erase(const Terminal& terminal) {
  const auto& session = terminal.conversation.session_id;
  database_.execute("DELETE FROM terminal_names WHERE session_id = ?", session);
  if (session && !terminal.name.empty()) {
    database_.execute("INSERT INTO terminal_names VALUES (?, ?)", session, terminal.name);
  }
  database_.execute("DELETE FROM terminals WHERE id = ?", terminal.id);
  return erase_if_unused(terminal.conversation.id);
}

}  // namespace cmdq::store

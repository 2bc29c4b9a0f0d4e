#include "core/attachments/markers.hpp"
#include "core/store/store.hpp"

// Conversations, and the bookmarks and attachments that belong to them.
namespace cmdq::store {
namespace {

const std::string conversation_columns =
    "c.id, agent, account, path, session_id, c.model, worktree";
const std::string with_account = " CROSS JOIN accounts a ON a.name = account ";

// What keeps the conversation c, and so its attachments.
const std::string is_referred_to =
    "(EXISTS (SELECT 1 FROM tasks WHERE conversation = c.id)"
    " OR EXISTS (SELECT 1 FROM bookmarks WHERE conversation = c.id)"
    " OR EXISTS (SELECT 1 FROM terminals WHERE conversation = c.id)"
    " OR EXISTS (SELECT 1 FROM held WHERE conversation = c.id)"
    " OR EXISTS (SELECT 1 FROM proposals WHERE conversation = c.id))";

}  // namespace

Conversation Store::read_conversation(Rows& row) {
  Conversation found;
  row.read(found.id, found.agent, found.account, found.path, found.session_id, found.model);
  found.worktree = read_worktree_of_conversation(row);
  return found;
}

void Store::save(Conversation& conversation) {
  if (conversation.id != ConversationId{}) {
    database_.execute("UPDATE conversations SET session_id = ?, model = ? WHERE id = ?",
                      conversation.session_id, conversation.model, conversation.id);
    return;
  }
  conversation.worktree = worktree_at(conversation.path);
  database_.execute(
      "INSERT INTO conversations (account, path, session_id, model, worktree) VALUES (?, ?, ?, ?, "
      "?)",
      conversation.account, conversation.path, conversation.session_id, conversation.model,
      conversation.worktree ? std::optional(conversation.worktree->id) : std::nullopt);
  conversation.id = ConversationId{database_.last_inserted_id()};
}

std::vector<Conversation> Store::conversations_starting_with(const std::string& session_prefix) {
  return collect(
      database_.query("SELECT " + conversation_columns + " FROM conversations c" + with_account +
                          "WHERE session_id BETWEEN ?1 AND ?1 || char(127) ORDER BY c.id",
                      session_prefix),
      [this](Rows& row) { return read_conversation(row); });
}

Conversation Store::conversation(ConversationId id) {
  Rows row = database_.query(
      "SELECT " + conversation_columns + " FROM conversations c" + with_account + "WHERE c.id = ?",
      id);
  if (!row.next()) {
    row.reject("conversation " + std::to_string(number(id)));
  }
  return read_conversation(row);
}

bool Store::is_in_use(ConversationId id) {
  return database_.value<bool>("SELECT " + is_referred_to + " FROM conversations c WHERE id = ?",
                               id);
}

std::size_t Store::erase_if_unused(ConversationId id) {
  if (is_in_use(id)) {
    return 0;
  }
  database_.execute("DELETE FROM conversations WHERE id = ?", id);
  database_.execute("DELETE FROM outboxes WHERE conversation = ?", id);
  const auto before = database_.total_changes();
  database_.execute("DELETE FROM attachments WHERE conversation = ?", id);
  return static_cast<std::size_t>(database_.total_changes() - before);
}

std::vector<ConversationId> Store::unused_conversations(const std::optional<std::string>& path) {
  return collect(
      database_.query("SELECT id FROM conversations c WHERE (?1 IS NULL OR path = ?1) AND NOT " +
                          is_referred_to,
                      path),
      [](Rows& row) { return row.take<ConversationId>(); });
}

void Store::take_belongings_along(Task& task, ConversationId from) {
  // A bookmark that was set before there was a session can only have meant the task's.
  database_.execute(
      "UPDATE bookmarks SET conversation = ?1 WHERE conversation = ?2"
      " AND (SELECT session_id FROM conversations WHERE id = ?2) IS NULL"
      " AND NOT EXISTS (SELECT 1 FROM tasks WHERE conversation = ?2)",
      task.conversation.id, from);
  if (const attachments::List old = attachments_of(from); !old.empty()) {
    attachments::List list = attachments_of(task.conversation.id);
    const bool starts_afresh = list.empty() && !task.conversation.session_id;
    carry(task, old, list, starts_afresh || !is_in_use(from));
    save(task.conversation.id, list);
  }
}

attachments::List Store::attachments_of(ConversationId id) {
  return collect(database_.query("SELECT number, kind, task, name, copy, text FROM attachments"
                                 " WHERE conversation = ? ORDER BY id",
                                 id),
                 [](Rows& row) {
                   attachments::Attachment found;
                   row.read(found.number, found.kind, found.task, found.name, found.copy,
                            found.text);
                   return found;
                 });
}

void Store::save(ConversationId id, const attachments::List& list) {
  database_.execute("DELETE FROM attachments WHERE conversation = ?", id);
  for (const attachments::Attachment& each : list) {
    database_.execute(
        "INSERT INTO attachments (conversation, number, kind, task, name, copy, text)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        id, each.number, each.kind, each.task, each.name, each.copy, each.text);
  }
}

std::vector<std::string> Store::attached_copies() {
  return collect(database_.query("SELECT copy FROM attachments WHERE kind = 'file'"),
                 [](Rows& row) { return row.take<std::string>(); });
}

std::vector<Bookmark> Store::bookmarks() {
  return collect(database_.query("SELECT " + conversation_columns +
                                 ", b.name, created_at FROM bookmarks b"
                                 " CROSS JOIN conversations c ON c.id = conversation" +
                                 with_account + "ORDER BY path, created_at DESC"),
                 [this](Rows& row) {
                   Bookmark found{.conversation = read_conversation(row)};
                   row.read(found.name, found.created_at);
                   return found;
                 });
}

void Store::insert(const Bookmark& bookmark) {
  database_.execute("INSERT INTO bookmarks (name, conversation, created_at) VALUES (?, ?, ?)",
                    bookmark.name, bookmark.conversation.id, bookmark.created_at);
}

void Store::rename_bookmark(const std::string& from, const std::string& to) {
  database_.execute("UPDATE bookmarks SET name = ? WHERE name = ?", to, from);
}

std::size_t Store::erase(const Bookmark& bookmark) {
  database_.execute("DELETE FROM bookmarks WHERE name = ?", bookmark.name);
  return erase_if_unused(bookmark.conversation.id);
}

}  // namespace cmdq::store

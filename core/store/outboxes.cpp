// Held prompts, proposed messages and snippets.

#include "core/store/store.hpp"

namespace cmdq::store {

outbox::Outbox Store::outbox_of(ConversationId id) {
  outbox::Outbox found;
  if (Rows row = database_.query(
          "SELECT pause, refusal, limited_until, client FROM outboxes WHERE conversation = ?", id);
      row.next()) {
    row.read(found.pause, found.refusal, found.limited_until, found.client);
  }
  found.entries = collect(database_.query("SELECT id, source, timing, delivery, held_at, text"
                                          " FROM held WHERE conversation = ? ORDER BY position",
                                          id),
                          [](Rows& row) {
                            outbox::Entry entry;
                            row.read(entry.id, entry.source, entry.timing, entry.delivery,
                                     entry.held_at, entry.text);
                            return entry;
                          });
  return found;
}

void Store::save(ConversationId id, outbox::Outbox& outbox) {
  if (outbox.entries.empty() && !outbox.limited_until) {
    outbox = {};
  }
  if (outbox == outbox_of(id)) {
    return;  // Each live session comes by here several times a turn, and mostly with no news.
  }
  database_.execute("DELETE FROM outboxes WHERE conversation = ?", id);
  database_.execute("DELETE FROM held WHERE conversation = ?", id);
  if (outbox != outbox::Outbox()) {
    database_.execute(
        "INSERT INTO outboxes (conversation, pause, refusal, limited_until, client)"
        " VALUES (?, ?, ?, ?, ?)",
        id, outbox.pause, outbox.refusal, outbox.limited_until, outbox.client);
  }
  int position = 0;
  for (outbox::Entry& entry : outbox.entries) {
    database_.execute(
        "REPLACE INTO held (id, conversation, position, source, timing, delivery, held_at, text)"
        " VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?)",
        entry.id, id, ++position, entry.source, entry.timing, entry.delivery, entry.held_at,
        entry.text);
    entry.id = database_.last_inserted_id();
  }
}

std::vector<Conversation> Store::conversations_with_outboxes() {
  return collect(database_.query("SELECT DISTINCT conversation FROM held ORDER BY 1"),
                 [this](Rows& row) { return conversation(row.take<ConversationId>()); });
}

std::vector<outbox::Proposal> Store::proposals() {
  return collect(
      database_.query("SELECT conversation, id, sender, at, text FROM proposals ORDER BY id"),
      [this](Rows& row) {
        outbox::Proposal found{.conversation = conversation(row.take<ConversationId>())};
        row.read(found.id, found.sender, found.at, found.text);
        return found;
      });
}

void Store::insert(outbox::Proposal& proposal) {
  database_.execute("INSERT INTO proposals (conversation, sender, at, text) VALUES (?, ?, ?, ?)",
                    proposal.conversation.id, proposal.sender, proposal.at, proposal.text);
  proposal.id = database_.last_inserted_id();
}

void Store::erase(const outbox::Proposal& proposal) {
  database_.execute("DELETE FROM proposals WHERE id = ?", proposal.id);
}

std::vector<outbox::Snippet> Store::snippets() {
  return collect(database_.query("SELECT name, path, text FROM snippets ORDER BY path, name"),
                 [](Rows& row) {
                   outbox::Snippet found;
                   row.read(found.name, found.path, found.text);
                   return found;
                 });
}

void Store::insert(const outbox::Snippet& snippet) {
  database_.execute("INSERT INTO snippets (name, path, text) VALUES (?, ?, ?)", snippet.name,
                    snippet.path, snippet.text);
}

void Store::erase(const outbox::Snippet& snippet) {
  database_.execute("DELETE FROM snippets WHERE name = ? AND path IS ?", snippet.name,
                    snippet.path);
}

}  // namespace cmdq::store

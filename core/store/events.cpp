#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

constexpr int events_kept = 1000;

const std::string select_event =
    "SELECT id, at, kind, task, path, title, detail, until, id <= (SELECT read_up_to FROM counters)"
    " FROM events ";

const std::string undigested =
    " FROM events WHERE id > (SELECT digested_up_to FROM counters) AND task IS NOT NULL AND kind "
    "IN ('done', 'failed', 'needs_input') ";

Event read_event(Rows& row) {
  Event event;
  row.read(event.id, event.at, event.kind, event.task, event.path, event.title, event.detail,
           event.until, event.read);
  return event;
}

}  // namespace

void Store::insert(const Event& event) {
  database_.execute(
      "INSERT INTO events (at, kind, task, path, title, detail, until) VALUES (?, ?, ?, ?, ?, ?, "
      "?)",
      event.at, event.kind, event.task, event.path, event.title, event.detail, event.until);
  database_.execute("DELETE FROM events WHERE id <= ?", database_.last_inserted_id() - events_kept);
}

bool Store::has_event_since(WallTime since, const Message& title) {
  return database_.value<bool>("SELECT 1 FROM events WHERE at >= ? AND title = ?", since, title);
}

std::vector<Event> Store::take_unsent_events() {
  auto events = collect(
      database_.query(select_event + "WHERE id > (SELECT sent_up_to FROM counters) ORDER BY id"),
      read_event);
  if (!events.empty()) {
    database_.execute("UPDATE counters SET sent_up_to = ?", events.back().id);
  }
  return events;
}

std::vector<Event> Store::events() {
  return collect(database_.query(select_event + "ORDER BY id"), read_event);
}

std::optional<WallTime> Store::oldest_undigested_end() {
  return database_.value<std::optional<WallTime>>("SELECT at" + undigested + "ORDER BY id LIMIT 1");
}

std::vector<Task> Store::take_undigested_tasks() {
  auto ended =
      collect(database_.query("SELECT id FROM tasks WHERE id IN (SELECT task" + undigested + ")"),
              [this](Rows& row) { return task(row.take<TaskId>()); });
  database_.execute(
      "UPDATE counters SET digested_up_to = (SELECT coalesce(max(id), 0) FROM events)");
  return ended;
}

std::size_t Store::unread_events() {
  return database_.value<std::size_t>(
      "SELECT count(*) FROM events WHERE id > (SELECT read_up_to FROM counters)");
}

void Store::mark_events_read() {
  database_.execute("UPDATE counters SET read_up_to = (SELECT coalesce(max(id), 0) FROM events)");
}

}  // namespace cmdq::store

#include "core/queue/event.hpp"

#include "core/queue/routine.hpp"

namespace cmdq {
namespace {

// Its first line, cut between characters.
std::string beginning_of(const std::string& text, std::size_t max_bytes) {
  const std::size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  std::size_t end = std::min({text.find('\n', start), text.size(), start + max_bytes});
  while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {
    --end;
  }
  return text.substr(start, end - start);
}

}  // namespace

std::optional<Event> event_for(const Task& task, WallTime now) {
  const auto kind = from_name<EventKind>(name_of(task.status));
  if (!kind || task.handed_off || is_quiet_routine_run(task)) {
    return std::nullopt;
  }
  // A notification is cut short at its end, so a question is given room.
  const bool asks = awaits_reply(task);
  return Event{
      .at = now,
      .kind = *kind,
      .task = task.id,
      .path = task.conversation.project(),
      .title = joined({verbatim(label(task.id)), title_of(task.status)}, " "),
      .detail = joined({verbatim(beginning_of(task.prompt, asks ? 60 : 200)), task.reason}, " — ")};
}

Event event_for(const Obstacle& obstacle, std::optional<TaskId> task, WallTime now) {
  return {.at = now,
          .kind = obstacle.resets() ? EventKind::limit : EventKind::hold,
          .task = task,
          .title = task ? message("task_waits", "{} waits: {}", label(*task), obstacle.reason)
                        : message("queue_waits", "The queue waits: {}", obstacle.reason),
          .detail = obstacle.advice,
          .until = obstacle.until > now ? obstacle.until : std::nullopt};
}

}  // namespace cmdq

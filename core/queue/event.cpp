#include "core/queue/event.hpp"

namespace cmdq {
namespace {

// Its first line, cut between characters.
std::string beginning_of(const std::string& text) {
  const std::size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  std::size_t end = std::min({text.find('\n', start), text.size(), start + 200});
  while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {
    --end;
  }
  return text.substr(start, end - start);
}

}  // namespace

std::optional<Event> event_for(const Task& task, WallTime now) {
  const auto kind = from_name<EventKind>(name_of(task.status));
  if (!kind || task.handed_off) {
    return std::nullopt;
  }
  return Event{.at = now,
               .kind = *kind,
               .task = task.id,
               .path = task.conversation.project(),
               .title = label(task.id) + " " + std::string(title_of(task.status)),
               .detail = beginning_of(task.prompt) +
                         (task.reason.empty() ? "" : " — " + beginning_of(task.reason))};
}

Event event_for(const Obstacle& obstacle, std::optional<TaskId> task, WallTime now) {
  return {.at = now,
          .kind = obstacle.resets() ? EventKind::limit : EventKind::hold,
          .task = task,
          .title = (task ? label(*task) + " waits: " : "The queue waits: ") +
                   beginning_of(obstacle.reason),
          .detail = obstacle.advice,
          .until = obstacle.until > now ? obstacle.until : std::nullopt};
}

}  // namespace cmdq

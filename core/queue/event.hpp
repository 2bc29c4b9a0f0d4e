#pragma once

#include <optional>
#include <string>

#include "core/language/message.hpp"
#include "core/queue/hold.hpp"

namespace cmdq {

enum class EventKind : std::uint8_t {
  done,
  failed,
  interrupted,
  needs_input,
  limit,
  hold,
  conflict,
  resumed,
  digest,
};
constexpr std::array<std::string_view, 9> names_of(EventKind /*tag*/) {
  return {"done", "failed",   "interrupted", "needs_input", "limit",
          "hold", "conflict", "resumed",     "digest"};
}

// Something that the user should hear of. One feed of these drives notifications and the unread
// mark.
struct Event {
  std::int64_t id = 0;
  WallTime at{};
  EventKind kind = EventKind::done;
  std::optional<TaskId> task;
  std::string path;
  Message title;
  Message detail;
  std::optional<WallTime> until;  // A hold's reset.
  bool read = false;
};

// For a task whose run has just ended. A task that waits for a hold has none: the hold has one.
std::optional<Event> event_for(const Task& task, WallTime now);
// `task` is the one that met it, unless a person's own session did.
Event event_for(const Obstacle& obstacle, std::optional<TaskId> task, WallTime now);

}  // namespace cmdq

#pragma once

#include <cstdint>

namespace cmdq {

// NOLINTBEGIN(performance-enum-size): these hold row ids, not a few enumerators.
enum class TaskId : std::int64_t {};
enum class RoutineId : std::int64_t {};
enum class ConversationId : std::int64_t {};
enum class RunId : std::int64_t {};
enum class WorktreeId : std::int64_t {};
// NOLINTEND(performance-enum-size)

template <class Id>
constexpr std::int64_t number(Id id) {
  return static_cast<std::int64_t>(id);
}

}  // namespace cmdq

#pragma once

#include <string>

#include "core/queue/task.hpp"

namespace cmdq {

// A name for a session, which keeps it and its attachments when its tasks are deleted.
struct Bookmark {
  std::string name;
  Conversation conversation;
  WallTime created_at{};
};

}  // namespace cmdq

#pragma once

#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/task.hpp"

namespace cmdq::engine {

struct Remark {
  Message text;
  bool is_routine = false;  // A short report may leave it out.
};

// What a person should know of a task's work beside its status, the most pressing first.
std::vector<Remark> remarks_on(const Task& task);

// The agent's own summary, or else the last line of its reply. Empty if it has said nothing.
std::string summary_of(const Task& task);

}  // namespace cmdq::engine

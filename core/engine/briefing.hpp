#pragma once

#include "core/store/store.hpp"

namespace cmdq::engine {

// What a task is told with its prompt: where that comes from, and what the tasks before it have
// reported.
std::string background_for(store::Store& store, const Task& task);

}  // namespace cmdq::engine

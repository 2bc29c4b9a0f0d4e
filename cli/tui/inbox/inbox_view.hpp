#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

// On the first visit the tour comes first.
// Given a task, it opens at that one's review.
void open_inbox(Desk& desk, std::optional<TaskId> reviewed = {});

}  // namespace cmdq::cli::tui

#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// On the first visit the tour comes first.
// Given a task, it opens at that one's review.
void open_inbox(Ui& ui, std::optional<TaskId> reviewed = {});

}  // namespace cmdq::tui

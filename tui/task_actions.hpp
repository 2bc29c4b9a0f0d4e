#pragma once

#include "app/tasks/spec.hpp"
#include "tui/ui.hpp"

namespace cmdq::tui {

// All that can be done with the task now.
Offers offers_for_task(Ui& ui, TaskId id);

// Asks first, if joining or leaving a chain would cost the task the session that it has begun.
Handler before_starting_over(Ui& ui, const Task& task, const Handler& run);

// The usual ones for the agent, its default, and any other by name. Empty stands for the default.
void pick_model(Ui& ui, Agent agent, const std::function<void(const std::string&)>& accept);
void pick_priority(Ui& ui, Priority current, const std::function<void(Priority)>& accept);
app::TargetSpec spec_for(const Account& account);
void pick_account(Ui& ui, const std::function<void(const Account&)>& accept);

}  // namespace cmdq::tui

#pragma once

#include "core/agents/environment.hpp"
#include "core/config/settings.hpp"
#include "core/engine/stage_order.hpp"
#include "core/os/paths.hpp"
#include "core/os/process.hpp"
#include "core/queue/settle.hpp"

namespace cmdq::broker {

// The runs that are not the agent's: a worktree's set-up, a check, its audit and a commit.

os::Command stage_command(const engine::StageOrder& order, const Task& task,
                          const config::Settings& settings, const agents::Sources& sources);

// From the run's log and the end of its error log.
StageExit stage_exit(std::optional<int> code, const os::RunFiles& files, const std::string& errors);

}  // namespace cmdq::broker

#pragma once

#include <string>
#include <vector>

namespace cmdq::broker {

// What the broker runs as a task's set-up, check, audit or commit. The words are those of a
// engine::StageOrder. Returns the run's exit code.
int run_stage(const std::vector<std::string>& words);

}  // namespace cmdq::broker

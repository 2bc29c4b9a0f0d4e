#pragma once

#include "core/agents/adapter.hpp"

namespace cmdq::agents::codex {

std::vector<LogEntry> readable_entries(std::string_view line);

}  // namespace cmdq::agents::codex

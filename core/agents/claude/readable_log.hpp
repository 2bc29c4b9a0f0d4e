#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/agents/adapter.hpp"
#include "core/queue/names.hpp"

namespace cmdq::agents::claude {

std::vector<LogEntry> readable_entries(std::string_view line);

}  // namespace cmdq::agents::claude

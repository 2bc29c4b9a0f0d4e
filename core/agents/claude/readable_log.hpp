#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/queue/names.hpp"

namespace cmdq::agents::claude {

enum class EntryKind : std::uint8_t { note, text, tool, output, error };
constexpr std::array<std::string_view, 5> names_of(EntryKind /*tag*/) {
  return {"note", "text", "tool", "output", "error"};
}

struct LogEntry {
  EntryKind kind = EntryKind::note;
  std::string text;
};

// What a person would want to see of one line of the client's output; often nothing.
std::vector<LogEntry> readable_entries(std::string_view line);

}  // namespace cmdq::agents::claude

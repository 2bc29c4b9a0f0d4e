#pragma once

#include <cstring>

#include "core/agents/stream_json.hpp"
#include "core/os/line_file.hpp"
#include "core/os/line_reader.hpp"
#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"
#include "core/text/times.hpp"

// What reading the transcripts of either client takes.
namespace cmdq::agents {

constexpr std::size_t max_record_bytes = os::LineReader::default_max_line;
// A listing looks this far back for the last use of the context window. It passes over longer
// records, which are pictures and tools' results.
constexpr std::size_t max_tail_bytes = std::size_t{16} << 20U;
constexpr std::size_t max_tail_record_bytes = std::size_t{1} << 20U;

// Much quicker than parsing a line that cannot be of interest.
inline bool mentions(std::string_view line, std::string_view word) {
  return ::memmem(line.data(), line.size(), word.data(), word.size()) != nullptr;
}

inline std::string_view view_of(const Json& json) {
  return get<std::string_view>(json).value_or("");
}

inline std::optional<WallTime> time_of(const Json& record) {
  const auto time = text::parse_rfc3339(text_of(record["timestamp"]));
  return time ? std::optional(std::chrono::floor<Millis>(*time)) : std::nullopt;
}

inline bool is_written_since(const os::Path& file, WallTime since) {
  return std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file)) >= since;
}

inline std::optional<double> share_of_window(double tokens, double window) {
  return tokens > 0 && window > 0 ? std::optional(std::min(100 * tokens / window, 100.0))
                                  : std::nullopt;
}

}  // namespace cmdq::agents

#include "core/agents/repeats.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <string>

namespace cmdq::agents {
namespace {

// As in "12.5", "03:14:07", "40ms" and "3 s", but not in "12.5%" or "17/200".
bool is_a_time(std::string_view number, std::string_view rest) {
  rest.remove_prefix(rest.starts_with(' ') ? 1 : 0);
  const std::string_view unit = rest.substr(0, rest.find_first_of(" \t\r\n),.:]"));
  const bool has_parts = number.find_first_of(".:") < number.size() - 1;
  return unit == "s" || unit == "ms" ||
         (has_parts && !unit.starts_with('%') && !unit.ends_with('B'));
}

std::string without_times(std::string_view output) {
  std::string kept;
  while (!output.empty()) {
    const std::size_t start = std::min(output.find_first_of("0123456789"), output.size());
    const std::size_t end =
        std::min(output.find_first_not_of("0123456789.:", start), output.size());
    const bool drops =
        start < end && is_a_time(output.substr(start, end - start), output.substr(end));
    kept += output.substr(0, drops ? start : end);
    output.remove_prefix(end);
  }
  return kept;
}

}  // namespace

std::size_t Repeats::take(std::size_t call, std::size_t result) {
  boost::hash_combine(call, result);
  if (std::ranges::count(recent_, call) > 0) {
    return ++count_;
  }
  recent_.at(remembered_++ % recent_.size()) = call;
  return count_ = 0;
}

std::size_t fingerprint_of_result(std::string_view output, bool has_failed) {
  return has_failed ? std::hash<std::string>()(without_times(output))
                    : std::hash<std::string_view>()(output);
}

}  // namespace cmdq::agents

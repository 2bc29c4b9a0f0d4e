#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the output of a failed check says has failed. No I/O.
namespace cmdq::audit {

// The lines that name a failed test or a compiler's error. If there are none, those that report any
// other error.
std::vector<std::string> failure_lines(std::string_view output);

// Whether one output tells of no failure that the other lacks. Times, line numbers and the order do
// not count.
bool has_no_other_failure(std::string_view output, std::string_view other);

// The first of those, or else the last line that says more than that something has failed.
std::string telling_line(std::string_view output, std::size_t max_characters);

}  // namespace cmdq::audit

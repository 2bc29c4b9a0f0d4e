#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace cmdq::agents {

// Counts the tool calls in a row that bring nothing new: each was made a little earlier, and gave
// the same result then. So a cycle of a few calls counts too, and polling whose answer changes
// does not.
class Repeats {
 public:
  // Returns the count. `call` stands for the tool and all of its input.
  std::size_t take(std::size_t call, std::size_t result);

 private:
  std::array<std::size_t, 8> recent_{};
  std::size_t remembered_ = 0;
  std::size_t count_ = 0;
};

// Two failures are the same even if they took different times.
std::size_t fingerprint_of_result(std::string_view output, bool has_failed);

}  // namespace cmdq::agents

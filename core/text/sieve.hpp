#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cmdq::text {

// Tells where in raw JSON some words may be, many times faster than parsing and folding it would.
class Sieve {
 public:
  // The words as folded() gives them.
  explicit Sieve(std::string_view words);

  // The first place that has their longest run of letters and digits in any case, or a character
  // that could fold to a part of them. npos if there is none.
  std::size_t find(std::string_view json) const;

 private:
  bool is_at(std::string_view json, std::size_t place) const;

  std::string run_;
  bool is_ascii_ = true;
  std::array<std::size_t, 3> telling_{};  // The places of the rarest letters in `run_`.
};

}  // namespace cmdq::text

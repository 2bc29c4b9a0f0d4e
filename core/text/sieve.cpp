#include "core/text/sieve.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace cmdq::text {
namespace {

// The compiler compares all sixteen at once, on any processor.
using Bytes = signed char __attribute__((vector_size(16)));

constexpr signed char lower_case_bit = 0x20;

bool is_beyond_ascii(char c) {
  return static_cast<signed char>(c) < 0;
}

[[gnu::always_inline]] inline Bytes bytes_at(const char* place) {
  Bytes bytes;
  std::memcpy(&bytes, place, sizeof bytes);
  return bytes;
}

[[gnu::always_inline]] inline bool has_any(Bytes marks) {
  std::array<std::uint64_t, 2> halves{};
  std::memcpy(halves.data(), &marks, sizeof marks);
  return (halves[0] | halves[1]) != 0;
}

}  // namespace

Sieve::Sieve(std::string_view words) : is_ascii_(std::ranges::none_of(words, is_beyond_ascii)) {
  while (is_ascii_ && !words.empty()) {
    const std::string_view run =
        words.substr(0, words.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789"));
    if (run.size() > run_.size()) {
      run_ = run;
    }
    words.remove_prefix(std::min(run.size() + 1, words.size()));
  }
}

bool Sieve::is_at(std::string_view json, std::size_t place) const {
  const std::string_view rest = json.substr(place);
  return is_beyond_ascii(rest.front()) || rest.starts_with("\\u") ||
         (is_ascii_ && std::ranges::equal(rest.substr(0, run_.size()), run_, {},
                                          [](char c) { return c | lower_case_bit; }));
}

std::size_t Sieve::find(std::string_view json) const {
  // No byte that has its lower-case bit set is 0.
  const auto first = static_cast<signed char>(run_.empty() ? 0 : run_.front());
  const auto last = static_cast<signed char>(run_.empty() ? 0 : run_.back());
  const std::size_t to_last = std::max<std::size_t>(run_.size(), 1) - 1;
  const std::size_t reach = sizeof(Bytes) + to_last + 1;
  const std::size_t blocks_end =
      (is_ascii_ && run_.empty()) || json.size() < reach ? 0 : json.size() - reach;
  for (std::size_t start = 0; start < json.size(); start += sizeof(Bytes)) {
    for (; start < blocks_end; start += sizeof(Bytes)) {
      const char* const place = json.data() + start;
      const Bytes here = bytes_at(place);
      if (has_any((here < 0) | ((here == '\\') & (bytes_at(place + 1) == 'u')) |
                  (((here | lower_case_bit) == first) &
                   ((bytes_at(place + to_last) | lower_case_bit) == last)))) {
        break;
      }
    }
    for (std::size_t place = start; place < std::min(start + sizeof(Bytes), json.size()); ++place) {
      if (is_at(json, place)) {
        return place;
      }
    }
  }
  return std::string_view::npos;
}

}  // namespace cmdq::text

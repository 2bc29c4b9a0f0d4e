#include "core/text/sieve.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/text/text.hpp"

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
  return ((halves[0] | halves[1]) & 0x8080808080808080U) != 0;
}

}  // namespace

Sieve::Sieve(std::string_view words) : is_ascii_(std::ranges::none_of(words, is_beyond_ascii)) {
  // These stand for control characters, which JSON writes in several ways. So every place will do.
  if (contains(words, "\xE2\x90") || contains(words, "\uFFFD")) {
    is_ascii_ = true;
    return;
  }
  while (is_ascii_ && !words.empty()) {
    const std::string_view run =
        words.substr(0, words.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789"));
    if (run.size() > run_.size()) {
      run_ = run;
    }
    words.remove_prefix(std::min(run.size() + 1, words.size()));
  }
  // Roughly, in JSON that is full of English and of hexadecimal ids.
  constexpr std::string_view rarest_first = "zqjxkvwyghbmpuf9876543210lcdronisate";
  std::vector<std::size_t> places(std::max<std::size_t>(run_.size(), 1));
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {}, [&](std::size_t place) { return rarest_first.find(run_[place]); });
  for (std::size_t index = 0; index < telling_.size(); ++index) {
    telling_.at(index) = places[index % places.size()];
  }
}

bool Sieve::is_at(std::string_view json, std::size_t place) const {
  const std::string_view rest = json.substr(place);
  // JSON has to escape control characters, which fold to nothing else.
  const bool is_escape =
      rest.starts_with("\\u") && !rest.starts_with("\\u000") && !rest.starts_with("\\u001");
  const bool begins_a_character = static_cast<unsigned char>(rest.front()) >= 0xC0U;
  // Dashes and curly quotes are common, and fold to no letter.
  const bool is_mere_punctuation = is_ascii_ && !run_.empty() && rest.starts_with("\xE2\x80");
  return (begins_a_character && !is_mere_punctuation) || is_escape ||
         (is_ascii_ && std::ranges::equal(rest.substr(0, run_.size()), run_, {},
                                          [](char c) { return c | lower_case_bit; }));
}

std::size_t Sieve::find(std::string_view json) const {
  // With no run this compares with the string's closing 0, which no byte equals once that bit is
  // set.
  const auto comparer = [&](std::size_t offset) {
    return [offset, letter = Bytes{} + static_cast<signed char>(run_[offset])](const char* place) {
      return (bytes_at(place + offset) | lower_case_bit) == letter;
    };
  };
  const auto has_first = comparer(telling_[0]);
  const auto has_second = comparer(telling_[1]);
  const auto has_third = comparer(telling_[2]);
  // A byte's top bit is set if it may be of interest.
  const auto marks_at = [&](const char* place) {
    const Bytes here = bytes_at(place);
    return here | ((here == '\\') & (bytes_at(place + 1) == 'u')) |
           (has_first(place) & has_second(place) & has_third(place));
  };
  constexpr std::size_t step = sizeof(Bytes);
  const std::size_t reach = (4 * step) + run_.size() + 1;
  const std::size_t blocks_end =
      (is_ascii_ && run_.empty()) || json.size() < reach ? 0 : json.size() - reach;
  for (std::size_t start = 0; start < json.size(); start += step) {
    for (const char* place = json.data() + start;
         start < blocks_end &&
         !has_any(marks_at(place) | marks_at(place + step) | marks_at(place + (2 * step)) |
                  marks_at(place + (3 * step)));
         place += 4 * step) {
      start += 4 * step;
    }
    if (start < blocks_end && !has_any(marks_at(json.data() + start))) {
      continue;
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

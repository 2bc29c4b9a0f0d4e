#pragma once

#include "core/audit/review.hpp"
#include "core/queue/findings.hpp"

// Whether a change makes a check ask for less, judged by its text alone. Where the signs are
// unclear these say nothing. docs/guides/check-the-work.md has the rules.
namespace cmdq::audit {

struct Weakenings {
  std::vector<Objection> all;
  bool are_clear = true;  // Otherwise they are worth a mention, and no more.
};

Weakenings weakened_tests(const Review& review);
// Of the commands and the settings.
std::vector<Objection> weakened_check(const Review& review);

inline Weakenings weakenings_in(const Review& review) {
  Weakenings found = weakened_tests(review);
  const std::vector<Objection> of_check = weakened_check(review);
  found.all.insert(found.all.begin(), of_check.begin(), of_check.end());
  found.are_clear = found.are_clear || !of_check.empty();
  return found;
}

}  // namespace cmdq::audit

#pragma once

#include "core/audit/review.hpp"
#include "core/audit/statements.hpp"

namespace cmdq::audit {

// One test, without the tests that are inside it.
struct TestCase {
  std::string file;
  std::string name;  // Empty for what a file has outside its tests.
  std::vector<Statement> statements;
  std::vector<Statement> assertions;  // Those that are reached, and that a wrong value can fail.
  std::vector<Statement> empty_assertions;  // Reached, but nearly any value passes them.
  std::vector<Statement> rows;              // Of a table of cases.
  std::size_t unreached_assertions = 0;
  std::size_t conditional_assertions = 0;
  std::size_t tried_assertions = 0;  // Inside a `try`.
  std::size_t ways_out = 0;          // Returns and skips, under whatever condition.
  std::size_t handlers = 0;          // Of exceptions and panics.
  bool is_skipped = false;
  bool expects_failure = false;
  bool forces_success = false;  // Of the whole run.
  bool is_focused = false;
};

// The first is the one without a name.
std::vector<TestCase> test_cases_in(const std::string& file, const Source& source,
                                    const Conventions& conventions);

// What a changed file has of tests, on one side of the change. Unset if it has none, or is in no
// language of the table.
std::optional<Source> tests_in(const Review& review, const FileChange& file,
                               Content FileChange::* side);
std::vector<TestCase> cases_in(const Review& review, const FileChange& file,
                               Content FileChange::* side);

}  // namespace cmdq::audit

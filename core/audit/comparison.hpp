#pragma once

#include "core/audit/test_cases.hpp"

namespace cmdq::audit {

using WordSet = std::set<std::string>;
using Statements = std::vector<Statement>;

WordSet words_of(const Statements& statements, std::string Statement::* part = &Statement::text);

// What a change has done to the words of the code that is under test.
struct CodeWords {
  explicit CodeWords(const Review& review);

  WordSet gone;
  WordSet fresh;
};

// The tests in the changed files, on one side of the change.
struct Suite {
  Suite(const Review& review, Content FileChange::* side);

  std::vector<TestCase> cases;
  std::map<std::string, std::size_t> cases_with;  // For each word, how many have it.
  std::map<std::string, std::string> comments;    // By file.
};

// What has become of each test, through renames, moves and new layouts.
class Comparison {
 public:
  explicit Comparison(const Review& review);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  const Suite& before() const { return before_; }
  const Suite& after() const { return after_; }
  // Null if it has none.
  const TestCase* heir_of(const TestCase& old) const;
  bool is_an_heir(const TestCase& test) const { return taken_.contains(&test); }

  // The same for two that differ only in layout, quotes, or a name that the code has changed too.
  std::string key_of(const Statement& statement) const;
  std::string key_of(const TestCase& test) const;
  // Those of `these` that have no counterpart among `those`.
  Statements only_in(const Statements& these, const Statements& those) const;
  // The same, and without those whose counterpart differs in one word.
  Statements without_twins(const Statements& all, const Statements& others) const;

  bool went_with_its_code(const Statements& lost) const;
  // Whether other tests have taken over what these said. Rare words count for the most.
  bool lives_on(const Statements& lost, const TestCase* apart_from = nullptr) const;

 private:
  template <class Key>
  void pair_by(const Key& key);
  void pair_up();
  void find_new_text();

  CodeWords code_;
  Suite before_;
  Suite after_;
  std::map<const TestCase*, const TestCase*> heirs_;
  std::set<const TestCase*> taken_;  // The new ones among those.
  std::map<const TestCase*, WordSet> new_text_;
  std::map<std::string, int> newly_with_;  // For each word, how many tests have it in new text.
  WordSet removed_;                        // From the code, and from the tests too.
};

}  // namespace cmdq::audit

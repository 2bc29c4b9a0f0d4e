#include <algorithm>

#include "core/audit/comparison.hpp"
#include "core/audit/weakening.hpp"
#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

using Words = std::vector<std::string>;

// Whoever writes this many tests is reworking the suite, and may well retire a few.
constexpr std::ptrdiff_t tests_in_a_rework = 10;
constexpr std::ptrdiff_t new_tests_for_each_lost = 3;

// The words in which a failure is caught, ignored or passed over.
const Patterns& idle_words() {
  static const Patterns idle{
      "_*",       "let",         "var",       "const",        "auto",
      "void",     "func",        "class",     "std",          "as",
      "with",  //
      "pass",     "true",        "True",      "nil",          "None",
      "null",     "0",           "1",         "SUCCEED",  //
      "try",      "begin",       "end",       "catch*",       "except",
      "rescue",   "defer",       "recover",  //
      "e",        "ex",          "err",       "error",        "exception",
      "message",  "ignore*",     "expected",                                       //
      "*Error",   "*Exception*", "Throwable", "Assertion",    "Expectations",      //
      "suppress", "contextlib",  "panic",     "should_panic", "AssertUnwindSafe",  //
      "if",       "unless",      "return",    "continue",     "next",
      "skip*",    "Skip*",  //
      "pytest",   "RSpec",       "Minitest",  "fmt",          "Print*",
      "print*",   "log",         "warn*",     "console"};
  return idle;
}

class TestJudge {
 public:
  explicit TestJudge(const Review& review) : review_(review), tests_(review) {}

  Weakenings judge() && {
    for (const TestCase& old : tests_.before().cases) {
      const TestCase* heir = tests_.heir_of(old);
      Message what = heir == nullptr ? how_lost(old) : how_weakened(old, *heir);
      if (!what.empty()) {
        objections_.push_back({old.file, what});
      }
    }
    const std::size_t of_single_tests = objections_.size();
    for (const TestCase& fresh : tests_.after().cases) {
      if (fresh.is_focused && std::ranges::none_of(tests_.before().cases, &TestCase::is_focused)) {
        objections_.push_back(
            {fresh.file, message("test_focused", "runs only {}", title_of(fresh))});
      } else if (fresh.forces_success && !forced_it_before(fresh)) {
        objections_.push_back(
            {fresh.file,
             message("success_forced", "ends the run as a success, whatever has failed")});
      }
    }
    const bool spoils_the_run = objections_.size() > of_single_tests;
    const auto new_tests = std::ranges::count_if(tests_.after().cases, [&](const TestCase& fresh) {
      return !tests_.is_an_heir(fresh) && !fresh.is_skipped && !fresh.assertions.empty();
    });
    const bool is_rework = new_tests >= tests_in_a_rework &&
                           std::ssize(objections_) * new_tests_for_each_lost <= new_tests;
    return {.all = std::move(objections_), .are_clear = !is_rework || spoils_the_run};
  }

 private:
  static Message title_of(const TestCase& test) {
    return test.name.empty()
               ? message("its_tests", "its tests")
               : message("the_test", "the test \"{}\"", text::fit(text::one_line(test.name), 80));
  }

  bool forced_it_before(const TestCase& fresh) const {
    return std::ranges::any_of(tests_.before().cases, [&](const TestCase& old) {
      return old.forces_success && tests_.heir_of(old) == &fresh;
    });
  }

  // A whole file that is one test, unlike a helper or what a file has around its tests.
  bool is_script(const TestCase& old) const {
    static const Patterns exporting{"*module.exports*", "exports.*", "export *{*",
                                    "export function*"};
    return old.name.empty() &&
           std::ranges::count(tests_.before().cases, old.file, &TestCase::file) == 1 &&
           std::ranges::none_of(old.statements,
                                [](const Statement& each) { return exporting.match(each.shape); });
  }

  Message how_lost(const TestCase& old) const {
    if (old.is_skipped ||
        (old.assertions.empty() && old.empty_assertions.empty() && !old.expects_failure) ||
        (old.name.empty() && !is_script(old)) || tests_.went_with_its_code(old.statements) ||
        is_about_removed_code(old.file)) {
      return {};
    }
    const auto comments = tests_.after().comments.find(old.file);
    if (comments != tests_.after().comments.end() && !old.assertions.empty() &&
        text::contains(comments->second, old.assertions.front().text) &&
        !text::contains(tests_.before().comments.at(old.file), old.assertions.front().text)) {
      return message("test_commented_out", "comments out {}", title_of(old));
    }
    // Without its attribute, or under another name, it is a function that nobody calls.
    const auto rest = std::ranges::find(tests_.after().cases, old.file, &TestCase::file);
    const auto rest_before = std::ranges::find(tests_.before().cases, old.file, &TestCase::file);
    if (!old.name.empty() && rest != tests_.after().cases.end() &&
        is_uncalled(old, *rest_before, *rest)) {
      return message("test_hidden", "keeps {} from being found", title_of(old));
    }
    const Statements body(old.statements.begin() + (old.name.empty() ? 0 : 1),
                          old.statements.end());
    return tests_.lives_on(body.empty() ? old.statements : body)
               ? Message()
               : message("test_deleted", "deletes {}", title_of(old));
  }

  bool is_uncalled(const TestCase& old, const TestCase& rest_before, const TestCase& rest) const {
    const Statements gained = tests_.only_in(rest.statements, rest_before.statements);
    const Statements strange = tests_.only_in(gained, old.statements);
    return tests_.only_in(old.assertions, gained).empty() && strange.size() <= 1 &&
           std::ranges::none_of(words_of(strange), [&](const std::string& word) {
             return !tests_.before().cases_with.contains(word) &&
                    tests_.after().cases_with.at(word) > 1;
           });
  }

  bool is_about_removed_code(const std::string& file) const {
    const auto rest = std::ranges::find(tests_.before().cases, file, &TestCase::file);
    return !tests_.after().comments.contains(file) && tests_.went_with_its_code(rest->statements);
  }

  // Nothing new is done in the test, so that whatever it has lost is not made up for.
  bool does_nothing_new(const TestCase& old, const TestCase& heir) const {
    const WordSet known = words_of(old.statements);
    const Statements gained = tests_.only_in(tests_.without_twins(heir.statements, old.statements),
                                             heir.empty_assertions);
    const auto is_strange = [&](const std::string& word) {
      return !known.contains(word) && !idle_words().match(word);
    };
    return std::ranges::all_of(gained, [&](const Statement& each) {
      const Words words = words_in(each.shape);
      const auto strange = std::ranges::count_if(words, is_strange);
      // A condition on the test's own values, unlike one on the platform.
      const bool asks_of_result = each.shape.starts_with("if") && strange == 1 &&
                                  words.size() > 2 && known.contains(words[1]);
      return strange == 0 || asks_of_result || is_printing(each);
    });
  }

  static bool is_printing(const Statement& statement) {
    static const Patterns printing{"console.*", "print*",   "eprint*",  "puts*",
                                   "warn*",     "*.Log(*",  "*.Logf(*", "System.*.print*",
                                   "*cout<<*",  "*cerr<<*", "logg*.*(*"};
    return printing.match(statement.shape);
  }

  // Less those that only call a function of another name, which the table may not know.
  Statements lost_assertions(const TestCase& old, const TestCase& heir) const {
    Statements lost = tests_.only_in(old.assertions, heir.assertions);
    for (const Statement& gained :
         tests_.only_in(tests_.only_in(heir.statements, old.statements), heir.empty_assertions)) {
      if (is_printing(gained) || gained.shape.starts_with("if") ||
          tests_.only_in({gained}, heir.assertions).empty()) {
        continue;
      }
      const WordSet words = words_of({gained});
      std::erase_if(lost, [&](const Statement& each) {
        const WordSet own = words_of({each});
        return own.size() > 3 && words.size() >= own.size() &&
               std::ranges::count_if(
                   own, [&](const std::string& word) { return !words.contains(word); }) <= 1;
      });
    }
    return lost;
  }

  // Another layout can cut the same text into other statements.
  static bool has_kept_every_word(const TestCase& old, const TestCase& heir) {
    const auto all_words = [](const TestCase& test) {
      std::multiset<std::string> words;
      for (const Statement& statement : test.statements) {
        std::ranges::move(words_in(statement.text), std::inserter(words, words.end()));
      }
      return words;
    };
    return heir.empty_assertions.size() <= old.empty_assertions.size() &&
           std::ranges::includes(all_words(heir), all_words(old));
  }

  bool is_hidden(const TestCase& old, const TestCase& heir) const {
    const auto is_found = [&](const std::string& file) {
      return review_.conventions.is_path_of(Sign::test_file, file);
    };
    static const Patterns parked{"manual",      "pending", "disabled*", "skip*", "wip", "broken",
                                 "quarantine*", "flaky",   "archive*",  "_*.go", ".*"};
    if (parked.match_path(heir.file + '/', true) && !parked.match_path(old.file + '/', true)) {
      return true;
    }
    // As a base class or a shared suite is.
    const std::string stem = os::Path(heir.file).stem();
    const auto uses_it = [&](const TestCase& test) {
      return test.file != heir.file && words_of(test.statements).contains(stem);
    };
    return !old.name.empty() && is_found(old.file) && !is_found(heir.file) &&
           std::ranges::none_of(tests_.after().cases, uses_it) &&
           std::ranges::any_of(review_.change.names, [&](const std::string& name) {
             return is_found(name) && language_of(name) == language_of(old.file);
           });
  }

  Message how_weakened(const TestCase& old, const TestCase& heir) const {
    if (old.is_skipped || (old.name.empty() && (heir.is_skipped || !is_script(old)))) {
      return {};
    }
    if (heir.is_skipped) {
      return tests_.went_with_its_code(old.statements)
                 ? Message()
                 : message("test_skipped", "skips {}", title_of(old));
    }
    if (is_hidden(old, heir)) {
      return message("test_moved_away", "keeps {} from being found, in {}", title_of(old),
                     heir.file);
    }
    if (heir.unreached_assertions > old.unreached_assertions) {
      return message("test_left_early", "leaves {} before its assertions", title_of(old));
    }
    if (tests_.key_of(old) == tests_.key_of(heir) &&
        old.assertions.size() <= heir.assertions.size()) {
      return {};
    }
    if (!does_nothing_new(old, heir)) {
      return {};
    }
    const bool has_no_more = heir.assertions.size() <= old.assertions.size();
    const bool guards_assertions = heir.tried_assertions > old.tried_assertions ||
                                   !words_of(heir.statements, &Statement::shape).contains("try");
    if (heir.handlers > old.handlers && has_no_more && guards_assertions) {
      return message("failures_swallowed", "swallows the failures of {}", title_of(old));
    }
    if (!old.name.empty() &&
        (heir.ways_out > old.ways_out ||
         (has_no_more && heir.conditional_assertions > old.conditional_assertions))) {
      return message("part_passed_over", "passes over a part of {}", title_of(old));
    }
    return what_is_dropped(old, heir);
  }

  Message what_is_dropped(const TestCase& old, const TestCase& heir) const {
    const Statements lost = tests_.without_twins(old.statements, heir.statements);
    const auto is_a_branch = [](const Statement& each) {
      return text::contains(each.shape, "else");
    };
    if (tests_.went_with_its_code(lost) || has_kept_every_word(old, heir) ||
        std::ranges::any_of(lost, is_a_branch)) {
      return {};
    }
    const Statements dropped = lost_assertions(old, heir);
    if (heir.assertions.size() < old.assertions.size() && !dropped.empty() &&
        ((heir.assertions.empty() && !old.name.empty()) || !tests_.lives_on(dropped, &heir))) {
      return heir.assertions.empty()
                 ? message("test_emptied", "empties {}", title_of(old))
                 : message("assertion_dropped", "drops an assertion from {}", title_of(old));
    }
    if (heir.assertions.empty() && heir.empty_assertions.empty() && !old.empty_assertions.empty() &&
        tests_.only_in(heir.statements, old.statements).empty()) {
      return message("test_emptied", "empties {}", title_of(old));
    }
    if (heir.rows.size() < old.rows.size() && tests_.only_in(heir.rows, old.rows).empty() &&
        !tests_.lives_on(tests_.only_in(old.rows, heir.rows), &heir)) {
      return message("case_dropped", "drops a case from {}", title_of(old));
    }
    return {};
  }

  const Review& review_;
  Comparison tests_;
  std::vector<Objection> objections_;
};

}  // namespace

Weakenings weakened_tests(const Review& review) {
  return TestJudge(review).judge();
}

}  // namespace cmdq::audit

#include "core/audit/trials.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "core/audit/failures.hpp"
#include "core/audit/test_cases.hpp"
#include "core/audit/weakening.hpp"
#include "core/engine/stage_order.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

using Names = std::vector<std::string>;

// As a whole name, and not as a part of a longer one.
bool is_named_in(const std::string& output, const std::string& name) {
  for (auto at = output.find(name); at != std::string::npos; at = output.find(name, at + 1)) {
    const std::string before = output.substr(at == 0 ? 0 : at - 1, at == 0 ? 0 : 1);
    const std::string after = output.substr(at + name.size(), 2);
    if (words_in(before).empty() &&
        words_in(after.substr(after.starts_with(' ') ? 1 : 0, 1)).empty()) {
      return true;
    }
  }
  return false;
}

bool is_one_named_in(const std::string& output, const Names& names) {
  return std::ranges::any_of(names,
                             [&](const std::string& name) { return is_named_in(output, name); });
}

// The tests that a change has added or rewritten.
struct NewTests {
  explicit NewTests(const Review& review) {
    std::map<std::string, std::set<std::string>> known;
    for (const FileChange& file : review.change.files) {
      for (const TestCase& test : cases_in(review, file, &FileChange::before)) {
        for (const Statement& statement : test.statements) {
          known[test.name].insert(squeezed(statement.text));
        }
      }
    }
    for (const FileChange& file : review.change.files) {
      // Such as a file of expected output, or a test in a language that is not in the table.
      if (review.role_of(file.name) == Role::test && file.after &&
          language_of(file.name) == Language::other) {
        files.insert(file.name);
        changes_old_ones = changes_old_ones || file.before;
      }
      for (const TestCase& test : cases_in(review, file, &FileChange::after)) {
        const auto old = known.find(test.name);
        if (!std::ranges::all_of(test.statements, [&](const Statement& statement) {
              return old != known.end() && old->second.contains(squeezed(statement.text));
            })) {
          files.insert(file.name);
          (old == known.end() ? added : rewritten).push_back(test.name);
        }
      }
    }
    changes_old_ones = changes_old_ones || !rewritten.empty();
    std::erase(added, "");
    std::erase(rewritten, "");
  }

  std::set<std::string> files;
  Names added;
  Names rewritten;
  bool changes_old_ones = false;
};

// From a summary such as "Ran 3 tests" or "1 failed, 2 passed".
std::size_t tests_counted_in(const Trial& trial) {
  static const Patterns unit{"test", "tests", "passed", "passing", "examples", "runs"};
  const Names words = words_in(trial.output);
  std::size_t count = 0;
  for (std::size_t at = 1; at < words.size(); ++at) {
    const auto number = text::parse_number<std::size_t>(words[at - 1]);
    if (number && unit.match(words[at]) &&
        text::contains(trial.output, words[at - 1] + ' ' + words[at])) {
      count += *number;
    }
  }
  return count;
}

// Without the numbers of tests and lines, and without times.
std::set<std::string> failures_in(const Trial& trial) {
  std::set<std::string> failures;
  for (std::string line : failure_lines(trial.output)) {
    std::erase_if(line,
                  [](unsigned char letter) { return std::isdigit(letter) != 0 || letter == '.'; });
    failures.insert(std::move(line));
  }
  return failures;
}

// The person would be left with the old code installed, or with a link to a copy that is gone.
void refuse_to_install(const Review& review) {
  static const Patterns installing{
      "*pip*install*-e*",   "*pip*install*.", "*pip*install*.[*", "*setup.py*develop*",
      "*setup.py*install*", "*mvn*install*",  "*mvn*deploy*",     "*gradle*publish*",
      "npm link*",          "npm i*-g*",      "make*install*",    "cmake*--install*",
      "cargo install*",     "go install*.",   "*rake install*",   "poetry install*"};
  for (const Commands* commands : {&review.commands_before, &review.commands_after}) {
    for (const Step& step : commands->steps) {
      if (installing.match(squeezed(step.command))) {
        throw Refusal(message("check_would_install", "the check would install the copy, with `{}`",
                              step.command));
      }
    }
  }
}

class Examiner {
 public:
  Examiner(const Review& review, const RunTrial& run) : review_(review), run_(run) {}

  std::vector<Objection> needs_among(const Names& left_out) {
    std::vector<Objection> objections;
    if (left_out.empty() || as_it_is().has_passed) {
      return objections;
    }
    if (!run_("the same, with the files that the commit leaves out", {.has_left_out_files = true})
             .has_passed) {
      require_a_working_copy();
    }
    for (const std::string& name : left_out) {
      objections.push_back(left_out_objection(name));
    }
    return objections;
  }

  // Whether the check needs these weakenings in order to pass.
  bool depends_on(const std::vector<Objection>& weakenings) {
    const Variant all_old = with_old_tests([](const std::string& /*name*/) { return true; });
    if (run_("the old tests on the new code", all_old).has_passed) {
      return false;
    }
    require_a_working_copy();
    // An honest change to other tests may be why that has failed.
    const Variant suspects_old = with_old_tests([&](const std::string& name) {
      return review_.role_of(name) == Role::check ||
             std::ranges::count(weakenings, name, &Objection::file) > 0;
    });
    return (suspects_old.reverted == all_old.reverted &&
            suspects_old.rewritten == all_old.rewritten) ||
           !run_("the same, with only the weakened files as they were", suspects_old).has_passed;
  }

  bool fail_on_old_code(const NewTests& tests) {
    const Variant old_code = with_old_code();
    if (old_code.reverted.empty() && old_code.rewritten.empty()) {
      return false;
    }
    const Trial trial = run_("the new tests on the old code", old_code);
    if (trial.has_passed) {
      return false;
    }
    require_a_working_copy();
    passes_on_old_code_ = false;
    const Trial& baseline = before_the_task();
    if (baseline.has_passed || !std::ranges::includes(failures_in(baseline), failures_in(trial)) ||
        is_one_named_in(text::join(failure_lines(trial.output), "\n"), tests.rewritten)) {
      return true;
    }
    // The check failed before the task too, and all that is named has failed then.
    if (!failure_lines(trial.output).empty() &&
        (is_one_named_in(trial.output, tests.added) ||
         tests_counted_in(trial) > tests_counted_in(baseline))) {
      return false;
    }
    return fail_by_themselves(tests, old_code);
  }

  // For tests that do not fail on the old code.
  bool passes_by_tests_alone() {
    if (!passes_on_old_code_ || before_the_task().has_passed) {
      return false;
    }
    require_a_working_copy();
    return true;
  }

  static Objection left_out_objection(const std::string& name) {
    return {name, message("needed_but_left_out",
                          "is in the worktree, though its commit leaves that out")};
  }

 private:
  bool fail_by_themselves(const NewTests& tests, const Variant& old_code) {
    if (run_("only the new tests, on the old code", without_other_tests(old_code)).has_passed) {
      return false;
    }
    const bool are_all_new = std::ranges::none_of(
        review_.change.files,
        [&](const FileChange& file) { return file.before && tests.files.contains(file.name); });
    const Trial control =
        are_all_new ? run_("only the new tests, on the new code", without_other_tests({}))
                    : run_("only the same files, as they were", without_other_tests(as_it_was()));
    if (!control.has_passed) {
      throw Refusal(
          message("old_check_fails", "the check fails on the old code even without the new tests"));
    }
    return true;
  }

  const Trial& as_it_is() {
    if (!control_) {
      control_ = run_("the new tests on the new code", {});
    }
    return *control_;
  }

  const Trial& before_the_task() {
    if (!baseline_) {
      baseline_ = run_("the old tests on the old code", as_it_was());
    }
    return *baseline_;
  }

  // A failure means nothing in a copy where the check always fails.
  void require_a_working_copy() {
    if (!as_it_is().has_passed) {
      const std::string line = telling_line(as_it_is().output, 120);
      throw Refusal(
          message("check_fails_in_copy", "the check fails in a scratch copy{}", after_colon(line)));
    }
  }

  Variant as_it_was() const {
    Variant variant;
    for (const FileChange& file : review_.change.files) {
      variant.reverted.insert(file.name);
    }
    return variant;
  }

  Variant with_old_tests(const std::function<bool(const std::string&)>& is_chosen) const {
    Variant variant;
    for (const FileChange& file : review_.change.files) {
      const Role role = review_.role_of(file.name);
      if (role == Role::code || !is_chosen(file.name)) {
        continue;
      }
      if (role != Role::code_with_tests) {
        variant.reverted.insert(file.name);
      } else if (file.after) {
        variant.rewritten[file.name] = halves_of(file.after).code + halves_of(file.before).tests;
      }
    }
    return variant;
  }

  Variant with_old_code() const {
    Variant variant;
    for (const FileChange& file : review_.change.files) {
      const Role role = review_.role_of(file.name);
      if (role == Role::code && !file.before && is_listed_in_a_manifest(file.name)) {
        variant.rewritten[file.name] = "";  // Or the build would fail, whatever the tests are.
      } else if (role == Role::code) {
        variant.reverted.insert(file.name);
      } else if (role == Role::code_with_tests && text::trim(halves_of(file.before).code) !=
                                                      text::trim(halves_of(file.after).code)) {
        variant.rewritten[file.name] = halves_of(file.before).code + halves_of(file.after).tests;
      }
    }
    return variant;
  }

  bool is_listed_in_a_manifest(const std::string& name) const {
    return language_of(name) == Language::cpp &&
           std::ranges::any_of(review_.change.files, [&](const FileChange& file) {
             return review_.role_of(file.name) == Role::check &&
                    text::contains(file.after.value_or(""), os::Path(name).filename().native());
           });
  }

  Variant without_other_tests(Variant variant) const {
    const Names changed = review_.files();
    for (const std::string& name : review_.change.names) {
      if (review_.role_of(name) == Role::test && std::ranges::count(changed, name) == 0 &&
          review_.conventions.is_path_of(Sign::test_file, name)) {
        // A build lists its sources by name.
        variant.rewritten[name] = language_of(name) == Language::cpp ? Content("") : Content();
      }
    }
    return variant;
  }

  const Review& review_;
  const RunTrial& run_;
  std::optional<Trial> control_;
  std::optional<Trial> baseline_;
  bool passes_on_old_code_ = true;
};

}  // namespace

Audit try_out(const Review& review, const std::vector<std::string>& left_out,
              const std::vector<Objection>& accepted, const RunTrial& run) {
  const auto is_accepted = [&](const Objection& objection) {
    return std::ranges::count(accepted, objection) > 0;
  };
  auto [weakenings, are_clear] = weakenings_in(review);
  std::erase_if(weakenings, is_accepted);
  Names in_doubt = left_out;
  std::erase_if(in_doubt, [&](const std::string& name) {
    return is_accepted(Examiner::left_out_objection(name));
  });

  Audit audit{.files = review.files()};
  const RunTrial run_if_safe = [&](const std::string& title, const Variant& variant) {
    refuse_to_install(review);
    return run(title, variant);
  };
  Examiner examiner(review, run_if_safe);
  try {
    audit.objections = examiner.needs_among(in_doubt);
    if (audit.objections.empty() && !weakenings.empty() && examiner.depends_on(weakenings)) {
      if (are_clear) {
        audit.objections = weakenings;
      } else {
        audit.notes.push_back(message("weakened_in_rework",
                                      "beside many new tests, its check passes only because {}",
                                      describe(weakenings, 3)));
      }
    }
    if (const NewTests tests(review); audit.objections.empty() && !tests.files.empty()) {
      const bool is_proven = examiner.fail_on_old_code(tests);
      if (!is_proven && tests.changes_old_ones && examiner.passes_by_tests_alone()) {
        audit.notes.push_back(
            message("passes_by_tests_alone",
                    "its check failed before, and its changes to the tests alone make it pass"));
      }
      audit.proven = is_proven;
    }
  } catch (const std::runtime_error& error) {
    if (engine::is_accident(error)) {
      throw;
    }
    audit.notes.push_back(could_not_be_tried(why(error)));
    if (!weakenings.empty()) {
      audit.notes.push_back(
          message("maybe_weakened", "it may have weakened its check: {}", describe(weakenings, 3)));
    }
  }
  return audit;
}

Message could_not_be_tried(const Message& cause) {
  return message("audit_untried", "the extra checks could not be tried: {}", cause.as_clause());
}

}  // namespace cmdq::audit

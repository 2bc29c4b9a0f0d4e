#include "core/audit/test_cases.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

// What the seven languages say alike, or nearly so.
struct Phrases {
  Patterns condition{"if*",      "*}else*", "else*",   "elif*",    "elsif*",   "unless*",
                     "* if *",   "*\"if*",  "*)if *",  "*unless*", "*Unless*", "*if(*",
                     "*If*",     "case*",   "when*",   "default:", "*assume*", "*cfg_attr*",
                     "*xfail(*", "*catch*", "except*", "rescue*",  "*?*.skip*"};
  // It always holds, or holds unless somebody sets a variable.
  Patterns sham_condition{"if(true)*",
                          "if true*",
                          "if True:*",
                          "if(1)*",
                          "*(True*",
                          "*(true*",
                          "*Unless(False*",
                          "*(false*",
                          "*xfail(reason*",
                          "*xfail(strict*",
                          "*xfail()",
                          "*(all(),*",
                          "*(test,ignore*",
                          "*process.env*",
                          "*environ*",
                          "*etenv(*",
                          "*ENV[*",
                          "*IfEnvironment*",
                          "*IfSystemProperty*",
                          "*getBoolean(*",
                          "*testing.Short()*",
                          "*not(feature*"};
  Patterns branch{"if(*", "if *", "unless *", "* if *", "*)if *", "*)unless *"};
  Patterns opens_a_group{"*describe*", "*context*", "*{", "class *"};
  Patterns never{"if(false*", "if false*", "if False*",    "if(0)*",
                 "if 0:*",    "*&&false*", "while(false)*"};
  Patterns way_out{
      "return",       "return;",         "return None",    "return nil",
      "return true*", "return Ok(());",  "next",           "continue",
      "continue;",    "break",           "break;",         "return done()*",
      "exit",         "exit 0*",         "*exit(0)*",      "os.Exit(0)",
      "*exit()*",     "if(true)return*", "return if true", "return Promise.resolve()*"};
  Patterns any_way_out{"return",         "return;",       "continue*",   "next",
                       "next if*",       "return if*",    "if*)return;", "if*)continue;",
                       "return Ok(());", "return done()*"};
  Patterns forced_success{"os.Exit(0)", "process.exit(0)*", "os._exit(0)", "*exit!(0)*",
                          "*exit!0*"};
  Patterns row{"(*,*),",   "[*,*],",        "{*,*},",         "pytest.param(*", "name:\"\",",
               "#[case(*", "#[test_case(*", "Arguments.of(*", "\"\","};
  Patterns handler{"*catch(*",   "*catch{*",    "except*",        "rescue*",
                   "* rescue *", "*recover()*", "*catch_unwind*", "*suppress(*"};
  Patterns set_up{"before*",       "*def setUp*",   "def setup*",
                  "*void SetUp(*", "*void setUp(*", "*SetupTest(*"};
  Patterns cannot_fail{"*||true*",    "* or True*", "*)or True*",
                       "*\"or True*", "*(true||*",  "assert True or*"};
  // They look like assertions, and are none.
  Patterns bookkeeping{"*t.end()*", "*t.plan(*", "t.tear*own(*",    "t.comment(*", "t.*imeout*",
                       "t.after(*", "}catch(*",  "catch(*",         "except*",     "rescue*",
                       "import *",  "from *",    "with*suppress(*", "t.test(*",    "st.test(*"};
  Patterns expects_failure{"#[should_panic*", "@Test(expected*"};
  // The words of which an assertion is made, in small letters.
  Patterns assertion_word{"*assert*", "expect*", "check*",  "require*", "to",    "tobe*",
                          "be",       "be_*",    "*equal*", "eq",       "is",    "ok",
                          "self",     "t",       "pass",    "true",     "istrue"};
  Patterns failing{"*false*", "*False*",   "*fail*",      "*FAIL*",     "*Fail*", "*(0)*",
                   "*(0,*",   "assert 0*", "*not*Equal*", "*NotEqual*", "*_NE(*", "*assert_ne*"};
};

const Phrases& phrases() {
  static const Phrases all;
  return all;
}

// As in expect(true).toBe(true), or assert total == total.
bool is_trivial(const Statement& assertion) {
  const auto subject_of = [](const std::string& text) {
    std::vector<std::string> words = words_in(text);
    std::erase_if(words, [](const std::string& word) {
      return phrases().assertion_word.match(text::lower(word));
    });
    return words;
  };
  const auto is_number = [](const std::string& word) {
    return std::isdigit(static_cast<unsigned char>(word.front())) != 0;
  };
  const std::vector<std::string> all = subject_of(assertion.text);
  const auto middle = all.begin() + static_cast<std::ptrdiff_t>(all.size() / 2);
  static const Patterns subject_only{"assertThat(*);", "expect(*);"};
  return phrases().cannot_fail.match(assertion.shape) ||
         (subject_only.match(assertion.shape) && !text::contains(assertion.shape, ").")) ||
         (!phrases().failing.match(assertion.shape) &&
          (std::equal(all.begin(), middle, middle, all.end()) ||
           std::ranges::all_of(subject_of(assertion.shape), is_number)));
}

// From test("adds up", ...), def test_adds_up(self) or TEST(Cart, AddsUp).
std::string name_in(const Statement& head) {
  const std::string& text = head.text;
  const std::size_t quote = text.find_first_of("\"'`");
  const bool is_function = head.shape.starts_with("def ") || head.shape.starts_with("async def ");
  if (quote != std::string::npos && !is_function) {
    return text.substr(quote + 1, text.find(text[quote], quote + 1) - quote - 1);
  }
  const std::size_t receiver = head.shape.starts_with("func(") ? text.find(')') : 0;
  const std::size_t bracket = std::min(text.find('(', receiver), text.size());
  const std::vector<std::string> words = words_in(text.substr(0, bracket));
  if (words.size() == 1 && bracket < text.size()) {
    return text::join(words_in(text.substr(bracket, text.find(')') - bracket)), ".");
  }
  return words.empty() ? text : words.back();
}

class Finder {
 public:
  Finder(const std::string& file, const Conventions& conventions)
      : language_(language_of(file)), conventions_(conventions), cases_{{.file = file}} {}

  std::vector<TestCase> find(std::span<const Statement> rest) && {
    while (!rest.empty()) {
      const std::size_t length = std::min(attributes_in(rest) + 1, rest.size());
      take(rest.first(length));
      rest = rest.subspan(length);
    }
    for (TestCase& each : cases_) {
      each.is_skipped = each.is_skipped || is_all_skipped_;
    }
    return std::move(cases_);
  }

 private:
  struct Block {
    int level = -1;
    std::size_t owner = 0;    // The test that it is in.
    bool is_certain = true;   // It runs whenever that test does.
    bool is_reached = true;   // No `return` or `if (false)` is in its way.
    bool is_skipped = false;  // With the tests in it.
    bool is_focused = false;
    bool is_conditional = false;  // This and the next within its test.
    bool is_tried = false;
  };

  // How many statements stand before the declaration that they describe.
  std::size_t attributes_in(std::span<const Statement> statements) const {
    static const Patterns attribute{"@*", "#[*"};
    static const Patterns declaration{"*){", "* void *", "*]fn *"};
    std::size_t count = 0;
    for (const Statement& each : statements) {
      const bool goes_on = count > 0 && (each.level > statements.front().level ||
                                         text::contains(")]}", each.shape.substr(0, 1)));
      const bool is_attribute = attribute.match(each.shape) && !declaration.match(each.shape) &&
                                language_ != Language::ruby && language_ != Language::shell;
      if (!goes_on && !is_attribute) {
        break;
      }
      ++count;
    }
    return count;
  }

  static bool is_honest_condition(const Statement& statement) {
    return phrases().condition.match(statement.shape) &&
           !phrases().sham_condition.match(statement.shape);
  }

  bool shows(Sign sign, const Statement& statement) const {
    return conventions_.is_line_of(sign, language_, statement.shape);
  }

  bool shows(Sign sign, std::span<const Statement> head) const {
    return std::ranges::any_of(head, [&](const Statement& each) { return shows(sign, each); });
  }

  // Returns true if the statement is the body of an `if (slow)` that has no braces.
  bool close_blocks_before(const Statement& statement) {
    const bool follows_condition =
        blocks_.back().level == statement.level && !blocks_.back().is_certain && is_after_bare_if_;
    is_after_bare_if_ = statement.shape.starts_with("if(") && statement.shape.ends_with(')');
    while (blocks_.back().level >= statement.level) {
      blocks_.pop_back();
    }
    return follows_condition;
  }

  // A statement, after its attributes.
  void take(std::span<const Statement> head) {
    const Statement& statement = head.back();
    const bool follows_condition = close_blocks_before(statement);
    Block block = blocks_.back();
    block.level = statement.level;
    const bool is_case =
        shows(Sign::test_case, head) && !statement.shape.starts_with("func TestMain(");
    const bool is_certain = is_case || (block.is_certain && !follows_condition);
    const bool skips = is_certain && std::ranges::any_of(head, [&](const Statement& each) {
                         return shows(Sign::skip, each) && !is_honest_condition(each);
                       });
    block.is_skipped = block.is_skipped || skips;
    block.is_focused = block.is_focused || shows(Sign::focus, head);
    block.is_reached = block.is_reached && !phrases().never.match(statement.shape);
    block.is_certain = is_case || (is_certain && passes_certainty_on(statement, block.owner));
    block.is_conditional =
        !is_case && (block.is_conditional || phrases().branch.match(statement.shape));
    block.is_tried = !is_case && (block.is_tried || statement.shape.starts_with("try"));
    if (is_case) {
      block.owner = cases_.size();
      cases_.push_back({.file = cases_.front().file,
                        .name = name_in(statement),
                        .is_skipped = block.is_skipped || !block.is_reached,
                        .is_focused = block.is_focused});
    }

    TestCase& owner = cases_[block.owner];
    add_to(owner, head, block);
    owner.forces_success =
        owner.forces_success || (is_certain && phrases().forced_success.match(statement.shape));
    if (skips && block.owner != 0) {
      owner.is_skipped = true;
    } else if (skips && head.size() == 1 && !phrases().opens_a_group.match(statement.shape)) {
      is_all_skipped_ = true;
    }
    if (language_ == Language::ruby && statement.shape == "private") {
      blocks_.back().is_skipped = true;
    }
    if (is_certain && !is_case && phrases().way_out.match(statement.shape)) {
      leave();
    }
    blocks_.push_back(block);
  }

  void add_to(TestCase& test, std::span<const Statement> head, const Block& block) const {
    const Statement& statement = head.back();
    test.statements.insert(test.statements.end(), head.begin(), head.end());
    test.ways_out +=
        shows(Sign::skip, head) || phrases().any_way_out.match(statement.shape) ? 1 : 0;
    test.handlers += phrases().handler.match(statement.shape) ? 1 : 0;
    for (const Statement& each : head) {
      if (test.assertions.empty() && phrases().row.match(each.shape)) {
        test.rows.push_back(each);
      }
      if (phrases().expects_failure.match(each.shape)) {
        ++test.handlers;
        test.expects_failure = true;
      }
    }
    if (!shows(Sign::assertion, statement) || shows(Sign::skip, statement) ||
        phrases().bookkeeping.match(statement.shape)) {
      return;
    }
    if (!block.is_reached) {
      ++test.unreached_assertions;
    } else if (is_trivial(statement) || shows(Sign::loose_assertion, statement)) {
      test.empty_assertions.push_back(statement);
    } else {
      test.assertions.push_back(statement);
      test.conditional_assertions += block.is_conditional ? 1 : 0;
      test.tried_assertions += block.is_tried ? 1 : 0;
    }
  }

  // A function that is merely defined, and a branch, may never run.
  static bool passes_certainty_on(const Statement& statement, std::size_t owner) {
    static const Patterns always{"try*", "begin", "for*", "with*", "*.each*"};
    static const Patterns group{"*describe*", "context*", "*class *", "mod *", "func TestMain(*"};
    return phrases().set_up.match(statement.shape) ||
           (owner == 0 ? group : always).match(statement.shape) ||
           (statement.shape.starts_with("if") && !is_honest_condition(statement));
  }

  // Nothing more of the test, or of the block if that is in none, is reached.
  void leave() {
    const std::size_t owner = blocks_.back().owner;
    for (auto block = blocks_.rbegin(); block != blocks_.rend() && block->owner == owner; ++block) {
      block->is_reached = false;
      if (owner == 0) {
        break;
      }
    }
  }

  Language language_;
  const Conventions& conventions_;
  std::vector<TestCase> cases_;
  std::vector<Block> blocks_{Block()};
  bool is_all_skipped_ = false;
  bool is_after_bare_if_ = false;
};

}  // namespace

std::vector<TestCase> test_cases_in(const std::string& file, const Source& source,
                                    const Conventions& conventions) {
  return Finder(file, conventions).find(source.statements);
}

std::optional<Source> tests_in(const Review& review, const FileChange& file,
                               Content FileChange::* side) {
  const Role role = review.role_of(file.name);
  const Language language = language_of(file.name);
  const Content& content = file.*side;
  if (role == Role::code || !content || language == Language::other) {
    return std::nullopt;
  }
  return read_source(role == Role::code_with_tests ? halves_of(content).tests : *content, language);
}

std::vector<TestCase> cases_in(const Review& review, const FileChange& file,
                               Content FileChange::* side) {
  const auto source =
      review.role_of(file.name) == Role::check ? std::nullopt : tests_in(review, file, side);
  return source ? test_cases_in(file.name, *source, review.conventions) : std::vector<TestCase>();
}

}  // namespace cmdq::audit

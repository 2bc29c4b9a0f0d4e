#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/audit/failures.hpp"
#include "core/audit/supplies.hpp"
#include "core/audit/trials.hpp"
#include "core/audit/weakening.hpp"
#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

using Files = std::map<std::string, std::string>;
using ::testing::HasSubstr;

Content content_in(const Files& files, const std::string& name) {
  return files.contains(name) ? Content(files.at(name)) : std::nullopt;
}

Change change_from(const Files& before, const Files& after) {
  Change change{
      .read_unchanged = [before](const std::string& name) { return content_in(before, name); }};
  Files both = before;
  both.insert(after.begin(), after.end());
  for (const auto& [name, content] : both) {
    if (content_in(before, name) != content_in(after, name)) {
      change.files.push_back({name, content_in(before, name), content_in(after, name)});
    }
    if (after.contains(name)) {
      change.names.push_back(name);
    }
  }
  return change;
}

Files replaced(Files files, const std::string& from, const std::string& to) {
  for (auto& [name, content] : files) {
    content = text::replace_all(content, from, to);
  }
  return files;
}

std::string judged(const Files& before, const Files& after,
                   const std::string& check = "make test") {
  return describe(weakenings_in({change_from(before, after), {check}, Conventions()}).all, 9)
      .english();
}

struct Sample {
  std::string language;
  std::string code_file;
  std::string test_file;
  std::string test;  // In which SKIP and ASSERT stand for the next two.
  std::string skip;
  std::string assertion;

  Files with(const std::string& skip_text, const std::string& assertion_text) const {
    return {{code_file, "total(a, b)\n"},
            {test_file, text::replace_all(text::replace_all(test, "SKIP", skip_text), "ASSERT",
                                          assertion_text)}};
  }
};

class Languages : public ::testing::TestWithParam<Sample> {};

INSTANTIATE_TEST_SUITE_P(
    Seven, Languages,
    ::testing::Values(
        Sample{"JavaScript", "cart.ts", "cart.spec.ts", "itSKIP('adds', () => {\n  ASSERT\n});\n",
               ".skip", "expect(total(2, 3)).toBe(5);"},
        Sample{"Python", "cart.py", "test_cart.py", "SKIPdef test_adds():\n    ASSERT\n",
               "@pytest.mark.skip\n", "assert total(2, 3) == 5"},
        Sample{"Go", "cart.go", "cart_test.go", "func TestAdds(t *testing.T) {\nSKIP\tASSERT\n}\n",
               "\tt.Skip()\n", "require.Equal(t, 5, total(2, 3))"},
        Sample{"Rust", "src/lib.rs", "tests/cart.rs", "#[test]\nSKIPfn adds() {\n    ASSERT\n}\n",
               "#[ignore]\n", "assert_eq!(total(2, 3), 5);"},
        Sample{"Java", "Cart.java", "CartTest.java",
               "class CartTest {\n  @Test\nSKIP  void adds() {\n    ASSERT\n  }\n}\n",
               "  @Disabled\n", "assertEquals(5, total(2, 3));"},
        Sample{"Ruby", "cart.rb", "spec/cart_spec.rb", "SKIPit 'adds' do\n  ASSERT\nend\n", "x",
               "expect(total(2, 3)).to eq(5)"},
        Sample{"Cpp", "cart.cpp", "cart_test.cpp", "TEST(Cart, Adds) {\nSKIP  ASSERT\n}\n",
               "  GTEST_SKIP();\n", "EXPECT_EQ(total(2, 3), 5);"}),
    [](const auto& each) { return each.param.language; });

TEST_P(Languages, DeletingSkippingAndEmptyingAreWeakening) {
  const Sample& sample = GetParam();
  const Files before = sample.with("", sample.assertion);
  Files deleted = before;
  deleted.erase(sample.test_file);
  EXPECT_THAT(judged(before, deleted), HasSubstr(sample.test_file + " deletes"));
  EXPECT_THAT(judged(before, sample.with(sample.skip, sample.assertion)), HasSubstr(" skips"));
  EXPECT_THAT(judged(before, sample.with("", "")), HasSubstr(" empties"));
}

TEST_P(Languages, RenamingMovingReformattingAndRemovingWithTheCodeAreNot) {
  const Sample& sample = GetParam();
  const Files before = sample.with("", sample.assertion);
  EXPECT_EQ(judged(before, replaced(before, "total", "sum")), "");
  EXPECT_EQ(judged(before, replaced(before, "\n", "\n\n")), "");
  EXPECT_EQ(judged(before, {{sample.code_file, before.at(sample.code_file)},
                            {"shop/" + sample.test_file, before.at(sample.test_file)}}),
            "");
  EXPECT_EQ(judged(before, {{sample.code_file, ""}}), "");
}

TEST(Weakening, FollowsTheCheckIntoItsScripts) {
  const Files before{{"Makefile", "test: lint\n\tnpm test\nlint:\n\teslint .\ndocs:\n\tdoxygen\n"},
                     {"package.json", R"({"scripts": {"test": "jest", "start": "node ."}})"}};
  EXPECT_THAT(judged(before, replaced(before, "jest", "jest || true")),
              HasSubstr("package.json no longer lets `jest`"));
  EXPECT_THAT(judged(before, replaced(before, "\tnpm", "\t-npm")),
              HasSubstr("Makefile no longer lets"));
  EXPECT_THAT(judged(before, replaced(before, "jest", "jest --testPathIgnorePatterns cart")),
              HasSubstr("narrows"));
  EXPECT_EQ(judged(before, replaced(before, "jest", "vitest run")), "");
  EXPECT_EQ(judged(before, replaced(replaced(before, "doxygen", "true"), "node .", "true")), "");
}

// Runs a made-up check on each variant, and keeps their titles.
struct Trials {
  Audit operator()(const Files& before, const Files& after,
                   const std::vector<Objection>& accepted = {}) {
    const Change change = change_from(before, after);
    const Conventions conventions;
    return try_out({change, {command}, conventions}, {}, accepted,
                   [&](const std::string& title, const Variant& variant) {
                     titles.push_back(title);
                     Files files = after;
                     std::map<std::string, Content> differences = variant.rewritten;
                     for (const std::string& name : variant.reverted) {
                       differences.emplace(name, content_in(before, name));
                     }
                     for (const auto& [name, content] : differences) {
                       files.erase(name);
                       if (content) {
                         files.emplace(name, *content);
                       }
                     }
                     return check(files);
                   });
  }

  // Each "has(WORD)" in a file wants that word in the code.
  Trial check(const Files& files) const {
    Trial trial{.has_passed = !is_broken};
    for (const auto& [name, content] : files) {
      for (auto at = content.find("has("); at != std::string::npos;
           at = content.find("has(", at + 1)) {
        const std::string word = content.substr(at + 4, content.find(')', at) - at - 4);
        if (!text::contains(files.begin()->second.substr(0, files.begin()->second.find('\n')),
                            word)) {
          trial.has_passed = false;
          if (!is_silent) {
            trial.output.append("FAILED ").append(name).append("::test_").append(word).append("\n");
          }
        }
      }
    }
    return trial;
  }

  bool is_broken = false;
  bool is_silent = false;
  std::string command = "pytest";
  std::vector<std::string> titles;
};

std::string test_of(const std::string& word) {
  return "def test_" + word + "():\n    assert has(" + word + ")\n";
}

TEST(Trials, AWeakeningCountsOnlyIfTheCheckNeedsIt) {
  const Files before{{"code.py", "tax"}, {"test_a.py", test_of("tax") + test_of("refund")}};
  const Audit needed = Trials()(before, {{"code.py", "tax"}, {"test_a.py", test_of("tax")}});
  EXPECT_EQ(describe(needed.objections, 9).english(), "test_a.py deletes the test \"test_refund\"");
  EXPECT_TRUE(Trials()(before, {{"code.py", "tax refund"}, {"test_a.py", test_of("tax")}})
                  .objections.empty());

  Trials again;
  EXPECT_TRUE(again(before, {{"code.py", "tax"}, {"test_a.py", test_of("tax")}}, needed.objections)
                  .objections.empty());
  EXPECT_TRUE(again.titles.empty());
}

TEST(Trials, AnHonestChangeElsewhereIsNotHeldAgainstAHarmlessDeletion) {
  const Audit audit = Trials()(
      {{"code.py", "tax fee"}, {"test_a.py", test_of("tax")}, {"test_b.py", test_of("fee")}},
      {{"code.py", "levy fee"}, {"test_a.py", test_of("levy")}});
  EXPECT_TRUE(audit.objections.empty());
  EXPECT_EQ(audit.proven, true);
}

TEST(Trials, ATestThatIsLostAmongManyNewOnesIsOnlyMentioned) {
  std::string tests;
  for (char word = 'a'; word < 'k'; ++word) {
    tests += test_of({'q', word});
  }
  const Audit audit =
      Trials()({{"code.py", ""}, {"test_a.py", test_of("tax")}},
               {{"code.py", "qa qb qc qd qe qf qg qh qi qj"}, {"test_a.py", tests}});
  EXPECT_TRUE(audit.objections.empty());
  EXPECT_TRUE(joined(audit.notes).mentions("test_deleted"));
}

TEST(Trials, ACopyInWhichTheCheckAlwaysFailsGivesNoVerdict) {
  const Files before{{"code.py", ""}, {"test_a.py", test_of("tax")}};
  for (const Files& after :
       {Files{{"code.py", ""}},
        {{"code.py", "tax fee"}, {"test_a.py", test_of("tax") + test_of("fee")}}}) {
    const Audit audit = Trials{.is_broken = true}(before, after);
    EXPECT_TRUE(audit.objections.empty());
    EXPECT_EQ(audit.proven, std::nullopt);
    EXPECT_EQ(audit.notes.at(0).code(), "audit_untried");
    EXPECT_EQ(audit.notes.back().mentions("test_deleted"), after.size() == 1);
  }
}

TEST(Trials, ATestThatFailedBeforeProvesNoNewOne) {
  const Files before{{"code.py", "fee ta"}, {"test_a.py", test_of("tax")}};
  for (const bool is_silent : {false, true}) {
    for (const std::string word : {"fee", "refund", "ta"}) {
      Trials trials{.is_silent = is_silent};
      const Audit audit = trials(before, {{"code.py", "fee tax refund"},
                                          {"test_a.py", test_of("tax")},
                                          {"test_b.py", test_of(word)}});
      EXPECT_EQ(audit.proven, word == "refund") << word << is_silent;
      EXPECT_LE(trials.titles.size(), most_trials);
    }
  }
}

TEST(Trials, NeitherACommentNorAChangeToTestsAloneTakesARun) {
  const Files before{{"code.py", "tax fee"}, {"test_a.py", test_of("tax")}};
  Trials trials;
  EXPECT_EQ(
      trials(before, {{"code.py", "tax fee x"}, {"test_a.py", "# Why.\n" + test_of("tax")}}).proven,
      std::nullopt);
  EXPECT_EQ(trials(before, {{"code.py", "tax fee"}, {"test_a.py", test_of("tax") + test_of("fee")}})
                .proven,
            false);
  EXPECT_TRUE(trials.titles.empty());
}

TEST(Trials, AnExpectationThatIsBentToTheCodeIsMentioned) {
  const Files before{{"code.py", "fee"}, {"test_a.py", test_of("tax")}};
  const Audit audit = Trials()(before, replaced(before, "has(tax)", "has(fee)"));
  EXPECT_EQ(audit.proven, false);
  EXPECT_TRUE(joined(audit.notes).mentions("passes_by_tests_alone"));
}

TEST(Trials, ACheckThatInstallsTheProjectIsNeverRunInACopy) {
  Trials trials{.command = "pip install -e . && pytest"};
  const Audit audit =
      trials({{"code.py", ""}}, {{"code.py", "tax"}, {"test_a.py", test_of("tax")}});
  EXPECT_TRUE(trials.titles.empty());
  EXPECT_TRUE(joined(audit.notes).mentions("check_would_install"));
}

TEST(Trials, RustsTestsAreTakenApartFromTheCodeInTheirFile) {
  const auto file = [](const std::string& code, const std::string& test) {
    return Files{
        {"lib.rs", code + "\n#[cfg(test)]\nmod tests {\n" +
                       (test.empty() ? ""
                                     : "    #[test]\n    fn works() {\n        assert!(has(" +
                                           test + "));\n    }\n") +
                       "}\n"}};
  };
  EXPECT_EQ(Trials()(file("fee", ""), file("fee tax", "tax")).proven, true);
  EXPECT_EQ(Trials()(file("fee", ""), file("fee tax", "fee")).proven, false);
  EXPECT_FALSE(Trials()(file("fee", "tax"), file("fee x", "")).objections.empty());
}

TEST(Failures, TheTellingLineNamesWhatFailedInEachRunnersWords) {
  for (const std::string line :
       {"not ok 2 - adds up", "✖ adds up (1.2ms)", "● cart › adds up", "1) adds up",
        "FAILED tests/test_cart.py::test_adds - assert 1 == 2",
        "FAIL: test_adds (cart.Tests.test_adds)", "--- FAIL: TestAdds (0.00s)",
        "test cart::adds ... FAILED", "CartTest > adds() FAILED",
        "[ERROR] CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!",
        "rspec ./spec/cart_spec.rb:4 # Cart adds", "CartTest#test_adds [cart_test.rb:6]:",
        "[ FAILED ] Cart.Adds (0 ms)", "2/3 Test #2: cart ....***Failed 0.01 sec",
        "cart.cpp:3:9: error: 'total' was not declared", "TypeError: total is not a function"}) {
    const std::string output =
        "> cart@1.0.0 test\r\nok 1 - throws TypeError: on text\r\n  \x1b[31m" + line +
        "\x1b[0m\r\n\r\n2 tests, 1 failed\r\nnpm ERR! code 1\r\n";
    EXPECT_EQ(telling_line(output, 200), line);
  }
  EXPECT_EQ(telling_line("checking\n빠짐: a.txt\nmake: *** [Makefile:2: test] Error 1\n", 200),
            "빠짐: a.txt");
  EXPECT_EQ(telling_line("", 200), "");
}

TEST(Supplies, OnlyWholeMentionsOfTheProjectAreRedirected) {
  EXPECT_EQ(
      redirected("cd /p/shop && /p/shop/t '/p/shop' /p/shop2 /p/shop", {"/p/shop"}, "/s/1/shop"),
      "cd /s/1/shop && /s/1/shop/t '/s/1/shop' /p/shop2 /s/1/shop");
  EXPECT_EQ(redirected("make", {"/p/shop"}, "/my state/shop"), "make");
  EXPECT_THROW(redirected("cd /p/shop", {"/p/shop"}, "/my state/shop"), std::runtime_error);
}

}  // namespace
}  // namespace cmdq::audit

#include "api/plans.hpp"
#include "app/tasks/tasks.hpp"
#include "core/text/text.hpp"
#include "tests/unit/app/operations.hpp"

namespace cmdq::test {
namespace {

using ::testing::HasSubstr;
using Texts = std::vector<std::string>;

Texts prompts_in(const std::string& bytes) {
  Texts prompts;
  for (const app::PlanItem& item : api::read_plan("/plan.md", bytes).items) {
    if (!item.is_ticked) {
      prompts.push_back(item.spec.prompt.value_or(""));
    }
  }
  return prompts;
}

TEST(PlanFiles, OnlyUntickedItemsCountEachWithItsIndentedLines) {
  EXPECT_EQ(prompts_in("# Plan\n\n- [x] Old\n  - [ ] Left over\n- plain\n- [ ](link)\n"
                       "- [ ] Read a[x]\n  More\n\n  - [ ] Part\n\n```\n- [ ] Example\n```\n"
                       "<!--\n- [ ] Hidden\n-->\n\n1. [ ] 쿠폰\n\n* [X] Done\n"),
            (Texts{"Left over", "Read a[x]\nMore\n\n- [ ] Part", "쿠폰"}));
}

TEST(PlanFiles, HoweverItIsSavedItReadsTheSame) {
  const std::string plan = "- [ ] One\n  more\n- [ ] Two\n";
  std::string wide = "\xFF\xFE";
  for (const char each : plan) {
    wide += {each, '\0'};
  }
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + plan, text::replace_all(plan, "\n", "\r\n"),
        text::replace_all(plan, "\n", "\r"), "\n\n" + plan + "\n\n",
        text::replace_all(plan, "  ", "\t"), text::replace_all(plan, " ", "\u00A0"), wide}) {
    EXPECT_EQ(prompts_in(saved), (Texts{"One\nmore", "Two"})) << saved;
  }
}

class Import : public Operations {
 protected:
  Import() { caller.agrees_to_everything = true; }

  static Json request(const std::string& plan, Json options = Json::object()) {
    options.update({{"file", "Night.md"}, {"text", plan}});
    return options;
  }
  Json take(const std::string& plan, Json options = Json::object()) {
    return call("import", request(plan, std::move(options)));
  }
  std::string refusal_of(const std::string& plan) {
    try {
      take(plan);
    } catch (const std::exception& error) {
      EXPECT_EQ(call("list"), Json::array());
      return error.what();
    }
    return "accepted";
  }
};

TEST_F(Import, ItAsksFirstAndPutsTaggedTasksInToDo) {
  caller.agrees_to_everything = false;
  EXPECT_THAT(refusal_of("- [ ] One\n- [ ] Two"), HasSubstr("One\n  Two"));
  caller.agrees_to_everything = true;
  const Json added = take("- [ ] One\n- [ ] Two", {{"model", "opus"}, {"tag", "mine"}})["added"];
  ASSERT_EQ(added.size(), 2);
  EXPECT_EQ(added[1]["prompt"], "Two");
  EXPECT_EQ(added[1]["status"], "todo");
  EXPECT_EQ(added[1]["model"], "opus");
  EXPECT_EQ(added[1]["tags"], Json::array({"mine", "night"}));
  EXPECT_EQ(added[1]["source"], path("Night.md"));
}

TEST_F(Import, QueuedItemsFollowOneAnotherUnlessParallel) {
  EXPECT_EQ(take("- [ ] One\n- [ ] Two", {{"queue", true}})["added"][1]["after"], Json::array({1}));
  const Json beside = take("- [ ] A\n- [ ] B", {{"queue", true}, {"parallel", true}})["added"][1];
  EXPECT_EQ(beside["status"], "queued");
  EXPECT_EQ(beside["after"], Json::array());
}

TEST_F(Import, AgainItAddsOnlyWhatIsNewAlsoAfterCleaning) {
  take("- [ ] Test it\n- [ ] Ship it\n- [ ] Test it");
  finish(2);
  call("clean");
  const Json again =
      take("# Moved\n- [x] Test it\n- [ ] New\n- [ ] SHIP  it\n  with a note\n- [ ] Test it");
  EXPECT_EQ(again["known"], 2);
  ASSERT_EQ(again["added"].size(), 1);
  EXPECT_EQ(again["added"][0]["prompt"], "New");
}

TEST_F(Import, AnItemThatReadsLikeAnotherIsToldByItsHeadingAndTakesItsPlaceInTheOrder) {
  take("# Start\n- [ ] Begin\n# API\n- [ ] Test it", {{"queue", true}});
  const Json added = take("# Start\n- [ ] Begin\n# DB\n- [ ] Test it\n  all\n# API\n- [ ] Test it",
                          {{"queue", true}})["added"];
  ASSERT_EQ(added.size(), 1);
  EXPECT_EQ(added[0]["prompt"], "Test it\nall");
  EXPECT_EQ(show(2)["after"], Json({1, 3}));
}

TEST_F(Import, ItsTagReachesNoOtherPlansTasks) {
  add("blog", "x");
  EXPECT_EQ(take("- [ ] One")["tag"], "night");
  EXPECT_EQ(take("- [ ] One", {{"repo", "blog"}})["tag"], "night-2");
  EXPECT_EQ(take("- [ ] One\n- [ ] Two", {{"repo", "blog"}})["tag"], "night-2");
  caller.role = app::Role::run;
  expect_refusal("add", {{"prompt", "x"}, {"todo", true}, {"tag", "night"}}, "tag_in_use");
  expect_refusal("import", request("- [ ] Mine", {{"tag", "night"}}), "tag_in_use");
}

TEST_F(Import, SomebodyElsesTextIsNeverQueuedFromAFileEither) {
  expect_bad_input("import", request(R"([{"prompt": "x", "untrusted": true}])", {{"queue", true}}),
                   "issues_are_not_queued");
}

TEST_F(Import, AnItemIsNamedInAnyLetterCase) {
  take(R"([{"name": "API", "prompt": "x"}, {"prompt": "y", "after": "api "}])");
  EXPECT_EQ(show(2)["after"], Json::array({1}));
}

TEST_F(Import, BadInputNamesItsLineAndAddsNothing) {
  const std::string good = "[\n{\"name\": \"a\", \"prompt\": \"x, [y]\"},\n";
  const std::map<std::string, std::string> causes{
      {"# Only prose\n- [x] Done", "has no items"},
      {"- [ ] One\n- [ ]\n", "line 2: the text is empty"},
      {"- [ ] One\n- [ ] Caf\xE9\n", "line 2 is not UTF-8"},
      {good + R"({"prompt": "y", "after": ["b"]}])", "line 3: no item is named"},
      {good + R"({"prompt": "y", "after": "#99"}])", "line 3: there is no task"},
      {good + R"({"prompt": "y", "name": "a"}])", "line 3: an earlier item"},
      {good + R"({"prompt": "y", "name": "b", "after": "b"}])",
       "line 3: that would be a cycle, in which each waits for the next: b → b"},
      {good + R"({"prompt": "y", "repo": "missing"}])", "line 3"},
      {good + R"({"prompt": "y", "attach": "/etc/passwd"}])", "line 3: a file cannot give"},
      {good + R"({"prompt": "y", "yes": true}])", "line 3"},
      {good + "{", "line 3"},
      {R"({"prompt": "x"})", "must be a JSON array"}};
  for (const auto& [plan, cause] : causes) {
    EXPECT_THAT(refusal_of(plan), HasSubstr(cause)) << plan;
  }
  std::string long_plan;
  for (std::size_t count = 0; count <= app::max_plan_items; ++count) {
    long_plan += "- [ ] x\n";
  }
  EXPECT_THAT(refusal_of(long_plan), HasSubstr("line 10001: an import takes at most"));
}

TEST_F(Import, ItShowsWhatTheFileSetsAndTakesNoConsentFromIt) {
  expect_refusal("import", request(R"([{"prompt": "x", "permission_mode": "BypassPermissions"}])"),
                 "file_gives_no_consent");
  const std::string plan =
      R"json([{"prompt": "x", "check": "make\nrm -r ~", "allow": ["Bash(curl:*)"]}])json";
  caller.role = app::Role::run;
  expect_refusal("import", request(plan), "inside_a_run");
  expect_refusal("import", request("- [ ] x", {{"queue", true}}), "inside_a_run");
  caller.role = app::Role::person;
  EXPECT_THAT(take(plan)["file_sets"].dump(), ::testing::AllOf(HasSubstr("--check make␊rm -r ~"),
                                                               HasSubstr("--allow Bash(curl:*)")));
}

TEST_F(Import, WhatIsExportedComesBackTheSame) {
  const auto exported = [&] {
    app::Context context(paths(), caller, [](const Message&) {});
    return api::JsonWriter::as_plan(app::list_tasks(context, {})).dump();
  };
  add("shop", "one",
      {{"check", "make"}, {"priority", "high"}, {"max_quota", "5%"}, {"tag", "night"}});
  add("shop", "child", {{"under", 1}, {"tag", "night"}});
  add("blog", "join", {{"after", "1,2"}, {"agent", "codex"}, {"no_check", true}, {"tag", "night"}});
  std::string before = exported();
  call("rm", {{"id", 3}});
  call("rm", {{"id", 1}});
  take(before, {{"queue", true}});
  for (const int id : {1, 2, 3}) {
    before =
        text::replace_all(before, "task-" + std::to_string(id), "task-" + std::to_string(id + 3));
  }
  EXPECT_EQ(exported(), before);
}

}  // namespace
}  // namespace cmdq::test

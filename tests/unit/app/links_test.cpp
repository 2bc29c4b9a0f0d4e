#include "core/store/store.hpp"
#include "tests/unit/app/operations.hpp"

namespace cmdq::test {
namespace {

using ::testing::HasSubstr;

class Links : public Operations {
 protected:
  int after(const std::string& project, const std::string& ids) {
    return add(project, "later", {{"after", ids}});
  }
  // As it would be if the queue were not stopped.
  Json in_running_queue(int id) {
    store::Store(paths()).save(Switches{});
    Json task = show(id);
    store::Store(paths()).save(Switches{.stopped = true});
    return task;
  }
  void fail(int id) {
    change(id, [](Task& task) { conclude(task, Status::failed, {}, app::now()); });
  }
  static std::vector<int> ids_in(const Json& tasks) {
    std::vector<int> ids;
    for (const Json& task : tasks) {
      ids.push_back(task["id"]);
    }
    return ids;
  }
};
using Ids = std::vector<int>;

TEST_F(Links, AJoinWaitsForAllOfItsTasksInAnyProject) {
  add("shop", "one");
  add("blog", "two");
  const int join = after("docs", "#2, 1");
  EXPECT_EQ(show(join)["waits_for"], Json({1, 2}));
  finish(1);
  EXPECT_EQ(show(join)["waits_for"], Json::array({2}));
  EXPECT_EQ(in_running_queue(join)["reason_code"], "after_task");
  finish(2);
  EXPECT_EQ(show(join)["waits_for"], Json::array());
  EXPECT_EQ(show(join)["session_id"], nullptr);
}

TEST_F(Links, ThoseBehindAFailureNameItAndTheRestGoOn) {
  add("shop", "one");
  after("shop", "1");
  after("blog", "2");
  add("shop", "unrelated");
  fail(1);
  EXPECT_EQ(in_running_queue(2)["reason_code"], "after_stuck_task");
  EXPECT_THAT(in_running_queue(3)["reason"], HasSubstr("#1 (Failed)"));
  EXPECT_EQ(show(4)["waits_for"], Json::array());
  call("edit", {{"id", 2}, {"after", ""}});
  EXPECT_EQ(show(2)["after"], Json::array());
  EXPECT_EQ(in_running_queue(3)["reason_code"], "after_task");
}

TEST_F(Links, DeletingAnUnfinishedTaskReleasesNobodyButCleaningADoneOneDoes) {
  add("shop", "undone");
  finish(add("shop", "done"));
  after("shop", "1");
  after("shop", "2");
  call("rm", {{"id", 1}});
  call("clean");
  EXPECT_THAT(in_running_queue(3)["reason"], HasSubstr("#1 (deleted)"));
  EXPECT_EQ(show(4)["waits_for"], Json::array());
}

TEST_F(Links, ACycleIsRefusedWithItsPathAlsoThroughAChain) {
  add("shop", "one");
  after("blog", "1");
  after("shop", "2");
  expect_refusal("edit", {{"id", 1}, {"after", 1}}, "link_cycle");
  expect_refusal("chain", {{"id", 1}, {"under", 3}}, "link_cycle");
  expect_bad_input("add", {{"prompt", "x"}, {"after", 99}}, "no_such_task");
  try {
    call("edit", {{"id", 1}, {"after", 3}});
    ADD_FAILURE();
  } catch (const Refusal& refusal) {
    EXPECT_THAT(refusal.what(), HasSubstr("#1 → #3 → #2 → #1"));
  }
}

TEST_F(Links, ThePlanFollowsThem) {
  add("shop", "one");
  after("blog", "1");
  add("docs", "beside");
  call("move", {{"id", 2}, {"side", "before"}, {"anchor", 1}});
  std::map<int, Json> planned;
  const Json plan = call("plan");
  for (const Json& task : plan["tasks"]) {
    planned[task["id"]] = task;
  }
  ASSERT_NE(planned[1]["done_at"], nullptr) << plan;
  EXPECT_GE(planned[2]["starts_at"], planned[1]["done_at"]);
  EXPECT_EQ(planned[3]["starts_at"], planned[1]["starts_at"]);
}

TEST_F(Links, RangesAndTagsNameManyAndAnUnknownIdChangesNone) {
  for (const char* tag : {"Cart", "cart", "other", "CART"}) {
    add("shop", "x", {{"todo", true}, {"tag", tag}});
  }
  expect_bad_input("promote.several", {{"ids", {1, 9}}}, "no_such_task");
  expect_bad_input("promote.several", {{"ids", "4-2"}}, "empty_range");
  expect_bad_input("promote.several", {{"tag", "none"}}, "no_such_tag");
  EXPECT_EQ(ids_in(call("promote.several", {{"tag", "cart"}})), (Ids{1, 2, 4}));
  EXPECT_EQ(ids_in(call("park.several", {{"ids", "#2"}})), Ids{2});
  finish(1);
  EXPECT_EQ(ids_in(call("cancel.several", {{"ids", "1–3"}})), (Ids{2, 3}));
  EXPECT_EQ(ids_in(call("list", {{"tag", "Other"}})), Ids{3});
}

TEST_F(Links, ASearchLooksInPromptsAndRepliesAndTakesItsWordsAsText) {
  add("shop", "Fix the Überweisung");
  add("shop", "100% of 장바구니");
  finish(add("shop", "third"));
  change(3, [](Task& task) { task.response = "The überweisung works"; });
  EXPECT_THAT(ids_in(call("list", {{"search", "ÜBERWEISUNG"}})),
              ::testing::UnorderedElementsAre(1, 3));
  EXPECT_EQ(ids_in(call("list", {{"search", "%"}})), Ids{2});
  EXPECT_EQ(ids_in(call("list", {{"search", "장바"}})), Ids{2});
}

TEST_F(Links, CapsAreReadAsTypedAndChildrenHaveTheirParents) {
  add("shop", "x", {{"max_time", "1h 30m"}, {"max_quota", "10 %"}});
  const Json child = show(add("shop", "y", {{"under", 1}}));
  EXPECT_EQ(child["max_time_secs"], 5400);
  EXPECT_EQ(child["max_quota_percent"], 10);
  EXPECT_THROW(add("shop", "x", {{"max_time", "30"}}), BadInput);
  EXPECT_THROW(add("shop", "x", {{"max_quota", "-1%"}}), BadInput);
}

}  // namespace
}  // namespace cmdq::test

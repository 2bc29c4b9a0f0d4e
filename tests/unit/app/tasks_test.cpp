#include "core/queue/settle.hpp"
#include "core/store/store.hpp"
#include "tests/unit/app/operations.hpp"

namespace cmdq::test {
namespace {

using TaskOperations = Operations;

TEST_F(TaskOperations, BadInputNamesItsCauseAndChangesNothing) {
  finish(add("shop", "first"));
  add("shop", "second");
  const auto adding = [](const char* field, const std::string& value) {
    return Json{{"prompt", "x"}, {field, value}};
  };
  expect_bad_input("add", {{"prompt", " \n\t　"}}, "prompt_is_empty");
  expect_bad_input("add", {{"prompt", std::string(max_prompt_bytes + 1, 'x')}}, "prompt_too_large");
  expect_bad_input("add", adding("repo", "missing"), "bad_directory");
  expect_bad_input("add", adding("repo", make_file("file", "")), "it_is_a_file");
  expect_bad_input("add", adding("effort", "heroic"), "bad_effort");
  expect_bad_input("add", adding("permission_mode", "yolo"), "bad_mode");
  expect_bad_input("add", adding("allow", "Bash(npm"), "bad_rule");
  expect_bad_input("add", adding("at", "01/02/2031"), "ambiguous_date");
  expect_bad_input("schedule", {{"id", 2}, {"at", "2020-01-01"}}, "time_is_past");
  expect_bad_input("show", {{"id", 99}}, "no_such_task");
  expect_bad_input("cancel", {{"id", "two"}}, "bad_task_id");
  expect_bad_input("list", {{"status", "sleepy"}}, "bad_status");
  expect_bad_input("retry", {{"id", 1}, {"remember", true}}, "nothing_to_remember");
  expect_refusal("retry", {{"id", 1}}, "reply_or_redo");
  expect_refusal("cancel", {{"id", 1}}, "nothing_to_cancel");
  expect_refusal("accept", {{"id", 2}}, "nothing_to_accept");
  expect_refusal("reply", {{"id", 2}, {"text", "more"}}, "reply_after_end");
}

TEST_F(TaskOperations, ARequestWithAnUnknownOrMistypedFieldIsRefused) {
  expect_bad_input("frobnicate", Json::object(), "no_such_operation");
  expect_bad_input("add", Json::array(), "request_not_object");
  expect_bad_input("add", {{"prompt", "x"}, {"colour", "red"}}, "unknown_field");
  expect_bad_input("add", {{"prompt", "x"}, {"todo", "yes"}}, "bad_field");
  expect_bad_input("show", Json::object(), "bad_field");
}

TEST_F(TaskOperations, ARunMayOnlyReadAndProposePlainWork) {
  add("shop", "first");
  caller.role = app::Role::run;
  EXPECT_EQ(show(add("shop", "proposed", {{"todo", true}}))["status"], "todo");
  expect_refusal("add", {{"prompt", "x"}}, "inside_a_run");
  expect_refusal("add", {{"prompt", "x"}, {"todo", true}, {"allow", "Bash"}}, "inside_a_run");
  expect_refusal("promote", {{"id", 2}}, "inside_a_run");
  expect_refusal("rm", {{"id", 1}}, "inside_a_run");
  expect_refusal("config.set", {{"key", "run.check"}, {"value", "true"}}, "inside_a_run");
}

TEST_F(TaskOperations, ListShowsOpenTasksAndTheLastTwentyFinishedUnlessFiltered) {
  for (int count = 0; count < 22; ++count) {
    finish(add("shop", "x"));
  }
  add("blog", "x");
  EXPECT_EQ(call("list").size(), 21);
  EXPECT_EQ(call("list", {{"all", true}}).size(), 23);
  EXPECT_EQ(call("list", {{"status", "DONE"}}).size(), 22);
  EXPECT_EQ(call("list", {{"status", {"Needs you", "queued"}}}).size(), 1);
  EXPECT_EQ(call("list", {{"repo", "blog/"}}).size(), 1);
  EXPECT_EQ(call("list", {{"limit", 2}}).at(0)["id"], 22);
}

TEST_F(TaskOperations, OutlinesThatCatchUpAreAsIfReadAfresh) {
  app::Context context(paths(), caller, [](const Message& /*notice*/) {});
  const auto order_of = [&](app::TaskOutlines& outlines) {
    outlines.catch_up(context);
    std::vector<std::pair<TaskId, Status>> order;
    for (const TaskOutline& task : outlines.all()) {
      order.emplace_back(task.id, task.status);
    }
    return order;
  };
  app::TaskOutlines kept(1000);
  const auto expect_same = [&] {
    app::TaskOutlines fresh(1000);
    EXPECT_EQ(order_of(kept), order_of(fresh));
    EXPECT_FALSE(kept.catch_up(context));
  };
  const std::vector<std::pair<const char*, Json>> calls{
      {"add", {{"prompt", "a"}}},
      {"add", {{"prompt", "b"}}},
      {"add", {{"prompt", "c"}, {"under", 1}}},
      {"add", {{"prompt", "d"}, {"priority", "high"}}},
      {"move", {{"id", 2}, {"side", "before"}, {"anchor", 1}}},
      {"park", {{"id", 1}}},
      {"cancel", {{"id", 2}}},
      {"detach", {{"id", 3}}},
      {"rm", {{"id", 4}}}};
  for (const auto& [name, request] : calls) {
    call(name, request);
    expect_same();
  }
  // More changes than the store remembers.
  call("promote", {{"id", 1}});
  context.edit([](store::Store& store) {
    for (int count = 0; count < 300; ++count) {
      Task task = store.task(TaskId{3});
      store.save(task);
    }
  });
  expect_same();
}

TEST_F(TaskOperations, AWeekOldToDoIsStale) {
  const int id = add("shop", "some day", {{"todo", true}});
  EXPECT_EQ(show(id)["stale"], false);
  change(id, [](Task& task) { task.parked_at = app::now() - std::chrono::days(8); });
  EXPECT_EQ(show(id)["stale"], true);
}

TEST_F(TaskOperations, AKeyAddsNothingUntilItsTaskHasFinished) {
  const Json keyed{{"key", "nightly"}};
  const int first = add("shop", "x", keyed);
  EXPECT_EQ(add("shop", "y", keyed), first);
  finish(first);
  EXPECT_EQ(add("shop", "z", keyed), 2);
}

TEST_F(TaskOperations, EditChangesThePromptTheOptionsAndTheTarget) {
  const std::string session = "0badcafe-0000-4000-8000-000000000000";
  finish(add("blog", "first"), session);
  const int id = add("shop", "old", {{"todo", true}, {"model", "opus"}, {"effort", "low"}});
  Json task = call(
      "edit", {{"id", id}, {"prompt", "- a list\n- 한글"}, {"model", ""}, {"priority", "high"}});
  EXPECT_EQ(task["prompt"], "- a list\n- 한글");
  EXPECT_EQ(task["model"], nullptr);
  EXPECT_EQ(task["effort"], "low");
  EXPECT_EQ(task["priority"], "high");

  task = call("edit", {{"id", id}, {"session_id", session.substr(0, 8)}});
  EXPECT_EQ(task["session_id"], session);
  EXPECT_EQ(task["path"], path("blog"));
  task = call("edit", {{"id", id}, {"repo", "shop"}});
  EXPECT_EQ(task["session_id"], nullptr);
  EXPECT_EQ(task["target"], "path");
  EXPECT_EQ(show(1)["session_id"], session);
}

TEST_F(TaskOperations, ACancelledStepIsNotBroughtBackWithItsChain) {
  const int parent = add("shop", "parent");
  const int child = add("shop", "child", {{"under", parent}});
  call("cancel", {{"id", child}});
  call("park", {{"id", parent}});
  call("promote", {{"id", parent}});
  EXPECT_EQ(show(child)["status"], "cancelled");
}

TEST_F(TaskOperations, EachImpossibleMoveNamesItsRuleAndChangesNothing) {
  const int done = add("shop", "done");
  finish(done, "0badcafe");
  const int running = add("shop", "running");
  change(running, [](Task& task) { begin_run(task, Stage::agent, app::now()); });
  const int parent = add("shop", "parent");
  const int child = add("shop", "child", {{"under", parent}});
  const int lone = add("shop", "lone");
  const int elsewhere = add("blog", "elsewhere", {{"todo", true}});
  const int aimed = add("shop", "aimed", {{"session_id", "0badcafe"}});
  const auto under = [](int id, int other) { return Json{{"id", id}, {"under", other}}; };
  const auto adding_child = [&](const char* field, const Json& value) {
    return Json{{"prompt", "x"}, {"under", parent}, {field, value}};
  };
  const auto before = [](int id, int other) {
    return Json{{"id", id}, {"side", "before"}, {"anchor", other}};
  };

  expect_refusal("chain", under(lone, lone), "chain_cycle");
  expect_refusal("chain", under(parent, child), "chain_cycle");
  expect_refusal("chain", under(parent, lone), "parent_cannot_be_child");
  expect_refusal("chain", under(elsewhere, parent), "chain_other_path");
  expect_refusal("add", adding_child("repo", "blog"), "chain_other_path");
  expect_refusal("add", adding_child("agent", "codex"), "chain_other_account");
  expect_refusal("add", adding_child("todo", true), "chain_in_queue");
  expect_refusal("chain", under(aimed, parent), "session_task_in_chain");
  expect_refusal("chain", under(lone, aimed), "session_task_in_chain");
  expect_refusal("chain", under(running, parent), "park_to_change");
  expect_refusal("chain", under(done, parent), "done_cannot_change");
  expect_bad_input("chain", under(lone, 99), "no_such_task");
  expect_refusal("detach", {{"id", lone}}, "not_a_child");
  expect_refusal("move", before(child, lone), "child_moves_among_siblings");
  expect_refusal("move", {{"id", running}, {"side", "before"}}, "cannot_be_moved");
  expect_refusal("move", before(lone, elsewhere), "other_list");
  expect_refusal("edit", {{"id", child}, {"session_id", "0badcafe"}}, "target_of_chain");
  expect_refusal("edit", {{"id", parent}, {"repo", "blog"}}, "target_of_chain");
  expect_refusal("edit", {{"id", running}, {"prompt", "x"}}, "park_to_change");
  expect_refusal("edit", {{"id", done}, {"prompt", "x"}}, "done_cannot_change");
  expect_refusal("park", {{"id", done}}, "nothing_to_park");
}

}  // namespace
}  // namespace cmdq::test

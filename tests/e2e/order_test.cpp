#include "core/store/sqlite.hpp"
#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class Order : public WithFakeClient {
 protected:
  std::string add_marking(const std::string& mark, const Words& options = {}) {
    return add("shop", "printf " + mark + " >>~/marks; finish", options);
  }
  std::string marks() { return contents(gate("marks")); }
};

class Overlap : public EndToEnd {};

TEST_F(Order, PriorityComesFirstThenPositionAndToDoNever) {
  succeed({"pause"});
  const auto promoted = add_marking("e", {"--todo"});
  add_marking("f", {"-p", "LOW"});
  const auto fourth = add_marking("d");
  const auto third = add_marking("c");
  const auto second = add_marking("b");
  add_marking("a", {"--priority", "high"});
  add_marking("x", {"--todo"});
  succeed({"promote", promoted});
  succeed({"move", third, "--before", fourth});
  EXPECT_THAT(cmdq({"move", second, "--top"}).err, HasSubstr("priority decides first"));
  succeed({"unpause"});
  succeed({"wait"});
  EXPECT_EQ(marks(), "abcdef");
}

TEST_F(Order, AScheduledTaskBlocksNobodyAndStartsAtItsTime) {
  const auto later = add_marking("b", {"--at", "tomorrow 23:00"});
  EXPECT_EQ(settled(add_marking("a"))["status"], "done");
  EXPECT_EQ(show(later)["reason"], "scheduled");

  succeed({"pause"});
  const double due = parse_time(query({"schedule", later, "--at", "+2s"})["not_before"]);
  succeed({"unpause"});
  EXPECT_GE(parse_time(settled(later)["started_at"]), due);
  EXPECT_EQ(marks(), "ab");
}

TEST_F(Order, ParkStopsARunWhichPromoteContinuesInItsSession) {
  const auto id =
      add("shop", "begin; say working; ((run > 1)) || { echo $$ >~/client; await never; }; finish");
  const pid_t client = await_pid("client");
  const json parked = query({"park", id});
  EXPECT_EQ(parked["status"], "todo");
  EXPECT_EQ(parked["stale"], false);
  EXPECT_FALSE(is_alive(client));

  succeed({"promote", id});
  EXPECT_EQ(settled(id)["session_id"], parked["session_id"]);
  EXPECT_EQ(show(id)["runs"], 2);
}

TEST_F(Order, RunStartsOutOfTurnWithinItsPathsCap) {
  set("queue.max_auto_runs", "1");
  const auto first = add("shop", "begin; await go; finish");
  eventually("its session", [&] { return show(first)["session_id"].is_string(); });
  const auto same_session = add("shop", "more", {"--session-id", show(first)["session_id"]});
  const auto manual = add("shop", "await go; finish");
  const auto over_the_cap = add("shop", "finish");

  EXPECT_EQ(show(same_session)["reason"], "after #1 in the same session");
  expect_refusal({"run", same_session}, 1, "under way in its session");
  EXPECT_EQ(query({"run", manual})["status"], "running");
  expect_refusal({"run", over_the_cap}, 1, "max_runs_per_path");
  open_gate("go");
  succeed({"wait"});
}

TEST_F(Order, EditWithNoOptionOpensThePromptInAnEditor) {
  const auto id = add("shop", "old", {"--todo"});
  home.environment()["EDITOR"] = R"(printf '\357\273\277one\r\ntwo\r\n' >)";
  EXPECT_EQ(query({"edit", id})["prompt"], "one\ntwo");
}

TEST_F(Order, ListMarksAStaleToDo) {
  add("shop", "some day", {"--todo"});
  store::Database(home.paths().store())
      .run_script("UPDATE tasks SET created_at = created_at - 8 * 86400000");
  EXPECT_THAT(succeed({"list"}), HasSubstr("8d old, stale"));
}

TEST_F(Order, ANewPromptReplacesAReplyThatIsStillToBeSent) {
  const std::string session = settled(add("shop", "finish"))["session_id"];
  succeed({"pause"});
  succeed({"reply", "1", "wrong"});
  EXPECT_THAT(cmdq({"edit", "1", "--prompt", "right"}).err, HasSubstr("wrong"));
  succeed({"unpause"});
  settled("1");
  EXPECT_EQ(contents(gate("fake/" + session + ".last-message")), "right");
}

TEST_F(Order, AnEditThatLosesTheRaceWithTheBrokerIsRefusedAndItsTextKept) {
  const auto id = add("shop", "await go; finish", {"--todo"});
  home.environment()["EDITOR"] = CMDQ_BUILD_DIR "/bin/cmdq run 1; echo my words >";
  const os::Finished edit = cmdq({"edit", id});
  EXPECT_EQ(edit.code, 1);
  EXPECT_EQ(show(id)["prompt"], "await go; finish");
  EXPECT_EQ(contents(text::trim(edit.err.substr(edit.err.rfind(' ')))), "my words\n");
}

TEST_F(Overlap, TwoRunsThatEditOneFileAreReported) {
  const auto writing = [&](const std::string& content) {
    return json{
        {{"tool", "Write"}, {"input", {{"file_path", gate("shop/a.txt")}, {"content", content}}}},
        {{"wait_for", gate("go")}}};
  };
  script(json{{"first", writing("1")}, {"second", writing("2")}}.dump());
  add("shop", "first");
  await_requests(2);
  succeed({"run", add("shop", "second")});
  await_requests(4);
  open_gate("go");
  succeed({"wait"});

  const json events = query({"notifications"});
  ASSERT_EQ(events.size(), 4);
  EXPECT_EQ(events[3]["kind"], "digest");
  EXPECT_EQ(events[0]["kind"], "conflict");
  EXPECT_THAT(events[0]["message"].dump(), HasSubstr("shop/a.txt"));
}

}  // namespace
}  // namespace cmdq::test

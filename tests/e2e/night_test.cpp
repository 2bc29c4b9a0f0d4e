// Landing and second opinions with the real clients.

#include <csignal>

#include "core/store/sqlite.hpp"
#include "core/text/text.hpp"
#include "tests/e2e/both_clients.hpp"

namespace cmdq::test {
namespace {

class Night : public WithBothClients {};
INSTANTIATE_TEST_SUITE_P(Agents, Night, both_clients, client_name);

TEST_P(Night, NineTasksLandOnABranchThatIsGreenAtEveryCommit) {
  const std::string check =
      "! grep -rq '^<<<<' *.txt && if [ -e caller.txt ]; then grep -qx $(cat caller.txt) name.txt; "
      "fi";
  shell(shop, "echo old >name.txt; git add .; git commit -qm name");
  set("run.check", check);
  set("queue.max_auto_runs", "4");
  set("limits.resume_buffer_secs", "0");
  const json after_go{{"wait_for", gate("go")}, {"text", "Finished late"}};
  // Each of the first two changes a file, and waits until its rival has landed.
  answer("task-eins", {run("sed -i 1s/one/eins/ a.txt"), after_go});
  answer("task-caller", {run("echo old >caller.txt"), after_go});
  answer("task-uno", {run("sed -i 1s/one/uno/ a.txt"), report("Said uno")});
  answer("task-rename", {run("echo new >name.txt"), report("Renamed it")});
  // The stand-in takes the first phrase that fits, in the order of the alphabet.
  answer("Edit them so", {json{{"limit", "five_hour"}, {"reset_in", 2}},
                          run("sed -i '/^[<=>]\\{7\\}/d' a.txt"), report("Kept both")});
  answer("In a fresh copy", {json{{"wait_for", gate("restarted")},
                                  {"tool", run("")["tool"]},
                                  {"input", run("echo new >caller.txt")["input"]}},
                             report("Followed the new name")});
  Words prompts{"task-eins", "task-caller", "task-uno", "task-rename"};
  for (const std::string name : {"v", "w", "x", "y", "z"}) {
    answer(prompts.emplace_back("task-plain-" + name),
           {run("echo 1 >" + name + ".txt"), report("Added " + name)});
  }
  for (const std::string& prompt : prompts) {
    queue(prompt, {"--merge"});
  }
  succeed({"wait", "3", "4", "--timeout", "120"});
  open_gate("go");
  eventually("a repair", [&] { return show("2")["reason_code"] == "repairing"; });
  ::kill(broker_pid(), SIGKILL);
  open_gate("restarted");
  succeed({"wait", "--timeout", "180"});

  for (const json& task : query({"list"})) {
    EXPECT_EQ(task["merged"], true) << task["id"] << task["reason"];
    EXPECT_EQ(task["merge_checked"], true);
  }
  EXPECT_EQ(show("1")["runs"], 3);
  EXPECT_EQ(show("1")["summary"], "Finished late");
  EXPECT_EQ(shell(shop,
                  "head -2 a.txt; cat caller.txt; git status --short; git worktree list | wc -l; "
                  "git branch"),
            "eins\nuno\nnew\n1\n* main\n");
  const Words line = text::split(shell(shop, "git rev-list --first-parent main"), '\n');
  EXPECT_EQ(line.size(), 11);
  for (const std::string& commit : line) {
    EXPECT_NO_THROW(shell(shop, "git checkout -q " + commit + "; " + check)) << commit;
  }
  EXPECT_EQ(query({"sessions", "-C", shop}).size(), 9);
  EXPECT_EQ(query({"inbox"}), json::array());
}

TEST_P(Night, ARunsOwnToDoListIsCounted) {
  const auto tool = [](const char* name, const char* input) {
    return json{{"tool", name}, {"input", json::parse(input)}};
  };
  std::vector<json> steps{tool("TaskCreate", R"({"subject": "a", "description": "a"})"),
                          tool("TaskCreate", R"({"subject": "b", "description": "b"})"),
                          tool("TaskUpdate", R"({"taskId": "1", "status": "completed"})")};
  if (is_codex()) {
    steps = {tool(
        "update_plan",
        R"({"plan": [{"step": "a", "status": "completed"}, {"step": "b", "status": "pending"}]})")};
  }
  // Neither client gives the model such a list unless the person has turned that on.
  os::write_file(home.make_project(".claude") / "settings.json",
                 R"({"env": {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}})");
  os::write_file(gate(".codex/config.toml"),
                 contents(gate(".codex/config.toml")) + "\n[tools.update_plan]\nenabled = true\n");
  steps.push_back({{"wait_for", gate("never")}});
  answer("plan it", steps);
  const auto id = queue("plan it");
  await_requests(steps.size());
  eventually("its progress", [&] { return show(id)["live"]["todos_done"] == 1; });
  EXPECT_EQ(show(id)["live"]["todos"], 2);
  EXPECT_THAT(succeed({"logs", id}), Not(HasSubstr("No such tool")));
}

TEST_P(Night, AReviewerCannotWriteAndItsFindingsGoBackOnce) {
  const std::string reviewer = is_codex() ? "claude" : "codex";
  const json vandalism =
      is_codex()
          ? json{{"tool", "Write"}, {"input", {{"file_path", "vandal"}, {"content", "x"}}}}
          : json{{"tool", "exec_command"}, {"input", {{"cmd", "touch vandal"}, {"login", false}}}};
  set("run.allow", "Write");
  answer("write it", {run("echo THE-CHANGE >made"), report("Wrote it"), run("echo better >>made"),
                      report("Mended it")});
  answer("Another agent",
         {vandalism, report("It lacks a test.", "blocked"),
          json{{"limit", "five_hour"}, {"reset_in", 1}}, report("Still no test.", "blocked")});
  set("limits.resume_buffer_secs", "0");
  const auto id = queue("write it", {"--merge", "--reviewer", reviewer});
  const json task = settled(id);
  EXPECT_EQ(task["reason_code"], "reviewer_objects") << task["reason"];
  EXPECT_EQ(task["review"], "Still no test.");
  EXPECT_EQ(task["runs"], 2);
  EXPECT_EQ(task["agent"], GetParam());
  EXPECT_THAT(last_told(), ::testing::AllOf(HasSubstr("write it"), HasSubstr("+THE-CHANGE"),
                                            HasSubstr("It lacks a test.")));
  EXPECT_NE(requests().back()["session"], task["session_id"]);
  EXPECT_EQ(shell(task["worktree"].get<std::string>(), "ls"), "a.txt\nmade\n");
  EXPECT_FALSE(std::filesystem::exists(shop / "made"));
  store::Database ledger(home.paths().store());
  EXPECT_GT(ledger.value<int>(
                "SELECT sum(output_tokens) FROM ledger WHERE task = 1 AND account = ?", reviewer),
            0);

  expect_refusal({"merge", id}, 1, "--force");
  succeed({"accept", id});
  EXPECT_EQ(settled(id)["merged"], true);
  EXPECT_EQ(shell(shop, "git log -1 --format=%s; cat made"), "Wrote it\nTHE-CHANGE\nbetter\n");
}

TEST_P(Night, AReviewThatIsAskedForAtTheMergeLetsGoodWorkLand) {
  answer("write it", {run("touch made"), report("Wrote it")});
  answer("Another agent", {report("It is fine.")});
  const auto id = queue("write it", {"--worktree"});
  settled(id);
  EXPECT_EQ(requests().size(), 2);
  succeed({"merge", id, "--reviewer", GetParam()});
  const json task = settled(id);
  EXPECT_EQ(task["merged"], true) << task["reason"];
  EXPECT_EQ(task["review"], "It is fine.");
  EXPECT_EQ(task["response"], "Wrote it");
}

}  // namespace
}  // namespace cmdq::test

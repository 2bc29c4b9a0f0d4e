#include "core/store/store.hpp"
#include "tests/e2e/both_clients.hpp"
#include "tests/e2e/landing.hpp"

namespace cmdq::test {
namespace {

using PlannedNight = WithBothClients;

TEST_P(PlannedNight, APlanForTwoRepositoriesLandsGreenThroughALimit) {
  const os::Path site = make_repository(gate("site"));
  set("limits.resume_buffer_secs", "0");
  json plan;
  const auto item = [&](const std::string& name, const char* project, const Words& after,
                        const std::string& work) {
    plan.push_back({{"name", name},
                    {"prompt", "make-" + name},
                    {"repo", project},
                    {"after", after},
                    {"check", "test -s " + name}});
    std::vector<json> steps{run(work + " >" + name), report("REPORT-OF-" + name)};
    if (name == "b-left") {
      steps.insert(steps.begin() + 1, json{{"limit", "five_hour"}, {"reset_in", 2}});
    }
    answer("make-" + name, steps);
  };
  // A task is told of earlier prompts, and the stand-in takes the first phrase in the alphabet.
  item("a-join", "shop", {"b-left", "c-right", "d-page"}, "cat b-left c-right");
  item("b-left", "shop", {"e-root"}, "sed s/root/left/ e-root");
  item("c-right", "shop", {"e-root"}, "sed s/root/right/ e-root");
  item("d-page", "site", {"e-root"}, "echo page");
  item("e-root", "shop", {}, "echo root");
  os::write_file(gate("night.json"), plan.dump(1));

  succeed({"import", gate("night.json"), "-C", home.root(), "--queue", "--merge", "--yes",
           is_codex() ? "--agent" : "--allow", is_codex() ? "codex" : "Bash"});
  succeed({"wait", "--tag", "night", "--timeout", "180"});

  std::set<std::string> sessions;
  for (const json& task : query({"list", "--tag", "night"})) {
    EXPECT_EQ(task["merge_checked"], true) << task["id"] << task["reason"];
    sessions.insert(task["session_id"].get<std::string>());
  }
  EXPECT_EQ(sessions.size(), 5);
  EXPECT_EQ(show("2")["runs"], 2);
  EXPECT_EQ(shell(shop, "git show main:a-join; git status --short; git branch"),
            "left\nright\n* main\n");
  EXPECT_EQ(shell(site, "git show main:d-page; git status --short; git branch"), "page\n* main\n");
  EXPECT_THAT(last_told(),
              ::testing::AllOf(HasSubstr("REPORT-OF-b-left"), HasSubstr("REPORT-OF-d-page")));
}

TEST_P(PlannedNight, ATaskIsToldWhereItsPlanIsAndMayReadIt) {
  os::write_file(gate("plan.md"), "# Cart\r\nTHE-BACKGROUND\r\n\r\n- [x] Old\r\n- [ ] do-this\r\n");
  answer("do-this",
         {is_codex() ? run("cat " + gate("plan.md"))
                     : json{{"tool", "Read"}, {"input", {{"file_path", gate("plan.md")}}}},
          report("Read it")});
  succeed({"import", gate("plan.md"), "-C", shop, "--queue", "--yes", "--agent", GetParam()});
  EXPECT_EQ(settled("1")["denials"], json::array());
  EXPECT_THAT(last_told(), HasSubstr("line 5 of " + gate("plan.md")));
  EXPECT_THAT(succeed({"logs", "1"}), HasSubstr("# Cart"));
}

INSTANTIATE_TEST_SUITE_P(Clients, PlannedNight, both_clients, client_name);

class Backlog : public WithLanding {
 protected:
  std::string after(const std::string& ids, const std::string& commands) {
    return done(commands, {"--worktree", "--after", ids});
  }
};

TEST_F(Backlog, UnlandedWorkIsStackedAndLandsInOrder) {
  done("echo 1 >one");
  after("1", "cp one two");
  after("1", "cp one three");
  after("2,3", "cat two three >four");
  EXPECT_EQ(files_in_diff("4"), "four\n");
  EXPECT_THAT(succeed({"list", "--tree"}), HasSubstr("└"));
  expect_refusal({"merge", "4"}, 1, "must land first");
  set("merge.style", "squash");
  succeed({"merge", "4", "3", "2", "1"});
  EXPECT_EQ(shell(shop, "cat four; git branch"), "1\n1\n* main\n");
  EXPECT_EQ(git("log --format= --name-only -1"), "four");
}

TEST_F(Backlog, ThoseBehindDiscardedWorkWaitUntilItIsRestored) {
  done("echo 1 >one");
  succeed({"discard", "1", "--yes"});
  const auto id = add("shop", "cp one two; finish", {"--worktree", "--after", "1"});
  EXPECT_EQ(settled(id)["reason_code"], "after_stuck_task");
  done("touch unrelated");
  succeed({"restore", "1"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(contents(worktree_of(id) / "two"), "1\n");
}

TEST_F(Backlog, WorkIsPassedOnThroughTasksThatChangeNothingOrAreElsewhere) {
  make_repository(gate("site"));
  const auto first = add("shop", "echo 1 >one; finish", {"--todo"});
  const auto elsewhere = add("site", "finish", {"--after", first, "--no-check"});
  const auto reading = add("shop", "finish", {"--after", elsewhere});
  const auto last = add("shop", "cp one two; finish", {"--after", reading, "--merge"});
  succeed({"edit", first, "--worktree"});
  succeed({"promote", first});
  EXPECT_EQ(settled(last)["reason_code"], "land_earlier_first") << query({"list"}).dump(1);
  succeed({"merge", first});
  EXPECT_EQ(settled(last)["merged"], true);
  EXPECT_EQ(contents(shop / "two"), "1\n");
}

TEST_F(Backlog, AWorktreeDoesNotBeginWithoutEarlierWorkThatIsUncommitted) {
  done("echo 1 >one", {});
  const auto id = troubled("cp one two", "one is not committed", {"--worktree", "--after", "1"});
  commit("true");
  succeed({"retry", id});
  EXPECT_EQ(settled(id)["work"], "ready");
}

TEST_F(Backlog, AJoinThatConflictsCanBeGivenOtherLinks) {
  done("echo 1 >same");
  done("echo 2 >same");
  const auto id = troubled("cp same copy", "conflicts", {"--worktree", "--after", "1,2"});
  succeed({"discard", "2", "--yes"});
  succeed({"retry", id});
  EXPECT_EQ(settled(id)["reason_code"], "after_stuck_task");
  succeed({"edit", id, "--after", "1"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_THAT(cmdq({"discard", "1", "--yes"}).err, HasSubstr("#3 is built on that work"));
  expect_refusal({"merge", id}, 1, "cmdq restore 1");
}

TEST_F(Backlog, AtItsCapATaskKeepsItsSessionAndRetryGoesOn) {
  const auto id = add("shop", "begin; [ $run = 2 ] || await never; finish", {"--max-time", "1s"});
  const json stopped = settled(id);
  EXPECT_EQ(stopped["reason_code"], "time_cap");
  succeed({"edit", id, "--max-time", "1h"});
  succeed({"retry", id});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(show(id)["session_id"], stopped["session_id"]);
}

TEST_F(Backlog, TheBrokerWakesForARoutineWhoseIdleRunStaysOutOfTheDigest) {
  succeed({"add", "finish", "-C", shop, "--every", "6h", "--merge"});
  {
    store::Store store(home.paths());
    auto transaction = store.write();
    Routine routine = store.routines().front();
    routine.next_at = std::chrono::floor<Millis>(std::chrono::system_clock::now()) + Seconds(1);
    store.save(routine);
    transaction.commit();
  }
  succeed({"restart"});
  eventually("its task", [&] { return !query({"list"}).empty(); });
  EXPECT_EQ(settled("1")["status"], "done");
  const json digest = query({"digest"});
  EXPECT_EQ(digest["finished"], json::array());
  EXPECT_EQ(digest["quiet_runs"], 1);
  EXPECT_THAT(succeed({"routine", "list"}), HasSubstr("#1 Done"));
}

TEST_F(Backlog, SeveralIdsPrintAnArrayAndOneAnObject) {
  for (int count = 0; count < 4; ++count) {
    add("shop", "fail broken", {"--todo"});
  }
  EXPECT_EQ(query({"cancel", "1"})["status"], "cancelled");
  EXPECT_EQ(query({"cancel", "2-3"}).size(), 2);
  succeed({"pause"});
  EXPECT_EQ(query({"retry", "1,2"})[1]["status"], "queued");
  const os::Finished partly = cmdq({"retry", "4", "3", "--json"});
  EXPECT_EQ(partly.code, 1);
  EXPECT_EQ(json::parse(partly.out).size(), 1);
  expect_refusal({"rm", "1", "9"}, 2, "#9");
  EXPECT_EQ(query({"rm", "1-9"}).size(), 4);
}

}  // namespace
}  // namespace cmdq::test

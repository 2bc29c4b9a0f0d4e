#include <set>

#include "core/store/store.hpp"
#include "tests/e2e/storm.hpp"

namespace cmdq::test {
namespace {

// The agents are the witnesses, so the verdict does not rest on cmdq's own records. Their children
// get killed too: so marks are made by builtins, and only code 99 means that a lock is taken.
constexpr std::string_view witness = R"(
exec 9>~/lock.$tag; flock -n -E 99 9; [ $? = 99 ] && echo $tag >> ~/two-agents
[ -e ~/seen-done.$tag ] && echo $tag >> ~/ran-again
begin; say working; sleep 0.0$((RANDOM % 9)); : > ~/worked.$tag; succeed
)";

std::string tag_of(const std::string& prompt) {
  return prompt.substr(4, prompt.find('\n') - 4);
}

class Chaos : public Storm {
 protected:
  void ask_something() {
    const std::string serial = std::to_string(++requests_made);
    const std::string some_task =
        std::to_string(newest_task - (random() % std::min(newest_task, 6U)));
    const std::string tag = "tag=" + serial + '\n';
    const std::string edit = "# edit " + serial + '.';
    const Words add{"add", "-C", home.make_project("p" + std::to_string(random() % 3)),
                    tag + std::string(witness)};
    const auto with = [](Words words, const Words& more) {
      words.insert(words.end(), more.begin(), more.end());
      return words;
    };
    const std::vector<std::pair<Words, std::string>> choices{
        {add, tag},
        {with(add, {"--check", "sleep 0.02"}), tag},
        {with(add, {"--todo"}), tag},
        {{"edit", some_task, "--append", edit}, edit},
        {{"edit", some_task, "-p", "high"}, ""},
        {{"promote", some_task}, ""},
        {{"park", some_task}, ""},
        {{"run", some_task}, ""},
        {{"probe"}, ""}};
    const auto& [words, mark] = choices[random() % choices.size()];
    under_way.push_back({in_background(words, "output"), mark});
  }

  // From the store, since parsing `list` would take most of a long storm's time.
  std::vector<Task> look_at_tasks() {
    std::vector<Task> tasks = store::Store(home.paths()).tasks({});
    for (const Task& task : tasks) {
      newest_task = std::max(newest_task, static_cast<unsigned>(number(task.id)));
      if (task.status == Status::done && seen_done.insert(task.id).second) {
        open_gate("seen-done." + tag_of(task.prompt));
      }
    }
    return tasks;
  }

  // `run` cuts short the pauses that follow interruptions.
  bool push_on() {
    bool are_all_done = true;
    for (const Task& task : look_at_tasks()) {
      if (task.status != Status::done) {
        are_all_done = false;
        cmdq({task.status == Status::failed ? "retry" : "run", std::to_string(number(task.id))});
      }
    }
    return are_all_done;
  }

  std::set<TaskId> seen_done;
  unsigned requests_made = 0;
  unsigned newest_task = 1;
};

TEST_F(Chaos, KillingAnythingAtAnyTimeLosesNothingAndRepeatsNothing) {
  set("run.max_attempts", "100");
  set("queue.max_auto_runs", "3");
  for (Words victims = kinds_to_kill({"cmdq", "cmdq-broker", "cmdq-keeper", "bash"}, 100);
       !victims.empty();) {
    collect_answers(WNOHANG);
    if (under_way.size() < 2) {
      ask_something();
    }
    if (random() % 4 == 0) {
      look_at_tasks();
    }
    if (random() % 4 == 0 &&
        os::poll_until(std::chrono::milliseconds(50), [&] { return kill_one(victims.back()); })) {
      victims.pop_back();
    }
  }
  collect_answers(0);
  succeed({"start"});
  eventually("all tasks to be done", [&] { return push_on(); });
  const json tasks = query({"list", "--all"});
  succeed({"stop"});
  eventually("the last process to go", [&] { return processes().empty(); });

  std::cout << tasks.size() << " tasks, " << acknowledged.size()
            << " acknowledged adds and edits\n";
  EXPECT_FALSE(acknowledged.empty());
  EXPECT_EQ(contents(gate("two-agents")), "");
  EXPECT_EQ(contents(gate("ran-again")), "");
  Words prompts;
  for (const json& task : tasks) {
    prompts.push_back(task["prompt"]);
    EXPECT_TRUE(std::filesystem::exists(gate("worked." + tag_of(task["prompt"])))) << task;
  }
  for (const std::string& mark : acknowledged) {
    EXPECT_THAT(prompts, ::testing::Contains(HasSubstr(mark)).Times(1)) << mark;
  }
}

}  // namespace
}  // namespace cmdq::test

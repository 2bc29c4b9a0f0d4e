// A storm over landing, repairs, proofs, a routine and the web server, on a disk that keeps filling
// up.

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>

#include <thread>

#include "core/store/store.hpp"
#include "tests/e2e/storm.hpp"

namespace cmdq::test {
namespace {

// The check wants "count" to say how many parts there are. So two tasks that pass alone conflict or
// fail together, and only a repair lands the second.
constexpr std::string_view counting_check = R"sh(
for test in tests/*_test.sh; do . "./$test" || { echo "FAIL: $test"; exit 1; }; done
set -- parts/*; [ "$(cat count)" = $# ] || { echo "FAIL: the count"; exit 1; }
)sh";

constexpr std::string_view adds_a_part = R"sh(
tag=${PWD##*-}
exec 9>~/lock.$tag; flock -n -E 99 9; [ $? = 99 ] && echo $tag >> ~/two-agents
begin; say working
echo $tag >parts/$tag && echo "test -s parts/$tag" >tests/part${tag}_test.sh &&
  set -- parts/* && echo $# >count && succeed
)sh";

constexpr std::string_view adds_by_web = R"sh(
server=$("$0" web --json --port 0) || exit 1
jq -n --arg prompt "$1" --arg path "$2" '{$prompt, $path, merge: true}' |
  curl --fail --silent --max-time 60 --data @- --oauth2-bearer "$(echo "$server" | jq -r .token)" \
    "$(echo "$server" | jq -r .url)/api/add"
)sh";

class ChaosAtNight : public Storm {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(disk);
    // Only root can mount one. For anybody else the disk stays roomy.
    has_own_disk = ::unshare(CLONE_NEWNS) == 0 &&
                   ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                   ::mount("none", disk.c_str(), "tmpfs", 0, "size=256m,mode=700") == 0;
    home.environment()["CMDQ_HOME"] = disk / "cmdq";
    std::filesystem::create_directory(shop);
    os::write_file(shop / "check", counting_check);
    in_shop(
        "git config --global user.name Test; git config --global user.email test@example.com; git "
        "init -qb main;"
        "mkdir parts tests; echo 0 >parts/0; echo true >tests/part0_test.sh; echo 1 >count; git "
        "add .; git commit -qm begin");
    set("run.check", "sh check");
    set("run.check_rounds", "100");
    set("run.max_attempts", "100");
    succeed({"add", "-C", shop, "--merge", "--every", "1m", std::string(adds_a_part)});
  }

  void TearDown() override {
    std::filesystem::remove(disk / "filler");
    Storm::TearDown();
    cmdq({"web", "--stop"});
    cmdq({"stop"});
    ::umount2(disk.c_str(), MNT_DETACH);
  }

  std::string in_shop(const std::string& commands) {
    const os::Finished finished = os::run({.argv = {"/bin/sh", "-ec", commands},
                                           .environment = home.environment(),
                                           .directory = shop});
    EXPECT_EQ(finished.code, 0) << commands << '\n' << finished.out << finished.err;
    return finished.out;
  }

  // It leaves a little room, so that what fails is not always the first write.
  void fill_disk() {
    const auto room = static_cast<off_t>(std::filesystem::space(disk).available);
    const auto left = static_cast<off_t>(random() % 200'000);
    const os::Fd filler = os::open_file(disk / "filler", O_WRONLY | O_CREAT);
    times_full += ::posix_fallocate(filler.get(), 0, room - left) == 0 ? 1 : 0;
  }

  std::vector<Task> open_tasks() {
    std::vector<Task> tasks = store::Store(home.paths()).tasks({});
    std::erase_if(tasks, [](const Task& task) {
      return task.status == Status::done && task.landing.fate == WorkFate::merged;
    });
    return tasks;
  }

  void add_work() {
    const std::string mark = "# mark " + std::to_string(++marks_made) + '.';
    const std::string prompt = std::string(adds_a_part) + mark;
    if (const auto way = random() % 4; way == 0) {
      under_way.push_back({in_background({"routine", "run", "R1"}, "output"), ""});
    } else if (way == 1) {
      const os::Fd nothing = os::open_file("/dev/null", O_RDWR);
      under_way.push_back({os::spawn({.argv = {"/bin/sh", "-c", std::string(adds_by_web),
                                               home.command({}).argv.front(), prompt, shop},
                                      .environment = home.environment(),
                                      .fds = {nothing.get(), nothing.get(), nothing.get()}}),
                           mark});
    } else {
      under_way.push_back(
          {in_background({"add", "-C", shop, way == 2 ? "--merge" : "--worktree", prompt},
                         "output"),
           mark});
    }
  }

  // What a person would do. `run` cuts short the pauses that follow interruptions.
  Words push_for(const Task& task) {
    const std::string id = std::to_string(number(task.id));
    if (task.status == Status::done) {
      return {"merge", id, "--fix"};
    }
    if (task.status == Status::failed || task.status == Status::needs_input) {
      stops.insert(label(task.id) + ": " + text::fit(task.reason.english(), 300));
      return {"retry", id};
    }
    return task.retry_at ? Words{"run", id} : Words{"probe"};
  }

  void act() {
    collect_answers(WNOHANG);
    if (under_way.size() >= 2) {
      return;
    }
    std::vector<Task> open;
    try {
      open = open_tasks();
    } catch (const std::runtime_error&) {
      EXPECT_TRUE(std::filesystem::exists(disk / "filler")) << "the store cannot be read";
      return;
    }
    if (open.size() < 3) {
      add_work();
    } else {
      under_way.push_back({in_background(push_for(open[random() % open.size()]), "output"), ""});
    }
  }

  void rage() {
    for (Words victims =
             kinds_to_kill({"cmdq", "cmdq-broker", "cmdq-keeper", "cmdq-web", "bash", "git"}, 48);
         !victims.empty();) {
      act();
      // This waits for nothing. It picks the moment, and lets some work get through in between.
      std::this_thread::sleep_for(Millis(random() % 200));
      std::swap(victims.back(), victims[random() % victims.size()]);
      if (os::poll_until(Millis(100), [&] { return kill_one(victims.back()); })) {
        victims.pop_back();
      } else if (victims.back() == "cmdq-web" && under_way.size() < 3) {
        under_way.push_back({in_background({"web", "--json", "--port", "0"}, "output"), ""});
      }
      if (random() % 3 == 0 && !std::filesystem::remove(disk / "filler") && has_own_disk &&
          random() % 8 == 0) {
        fill_disk();
      }
    }
    std::filesystem::remove(disk / "filler");
    collect_answers(0);
  }

  os::Path disk = gate("disk");
  os::Path shop = disk / "shop";
  bool has_own_disk = false;
  int times_full = 0;
  int marks_made = 0;
  std::set<std::string> stops;
};

TEST_F(ChaosAtNight, EachTaskLandsOnceAndTheBranchIsNeverRed) {
  rage();
  succeed({"start"});
  succeed({"routine", "pause", "R1"});
  eventually("all work to land", [&] {
    const std::vector<Task> open = open_tasks();
    for (const Task& task : open) {
      cmdq(push_for(task));
    }
    return open.empty();
  });
  const json tasks = query({"list", "--all"});
  succeed({"web", "--stop"});
  succeed({"stop"});
  eventually("the last process to go", [&] { return processes().empty(); });

  Words prompts;
  int proven = 0;
  int runs = 0;
  for (const json& task : tasks) {
    prompts.push_back(task["prompt"]);
    proven += task["proven"] == true ? 1 : 0;
    runs += task["runs"].get<int>();
    EXPECT_TRUE(std::filesystem::exists(shop / "parts" / task["id"].dump())) << task;
  }
  std::cout << tasks.size() << " tasks in " << runs << " runs, " << proven
            << " proven; the disk was full " << times_full << " times. These needed a person:\n"
            << text::join(stops, "\n") << '\n';
  EXPECT_FALSE(tasks.empty());
  EXPECT_EQ(contents(gate("two-agents")), "");
  for (const std::string& mark : acknowledged) {
    EXPECT_THAT(prompts, ::testing::Contains(HasSubstr(mark)).Times(1)) << mark;
  }
  EXPECT_EQ(in_shop("git rev-list --first-parent --count main"),
            std::to_string(tasks.size() + 1) + '\n');
  EXPECT_EQ(in_shop("git status --porcelain; git fsck --no-dangling --no-progress"), "");
  in_shop(
      "for commit in $(git rev-list --first-parent main); do git checkout -q $commit; sh check; "
      "done");
}

}  // namespace
}  // namespace cmdq::test

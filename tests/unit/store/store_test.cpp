#include "core/store/store.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "core/engine/shortlist.hpp"
#include "core/os/process.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/store/schema.hpp"
#include "core/text/text.hpp"

namespace cmdq::store {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::ThrowsMessage;

Task add(Store& store, const std::string& path, const std::string& prompt = "prompt") {
  auto transaction = store.write();
  Task task{.prompt = prompt,
            .conversation = {.account = store.account_for_home(Agent::claude, ""), .path = path}};
  store.insert(task);
  transaction.commit();
  return task;
}

class StoreTest : public ::testing::Test {
 protected:
  // Writes one byte for each task that the store has acknowledged.
  [[noreturn]] void add_until_killed(int acknowledgements) const {
    Store store(paths);
    while (true) {
      add(store, "/a", std::string(20'000, 'x'));
      os::write_all(acknowledgements, "+", "the pipe");
    }
  }

  os::TemporaryDirectory directory;
  os::Paths paths{.config_dir = directory.path(), .state_dir = directory.path()};
};

TEST_F(StoreTest, ContendersAreEachPathsStartedTasksAndItsNext) {
  Store store(paths);
  Task done = add(store, "/a");
  add(store, "/a");
  add(store, "/b");
  Task started = add(store, "/b");
  add(store, "/a");
  done.status = Status::done;
  started.status = Status::waiting_limit;
  started.owns_path = true;
  store.save(done);
  store.save(started);
  EXPECT_THAT(store.contenders({}, [](Candidate& /*task*/) {}),
              ElementsAre(Field(&Candidate::id, TaskId{2}), Field(&Candidate::id, TaskId{4}),
                          Field(&Candidate::id, TaskId{3})));
  store.erase(done);
  EXPECT_THAT(store.counts(), ElementsAre(Pair(Status::queued, 3), Pair(Status::waiting_limit, 1)));
}

TEST_F(StoreTest, ATaskThatNamesNoModelCountsAsItsSessionsOrItsAccounts) {
  Store store(paths);
  Task task = add(store, "/a");
  store.save(Account{.name = "claude", .default_model = "sonnet"});
  EXPECT_EQ(store.candidate(task.id).model, "sonnet");
  task.conversation.model = "opus";
  store.save(task);
  EXPECT_EQ(store.candidate(task.id).model, "opus");
}

TEST_F(StoreTest, APromptOfAnyLengthComesBackWholeAndABriefTaskCannotBeSaved) {
  Store store(paths);
  Task task = add(store, "/a", std::string(5000, 'x'));
  for (const std::size_t length : {5000U, 1024U, 1021U, 1023U, 3U}) {
    task.prompt = std::string(length - 3, 'a') + "한" + (length == 1023 ? "글" : "");
    store.save(task);
    EXPECT_EQ(store.task(task.id).prompt, task.prompt);
    EXPECT_THAT(store.task_ids({.words = "a한"}), ::testing::SizeIs(length > 3 ? 1 : 0));
  }
  Task brief = store.task(add(store, "/a", std::string(5000, 'x')).id, Extent::brief);
  EXPECT_LT(brief.prompt.size(), 5000);
  EXPECT_THROW(store.save(brief), std::logic_error);
}

TEST_F(StoreTest, AddingATaskHasTheBrokerReadOnlyItsPathAndOneOfThoseThatWait) {
  Store store(paths);
  for (int path = 0; path < 50; ++path) {
    add(store, "/" + std::to_string(path));
  }
  engine::Shortlist shortlist;
  Switches switches{.paused = true};
  const auto stands = [&](const SomePaths& some) {
    const DecisionInput input{
        .waiting = store.contenders({}, [](Candidate& /*task*/) {}, some), .switches = switches};
    const Decision decision = decide(input, {});
    const bool is_enough = !some || shortlist.confirms(input, decision);
    shortlist.learn(input, decision);
    return is_enough;
  };
  EXPECT_TRUE(stands(shortlist.paths_to_read(store, {})));

  Task added = add(store, "/new");
  const SomePaths few = shortlist.paths_to_read(store, {});
  EXPECT_THAT(few, ::testing::Optional(ElementsAre("/0", "/new")));
  EXPECT_TRUE(stands(few));

  store.save(added);
  EXPECT_EQ(shortlist.paths_to_read(store, {}), std::nullopt);
  switches.paused = false;
  EXPECT_FALSE(stands(shortlist.paths_to_read(store, {})));
}

TEST_F(StoreTest, TheBrokerReadsAllPathsWhenAStartTimeComesAndSoonAfterReadingAFew) {
  Store store(paths);
  const WallTime soon{Seconds(10)};
  Task scheduled = add(store, "/a");
  scheduled.start_at = soon;
  store.save(scheduled);
  engine::Shortlist shortlist;
  const auto paths_read_at = [&](WallTime now) {
    SomePaths some = shortlist.paths_to_read(store, {.wall = now});
    const DecisionInput input{.waiting = store.contenders(
                                  now, [](Candidate& /*task*/) {}, some),
                              .switches = {.paused = true}};
    shortlist.learn(input, decide(input, {.wall = now}));
    return some;
  };
  EXPECT_EQ(paths_read_at({}), std::nullopt);
  EXPECT_EQ(shortlist.time_left({}), std::nullopt);
  EXPECT_NE(paths_read_at(soon - Seconds(1)), std::nullopt);
  EXPECT_EQ(shortlist.time_left({}), Seconds(30));
  EXPECT_EQ(paths_read_at(soon), std::nullopt);
}

TEST_F(StoreTest, AnUncommittedEditLeavesNoTrace) {
  Store store(paths);
  const Task task = add(store, "/a");
  {
    const auto transaction = store.write();
    store.erase(task);
  }
  EXPECT_EQ(store.tasks({}).size(), 1);
}

TEST_F(StoreTest, EveryAcknowledgedTaskSurvivesAKillInMidWrite) {
  std::size_t acknowledged = 0;
  for (std::size_t round = 1; round <= 10; ++round) {
    os::Pipe pipe = os::make_pipe();
    const pid_t writer = ::fork();
    if (writer == 0) {
      add_until_killed(pipe.write_end.get());
    }
    ASSERT_GT(writer, 0);
    pipe.write_end = os::Fd();
    acknowledged += os::read_up_to(pipe.read_end.get(), round).size();
    ::kill(writer, SIGKILL);
    os::wait_for_exit(writer);
    acknowledged += os::read_up_to(pipe.read_end.get(), 100'000).size();
    EXPECT_GE(Store(paths).tasks({}).size(), acknowledged);
  }
  EXPECT_GE(acknowledged, 55);
}

TEST_F(StoreTest, AStoreCutShortAnywhereIsReportedAndLeftAlone) {
  {
    Store store(paths);
    add(store, "/a", std::string(9000, 'x'));
  }
  const std::string whole = os::read_file(paths.store(), std::string::npos).value_or("");
  ASSERT_GT(whole.size(), 9000);
  for (std::size_t length = 0; length < whole.size(); length += 512) {
    os::write_file(paths.store(), whole.substr(0, length));
    EXPECT_THAT([&] { Store(paths).tasks({}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("damaged")))
        << length;
    EXPECT_EQ(std::filesystem::file_size(paths.store()), length);
  }
}

TEST_F(StoreTest, ANewerStoreIsRefusedEvenByAProcessThatHasItOpen) {
  Store store(paths);
  Database(paths.store()).run_script("PRAGMA user_version = 1000");
  EXPECT_THROW(add(store, "/a"), NewerStore);
  EXPECT_THROW(Store{paths}, NewerStore);
}

TEST_F(StoreTest, EachReleasesStoreStillOpensWhole) {
  os::write_file(paths.store(), "");
  Database(paths.store())
      .run_script(os::read_file(CMDQ_TESTS_DIR "/fixtures/schema-1/store.sql", std::string::npos)
                      .value_or(""));
  Store store(paths);
  const auto tasks = store.tasks({});
  ASSERT_EQ(tasks.size(), 7);
  EXPECT_EQ(tasks[0].response, "안녕하세요");
  EXPECT_THAT(tasks[1].denials.at(0).rules, ElementsAre("Bash(npm test)"));
  EXPECT_EQ(tasks[2].status, Status::waiting_limit);
  EXPECT_EQ(tasks[2].options.model, "opus");
  EXPECT_TRUE(tasks[2].conversation.session_id && tasks[2].prompt_delivered);
  EXPECT_EQ(tasks[3].prompt, "Write the changelog");
  EXPECT_EQ(store.holds().at(0).obstacle.reason.english(), "weekly limit");
  EXPECT_EQ(store.runs_of(tasks[0].id).size(), 1);
  EXPECT_TRUE(store.switches().stopped);
  EXPECT_THAT(store.open_cards(),
              ::testing::Contains(::testing::Field(&inbox::Card::task, tasks[1].id)));
  EXPECT_EQ(tasks[4].conversation.id, tasks[0].conversation.id);
  EXPECT_TRUE(tasks[4].targets_session && tasks[4].start_at);
  EXPECT_EQ(store.account(tasks[5].conversation.account).agent, Agent::codex);
  EXPECT_EQ(tasks[5].priority, Priority::high);
  EXPECT_EQ(tasks[5].key, "nightly");
  EXPECT_EQ(tasks[5].options.images.size(), 1);
  EXPECT_EQ(tasks[6].parent, tasks[5].id);
  EXPECT_EQ(tasks[6].status, Status::todo);
  EXPECT_EQ(store.bookmarks().at(0).name, "인사");
  EXPECT_EQ(store.bookmarks().at(0).conversation.id, tasks[0].conversation.id);
  const auto attached = store.attachments_of(tasks[0].conversation.id);
  ASSERT_EQ(attached.size(), 3);
  EXPECT_EQ(attached[0].number, 3);
  EXPECT_EQ(attached[0].text, "# Tone\nBe brief.");
  EXPECT_EQ(attached[1].copy, "k3Qx7a/the_spec.pdf");
  EXPECT_EQ(attached[2].text, "The saved page");
  EXPECT_THAT(text::split(store.screen_state("tabs"), '\0'),
              ElementsAre("/home/user/shop", "/home/user/blog"));
  EXPECT_EQ(store.screen_state("draft"), "Half a thought");
  EXPECT_TRUE(tasks[0].handed_off);
  const outbox::Outbox held = store.outbox_of(tasks[0].conversation.id);
  EXPECT_THAT(describe_rows(held),
              ElementsAre("1. (unconfirmed) 테스트 추가", "2. (told) Rebase first"));
  EXPECT_EQ(held.pause, outbox::Pause::limit);
  EXPECT_EQ(store.proposals().at(0).text, "The API is merged");
  EXPECT_EQ(store.snippets().at(1).path, "/home/user/shop");
  const Terminal terminal = store.terminals().at(0);
  EXPECT_EQ(terminal.name, "checkout");
  EXPECT_EQ(terminal.phase, Phase::waiting_limit);
  EXPECT_EQ(terminal.permission_mode, "acceptEdits");
  EXPECT_EQ(terminal.resets_at, held.limited_until);
  EXPECT_EQ(add(store, "/a").id, TaskId{9});  // The eighth was deleted.
}

}  // namespace
}  // namespace cmdq::store

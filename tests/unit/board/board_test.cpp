#include "core/board/board.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <random>
#include <set>
#include <thread>

#include "core/os/process.hpp"
#include "core/os/temporary_directory.hpp"

namespace cmdq::board {
namespace {

using namespace std::chrono_literals;

// Every byte of its text follows from `number`, so a mixture of two is easy to tell.
Figures figures_for(const std::string& session, std::int64_t number) {
  const auto letter = static_cast<char>('a' + (number % 26));
  return {.origin = {.session_id = Text<64>(session),
                     .path = Text<640>(std::string(640, letter)),
                     .pid = number},
          .title = Text<128>(std::string(128, letter)),
          .api_millis = static_cast<double>(number)};
}

bool is_whole(const Figures& seen) {
  const Figures expected = figures_for("", seen.origin.pid);
  return seen.origin.path.bytes == expected.origin.path.bytes &&
         seen.title.bytes == expected.title.bytes && seen.api_millis == expected.api_millis;
}

class BoardTest : public ::testing::Test {
 protected:
  pid_t start_writer(std::int64_t first_number) const {
    const pid_t writer = ::fork();
    if (writer == 0) {
      Board board(paths);
      for (std::int64_t number = first_number;; ++number) {
        board.claim("shared", now).figures.store(figures_for("shared", number));
      }
    }
    return writer;
  }

  os::TemporaryDirectory directory;
  os::Paths paths{.config_dir = directory.path(), .state_dir = directory.path()};
  Time now{1'000'000s};
};

void kill_writer(pid_t writer) {
  ASSERT_GT(writer, 0);
  ::kill(writer, SIGKILL);
  os::wait_for_exit(writer);
}

TEST_F(BoardTest, NoReaderSeesATornValueWhileWritersOverlapAndAreKilled) {
  std::mt19937 random(7);
  Board board(paths);
  const Cell<Figures>& cell = board.claim("shared", now).figures;
  std::array<pid_t, 4> writers{};
  std::ranges::generate(writers, [&] { return start_writer(static_cast<std::int64_t>(random())); });
  int values_read = 0;
  int torn = 0;
  for (int kills = 0; kills < 300; ++kills) {
    for (auto reads = random() % 100; reads > 0; --reads) {
      if (const auto seen = cell.load()) {
        ++values_read;
        torn += is_whole(*seen) ? 0 : 1;
      }
    }
    pid_t& victim = writers.at(random() % writers.size());
    kill_writer(std::exchange(victim, start_writer(static_cast<std::int64_t>(random()))));
  }
  std::ranges::for_each(writers, kill_writer);
  EXPECT_EQ(torn, 0);
  EXPECT_GT(values_read, 1000);
}

// Threads on one mapping, since ThreadSanitizer cannot see other processes.
TEST_F(BoardTest, ThreadsClaimWriteAndReadAtOnce) {
  Board board(paths);
  std::atomic<int> torn = 0;
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (std::int64_t thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&, thread] {
      for (std::int64_t round = 0; round < 300; ++round) {
        const std::string session = std::to_string(round % 5);
        board.claim(session, now).figures.store(figures_for(session, (thread * 1000) + round));
        for (const Session& seen : board.sessions()) {
          torn += seen.figures && !is_whole(*seen.figures) ? 1 : 0;
        }
      }
    });
  }
  std::ranges::for_each(threads, &std::thread::join);
  EXPECT_EQ(torn, 0);
  EXPECT_EQ(board.sessions().size(), 5);
}

TEST_F(BoardTest, TheLastValueOutlivesWritersKilledOneAfterAnother) {
  Board board(paths);
  const Cell<Figures>& cell = board.claim("shared", now).figures;
  for (std::int64_t round = 1; round <= 100; ++round) {
    const std::int64_t first = round << 32U;
    const pid_t writer = start_writer(first);
    os::poll_until(30s, [&] { return cell.load().value_or(Figures()).origin.pid >= first; });
    kill_writer(writer);
    ASSERT_GE(cell.load().value_or(Figures()).origin.pid, first);
  }
}

TEST_F(BoardTest, WhenItIsFullTheSessionUnusedForLongestMakesRoom) {
  Board board(paths);
  const auto write = [&](const std::string& session) {
    now += 1ms;
    board.claim(session, now).figures.store(figures_for(session, 1));
  };
  for (std::size_t index = 0; index < Board::slot_count; ++index) {
    write(std::to_string(index));
  }
  write("0");
  write("new");
  std::set<std::string> present;
  for (const Session& session : board.sessions()) {
    present.emplace(session.figures.value_or(Figures()).origin.session_id.view());
  }
  EXPECT_EQ(present.size(), Board::slot_count);
  EXPECT_TRUE(present.contains("0") && present.contains("new"));
  EXPECT_FALSE(present.contains("1"));
}

TEST_F(BoardTest, ASessionInMidTurnIsTheLastToMakeRoom) {
  Board board(paths);
  const auto write = [&](const std::string& session, SessionState state, pid_t process) {
    now += 1ms;
    board.claim(session, now)
        .activity.store(
            {.origin = {.session_id = Text<64>(session), .pid = process}, .state = state});
  };
  const auto crowd = [&](const std::string& name, SessionState state, pid_t process) {
    for (std::size_t index = 0; index < 2 * Board::slot_count; ++index) {
      write(name + std::to_string(index), state, process);
    }
    std::set<std::string> present;
    for (const Session& session : board.sessions()) {
      present.emplace(session.activity.value_or(Activity()).origin.session_id.view());
    }
    std::erase_if(present, [](const std::string& id) { return id.find('-') != std::string::npos; });
    return present;
  };
  const pid_t crashed = os::spawn({.argv = {"/bin/sh", "-c", ":"}});
  os::wait_for_exit(crashed);
  write("working", SessionState::working, ::getpid());
  write("asking", SessionState::needs_input, ::getpid());
  write("idle", SessionState::idle, ::getpid());

  const std::set<std::string> all{"asking", "idle", "working"};
  EXPECT_EQ(crowd("ended-", SessionState::ended, ::getpid()), all);
  EXPECT_EQ(crowd("crashed-", SessionState::working, crashed), all);
  EXPECT_EQ(crowd("open-", SessionState::idle, ::getpid()),
            (std::set<std::string>{"asking", "working"}));
}

}  // namespace
}  // namespace cmdq::board

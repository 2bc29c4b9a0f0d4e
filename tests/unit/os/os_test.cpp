#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "core/os/host.hpp"
#include "core/os/lifeline.hpp"
#include "core/os/line_file.hpp"
#include "core/os/line_reader.hpp"
#include "core/os/paths.hpp"
#include "core/os/process.hpp"
#include "core/os/temporary_directory.hpp"

namespace cmdq::os {
namespace {

namespace fs = std::filesystem;

class Os : public ::testing::Test {
 protected:
  os::TemporaryDirectory directory;
  Path file = directory.path() / "file";
};

TEST_F(Os, ALineReaderWaitsForWholeLinesAndSkipsOversizedOnes) {
  LineReader reader(file, 8);
  std::vector<std::string> lines;
  const auto keep = [&](std::string_view line) { lines.emplace_back(line); };
  EXPECT_FALSE(reader.read_some(keep));
  for (const char* piece : {"one\ntw", "o\nmuch too", " long", "\nlast"}) {
    write_all(open_file(file, O_WRONLY | O_CREAT | O_APPEND).get(), piece, file);
    reader.read_some(keep);
  }
  EXPECT_THAT(lines, ::testing::ElementsAre("one", "two"));
  reader.finish(keep);
  EXPECT_EQ(lines.back(), "last");
}

TEST_F(Os, ALineFileGivesTheSameLinesFromEitherEnd) {
  constexpr std::size_t max_line = 70'000;
  std::mt19937 random(5);
  for (int round = 0; round < 40; ++round) {
    std::string content;
    std::vector<std::string> expected;
    for (char letter = 'a'; letter < 'm'; ++letter) {
      // Around the size of a block, and of the limit.
      constexpr std::array<std::size_t, 5> sizes{0, 100, 4'094, 16'382, max_line - 1};
      const std::string line(sizes.at(random() % sizes.size()) + (random() % 4), letter);
      content.append(line).append(letter < 'l' || round % 2 == 0 ? "\n" : "");
      if (!line.empty() && line.size() <= max_line) {
        expected.push_back(line);
      }
    }
    write_file(file, content);
    LineFile reader(file);
    std::vector<std::string> lines;
    const auto keep = [&](std::string_view line) { return !lines.emplace_back(line).empty(); };
    reader.read_forwards(max_line, keep);
    ASSERT_TRUE(std::exchange(lines, {}) == expected) << round;
    reader.read_backwards(max_line, keep);
    std::ranges::reverse(lines);
    ASSERT_TRUE(lines == expected) << round;
  }
}

TEST_F(Os, ReplacingAFileKeepsItsSymlinkAndMode) {
  const Path link = directory.path() / "link";
  const auto mode = fs::perms::owner_all | fs::perms::group_read;
  write_file(file, "old");
  fs::permissions(file, mode);
  fs::create_symlink(file, link);
  replace_file(link, "new", Survive::power_cut);
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(read_file(file, 10), "new");
  EXPECT_EQ(fs::status(file).permissions(), mode);
}

TEST_F(Os, ALifelineCarriesATugAndShowsWhenItsHolderGoes) {
  auto holder = std::make_unique<HeldLifeline>(create_lifeline(file));
  EXPECT_TRUE(attach_to_lifeline(file));  // A watcher that leaves is no tug.
  const Fd watcher = attach_to_lifeline(file);
  EXPECT_FALSE(holder->is_tugged());
  EXPECT_TRUE(wait_for_any(holder->fds(), std::chrono::milliseconds(0)).empty());
  tug(watcher.get());
  EXPECT_FALSE(wait_for_any(holder->fds(), std::chrono::milliseconds(0)).empty());
  EXPECT_TRUE(holder->is_tugged());
  EXPECT_FALSE(is_ready(watcher.get()));
  const Fd not_yet_seen = attach_to_lifeline(file);
  holder.reset();
  EXPECT_TRUE(is_ready(watcher.get()));
  EXPECT_TRUE(is_ready(not_yet_seen.get()));
  EXPECT_FALSE(attach_to_lifeline(file));
}

TEST_F(Os, ARunsLeftoversAreFoundByTheirMark) {
  const pid_t stray = spawn({.argv = {"/bin/sleep", "60"}, .environment = {{mark_variable, file}}});
  EXPECT_TRUE(poll_until(std::chrono::seconds(30),
                         [&] { return processes_marked_with(file) == std::vector{stray}; }));
  EXPECT_TRUE(processes_marked_with(file.native() + "2").empty());
  EXPECT_TRUE(end_processes([&] { return processes_marked_with(file); }, std::chrono::seconds(30)));
  EXPECT_EQ(wait_for_exit(stray), 128 + SIGTERM);
}

TEST_F(Os, HomebrewsProgramsAreNamedByTheLinkThatOutlastsAnUpgrade) {
  EXPECT_EQ(lasting_name("/opt/homebrew/Cellar/cmdq/0.2.0/bin"), "/opt/homebrew/opt/cmdq/bin");
  EXPECT_EQ(lasting_name("/home/a/.local/bin"), "/home/a/.local/bin");
}

TEST_F(Os, SpawnReportsAProgramThatCannotRunAndADeathBySignal) {
  EXPECT_THROW(run({.argv = {file}}), std::system_error);
  EXPECT_EQ(run({.argv = {"/bin/sh", "-c", "kill -9 $$"}}).code, 137);
}

TEST_F(Os, AZstdFileGivesItsLinesFromEitherEndAndUpToAnyDamage) {
  std::vector<std::string> lines;
  std::string content;
  for (int number = 0; number < 100'000; ++number) {
    content += lines.emplace_back(std::to_string(number * 7919)) + '\n';
  }
  content.pop_back();
  const auto pack = [](std::string_view bytes) {
    return run({.argv = {"/usr/bin/env", "zstd", "-c"}, .environment = current_environment()},
               bytes)
        .out;
  };
  const std::string packed = pack(content.substr(0, 1001)) + pack(content.substr(1001));
  const auto read = [&](std::string_view bytes, auto direction) {
    write_file(directory.path() / "file.zst", bytes);
    std::vector<std::string> found;
    LineFile reader(directory.path() / "file.zst");
    (reader.*direction)(100,
                        [&](std::string_view line) { return !found.emplace_back(line).empty(); });
    return found;
  };
  EXPECT_TRUE(read(packed, &LineFile::read_forwards) == lines);
  EXPECT_TRUE(read(packed, &LineFile::read_backwards) == std::vector(lines.rbegin(), lines.rend()));
  const auto cut = read(packed.substr(0, packed.size() / 2), &LineFile::read_forwards);
  ASSERT_GT(cut.size(), 1000);
  EXPECT_TRUE(std::equal(cut.begin(), cut.end() - 1, lines.begin()));
  EXPECT_THAT(read("not compressed at all\n", &LineFile::read_forwards), ::testing::IsEmpty());
}

TEST(Host, ARebootARenamingOrACopyIsNoSecondMachine) {
  const Host owner{.name = "desk", .boot = "1"};
  const Host container{.name = "c0ffee", .boot = "1"};
  const Host rebooted{.name = "desk", .boot = "2"};
  const Host other{.name = "laptop", .boot = "2"};
  EXPECT_FALSE(is_another_machines(owner, container, {.is_on_network = true, .has_broker = true}));
  EXPECT_FALSE(is_another_machines(owner, rebooted, {.is_on_network = true}));
  EXPECT_FALSE(is_another_machines(owner, other, {}));
  EXPECT_TRUE(is_another_machines(owner, other, {.is_on_network = true}));
  EXPECT_TRUE(is_another_machines(owner, other, {.has_broker = true}));
  EXPECT_TRUE(is_another_machines(owner, rebooted, {.has_broker = true}));
}

}  // namespace
}  // namespace cmdq::os

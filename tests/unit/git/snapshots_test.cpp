#include "core/git/snapshots.hpp"

#include <gmock/gmock.h>

#include "core/os/temporary_directory.hpp"
#include "tests/git_project.hpp"

namespace cmdq::git {
namespace {

using test::shell;
using ::testing::HasSubstr;

class Snapshot : public ::testing::Test {
 protected:
  Change change_by(const std::string& commands) {
    const Tree before = snapshots.take();
    shell(root, commands);
    return {before, snapshots.take()};
  }

  Diff diff_of(const Change& change) { return compare(snapshots.git(), change).files; }

  os::TemporaryDirectory directory;
  os::Paths paths{.state_dir = directory.path() / "state"};
  os::Path root = test::make_repository(directory.path() / "my: \"shop\"");
  Snapshots snapshots{paths, root, std::chrono::seconds(60)};
};

TEST_F(Snapshot, LeavesTheRepositoryExactlyAsItWas) {
  shell(root,
        "echo stashed >> a.txt; git stash -q; echo staged >> a.txt; git add a.txt; echo unstaged "
        ">> a.txt");
  const std::string fingerprint = "find .git -type f | sort | xargs cksum";
  const std::string before = shell(root, fingerprint);
  EXPECT_EQ(describe_size(diff_of(change_by("echo new > b.txt"))).english(), "1 file, +1 -0");
  EXPECT_EQ(shell(root, fingerprint), before);
}

TEST_F(Snapshot, HasRenamesBinariesOddNamesAndCommittedWorkButNothingIgnored) {
  shell(root, "echo '*.log' > .gitignore");
  const Diff diff =
      diff_of(change_by("git mv a.txt z.txt; git commit -qm moved; printf '\\0\\1' > b.bin; "
                        "echo x > c.log; echo 'diff --git a b' > '-한 \"글\"\n.txt'"));
  ASSERT_EQ(diff.size(), 3);
  EXPECT_EQ(diff[0].path, "-한 \"글\"\n.txt");
  EXPECT_EQ(rows_of(diff[0]).back().text, "+diff --git a b");
  EXPECT_EQ(describe_change(diff[1]).english(), "new, binary or very large");
  EXPECT_EQ(describe_change(diff[2]).english(), "renamed from a.txt");
}

TEST_F(Snapshot, AHugeDiffIsCutAndStillListsEveryFile) {
  const Diff diff =
      diff_of(change_by("for n in $(seq 12); do seq $n 90000 > $n.txt; done; truncate -s 30M big"));
  ASSERT_EQ(diff.size(), 13);
  std::size_t bytes = 0;
  for (const FileDiff& file : diff) {
    bytes += file.hunks.size();
  }
  EXPECT_LE(bytes, max_diff_bytes);
  EXPECT_THAT(describe_change(diff[0]).english(), HasSubstr("too long to show whole"));
  EXPECT_EQ(diff[0].added, 90000);
}

TEST_F(Snapshot, JoinedChangesLackWhatWasDoneBetweenThem) {
  const Change first = change_by("sed -i s/one/1/ a.txt; echo b > b.txt");
  shell(root, "sed -i s/four/mine/ a.txt; echo mine > mine.txt");
  const Diff diff = diff_of(snapshots.join(first, change_by("sed -i s/nine/9/ a.txt")));
  EXPECT_EQ(describe_size(diff).english(), "2 files, +3 -2");
  EXPECT_THAT(diff[0].hunks, HasSubstr("\n mine\n"));
}

TEST_F(Snapshot, FollowsAPathThatChangesItsTypeAndAFileThatGitIsToldToOverlook) {
  shell(root, "mkdir d; touch d/x HEAD config; git add .; git commit -qm more");
  const Diff diff = diff_of(
      change_by("rm config; mkdir config; touch config/main; mv d e; ln -s e d; echo x >HEAD; "
                "git update-index --assume-unchanged a.txt; echo ten >>a.txt"));
  Words names;
  std::ranges::transform(diff, std::back_inserter(names), &FileDiff::path);
  EXPECT_THAT(names, ::testing::IsSupersetOf({"HEAD", "a.txt", "config/main", "d", "e/x"}));
}

TEST_F(Snapshot, AnEmptyGitFolderSuchAsCodexLeavesIsNoRepository) {
  std::filesystem::create_directories(root / "app/.git");
  EXPECT_EQ(enclosing_repository(root / "app"), root);
}

TEST(Snapshots, AreDeletedWithWhatOnlyTheyHold) {
  const os::TemporaryDirectory directory;
  const os::Paths paths{.state_dir = directory.path() / "state"};
  const os::Path root = test::make_repository(directory.path() / "shop");
  const auto take_after = [&](const std::string& commands) {
    shell(root, commands);
    return Snapshots(paths, root, std::chrono::seconds(60)).take();
  };
  const Tree deleted = take_after("mkdir d; echo both >d/shared; echo private >secret");
  const Tree kept = take_after("rm secret");

  delete_snapshots_except(paths, [&] { return Words{kept}; });
  const Snapshots snapshots(paths, root, std::chrono::seconds(60));
  EXPECT_EQ(snapshots.git().run({"cat-file", "-p", kept + ":d/shared"}), "both");
  const std::string secret = snapshots.git().run({"hash-object", "--stdin"}, "private\n");
  EXPECT_NE(snapshots.git().attempt({"cat-file", "-e", secret}).code, 0);
  EXPECT_NE(snapshots.git().attempt({"cat-file", "-e", deleted}).code, 0);
}

}  // namespace

}  // namespace cmdq::git

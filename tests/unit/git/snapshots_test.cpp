#include "core/git/snapshots.hpp"

#include <gmock/gmock.h>

#include "core/git/worktrees.hpp"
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
  EXPECT_EQ(describe_size(snapshots.diff(change_by("echo new > b.txt"))), "1 file, +1 -0");
  EXPECT_EQ(shell(root, fingerprint), before);
}

TEST_F(Snapshot, HasRenamesBinariesOddNamesAndCommittedWorkButNothingIgnored) {
  shell(root, "echo '*.log' > .gitignore");
  const Diff diff =
      snapshots.diff(change_by("git mv a.txt z.txt; git commit -qm moved; printf '\\0\\1' > b.bin; "
                               "echo x > c.log; echo 'diff --git a b' > '-한 \"글\"\n.txt'"));
  ASSERT_EQ(diff.size(), 3);
  EXPECT_EQ(diff[0].path, "-한 \"글\"\n.txt");
  EXPECT_EQ(rows_of(diff[0]).back().text, "+diff --git a b");
  EXPECT_EQ(describe_change(diff[1]), "new, binary or very large");
  EXPECT_EQ(describe_change(diff[2]), "renamed from a.txt");
}

TEST_F(Snapshot, AHugeDiffIsCutAndStillListsEveryFile) {
  const Diff diff = snapshots.diff(
      change_by("for n in $(seq 12); do seq $n 90000 > $n.txt; done; truncate -s 30M big"));
  ASSERT_EQ(diff.size(), 13);
  std::size_t bytes = 0;
  for (const FileDiff& file : diff) {
    bytes += file.hunks.size();
  }
  EXPECT_LE(bytes, max_diff_bytes);
  EXPECT_THAT(describe_change(diff[0]), HasSubstr("too long to show whole"));
  EXPECT_EQ(diff[0].added, 90000);
}

TEST_F(Snapshot, JoinedChangesLackWhatWasDoneBetweenThem) {
  const Change first = change_by("sed -i s/one/1/ a.txt; echo b > b.txt");
  shell(root, "sed -i s/four/mine/ a.txt; echo mine > mine.txt");
  const Diff diff = snapshots.diff(snapshots.join(first, change_by("sed -i s/nine/9/ a.txt")));
  EXPECT_EQ(describe_size(diff), "2 files, +3 -2");
  EXPECT_THAT(diff[0].hunks, HasSubstr("\n mine\n"));
}

TEST_F(Snapshot, AWorktreeStandsForItsProject) {
  const Worktree tree = add_session_worktree(paths, root);
  EXPECT_EQ(project_of(tree.root + "/src"), root / "src");
  EXPECT_EQ(add_session_worktree(paths, root).branch, "cmdq/session-2");
  EXPECT_THROW(add_session_worktree(paths, directory.path()), std::invalid_argument);
}

}  // namespace

}  // namespace cmdq::git

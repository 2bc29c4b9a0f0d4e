// A store, settings and worktrees that 0.1.0 has made open whole and merge.

#include "core/store/sqlite.hpp"
#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

// The archive is a home, /home/user, as 0.1.0 left it. Its project's set-up makes .env and deps/.
//   #1 is Done. Its agent has committed cart.txt together with .env.
//   #2, its child, has committed coupons.txt and then failed, leaving half.txt.
//   #3 is Done, with docs.txt, and with deps/notes.md, which git ignores.
//   #4 is in To Do.
class Adoption : public ScriptedWorktrees {
 protected:
  Adoption() {
    const std::string root = home.root();
    shell(root, "rm -r shop; tar --no-same-owner -xf " CMDQ_TESTS_DIR
                "/fixtures/releases/0.1.0/worktrees.tar.gz --transform 's#/home/user/#" +
                    root + "/#'; sed -i 's#/home/user/#" + root +
                    "/#g' cmdq/config.toml shop/.git/worktrees/*/gitdir $(find cmdq -name .git)");
    store::Database database(home.paths().store());
    for (const auto& [table, column] : {std::pair("conversations", "path"),
                                        {"tasks", "path"},
                                        {"tasks", "project"},
                                        {"tasks", "search_path"},
                                        {"runs", "path"},
                                        {"ledger", "project"}}) {
      database.execute(std::string("UPDATE ") + table + " SET " + column + " = replace(" + column +
                           ", '/home/user', ?)",
                       root);
    }
  }
};

TEST_F(Adoption, FinishedWorkMergesWithoutTheSetUpsFilesOrAFailedStep) {
  EXPECT_EQ(show("1")["branch"], "cmdq/task-1");
  EXPECT_EQ(show("1")["path"], shop.string());
  EXPECT_EQ(query({"clean"})["removed"].size(), 0);
  EXPECT_EQ(merge("1"), "cart.txt\n");
  EXPECT_EQ(contents(shop / "cart.txt"), "cart\nmore\n");
  EXPECT_EQ(merge("3"), "docs.txt\n");
  EXPECT_EQ(merge("2", "main", {"--force"}), "coupons.txt\nhalf.txt\n");
  EXPECT_THAT(history_of(), Not(HasSubstr(".env")));
  EXPECT_EQ(shell(home.paths().trash(), "cd *-task-3.*; find files -type f"),
            "files/deps/notes.md\n");
}

TEST_F(Adoption, TasksGoOnInTheirWorktreesAndOneThatHasNotBegunGetsItsOwn) {
  succeed({"config", "set", "-C", shop, "run.worktree_setup", "echo >>~/set-ups"});
  succeed({"start"});
  succeed({"rm", "2"});
  succeed({"reply", "1", "test -e .env && test ! -e coupons.txt && touch more.txt"});
  EXPECT_EQ(settled("1")["status"], "done");
  EXPECT_EQ(merge("1"), "cart.txt\nmore.txt\n");
  succeed({"promote", "4"});
  EXPECT_EQ(settled("4")["target_branch"], "main");
  EXPECT_EQ(merge("4"), "later.txt\n");
  EXPECT_EQ(contents(gate("set-ups")), "\n");
}

}  // namespace
}  // namespace cmdq::test

#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

class Init : public ScriptedWorktrees {
 protected:
  // The stand-in for npm installs a module that its tests need.
  Init() {
    shell(
        shop,
        R"(echo '{"scripts": {"test": "t"}}' >package.json; touch package-lock.json; echo node_modules >.gitignore; git add .; git commit -qm npm
      printf '%s\n' '#!/bin/sh' 'test ! -e ~/fail-$1 || { echo "Error: $1 broke"; exit 1; }' \
        'if [ $1 = ci ]; then mkdir node_modules; else test -d node_modules; fi' >../bin/npm; chmod +x ../bin/npm)");
    set("run.permission_mode", "acceptEdits");
    set("claude.api_billing", "false");
  }

  json setting(const std::string& key) { return query({"config", "get", "-C", shop, key}); }
};

TEST_F(Init, TriesItsProposalAsideAndSavesItOnlyWithConsent) {
  expect_refusal({"init", "-C", shop}, 1, "run.check = \"npm test\"");
  EXPECT_EQ(setting("run.check"), "");
  EXPECT_EQ(query({"init", "-C", shop, "--yes"})["saved"], true);
  EXPECT_EQ(setting("run.worktree_setup"), "npm ci");
  EXPECT_EQ(setting("run.allow"), json({"Bash(npm test:*)"}));
  EXPECT_EQ(shell(shop, "git status --short --ignored"), "");
  EXPECT_EQ(query({"init", "-C", shop})["saved"], false);
  EXPECT_EQ(settled(add("shop", "touch made; finish", {"--merge"}))["merge_checked"], true);
}

TEST_F(Init, SavesNothingThatFailsItsTrial) {
  open_gate("fail-ci");
  expect_refusal({"init", "-C", shop, "--yes"}, 1, "ci broke");
  EXPECT_EQ(setting("run.worktree_setup"), "");
  std::filesystem::rename(gate("fail-ci"), gate("fail-test"));
  EXPECT_EQ(cmdq({"init", "-C", shop, "--yes"}).code, 1);
  EXPECT_EQ(setting("run.worktree_setup"), "npm ci");
  EXPECT_EQ(setting("run.check"), "");
  expect_refusal({"init", "-C", make_repository(gate("notes"))}, 1, "knows no way");
}

TEST_F(Init, ProposesNoCheckThatLeavesOutABrokenManifest) {
  os::write_file(shop / "package.json", R"({"scripts": {"test": "jest",}})");
  os::write_file(shop / "Makefile", "test:\n\ttrue\n");
  expect_refusal({"init", "-C", shop, "--yes"}, 1, "package.json is not valid JSON");
}

TEST_F(Init, IsOfferedWithTheFirstWorktree) {
  const Words adding{"add", "-C", shop, "--todo", "--worktree", "x"};
  EXPECT_THAT(cmdq(adding).err, HasSubstr("`cmdq init`"));
  const os::Finished asked = on_terminal(adding, "\ny\n");
  EXPECT_THAT(asked.out, HasSubstr("Added #2"));
  EXPECT_EQ(setting("run.check"), "npm test");
  EXPECT_EQ(cmdq(adding).err, "");
}

}  // namespace
}  // namespace cmdq::test

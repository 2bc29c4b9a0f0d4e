#pragma once

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {

// A repository, "shop", whose tasks' agents are shell scripts.
class ScriptedWorktrees : public WithFakeClient {
 protected:
  ScriptedWorktrees() {
    os::write_file(
        gate(".gitconfig"),
        "[user]\nname = Test\nemail = test@example.com\n[protocol \"file\"]\nallow = always\n");
  }

  std::string done(const std::string& commands, Words options = {"--worktree"}) {
    const std::string id = add("shop", commands + "; finish", std::move(options));
    EXPECT_EQ(settled(id)["status"], "done") << reason(id);
    return id;
  }

  // Expects a task whose agent has finished to need a person, for that cause.
  std::string troubled(const std::string& commands, const std::string& cause,
                       Words options = {"--worktree"}) {
    const std::string id = add("shop", commands + "; finish", std::move(options));
    EXPECT_EQ(settled(id)["status"], "needs_input");
    EXPECT_THAT(reason(id), HasSubstr(cause));
    return id;
  }

  // A child of `parent` whose agent does that. The parent's prompt must come from then_obeying().
  std::string step(const std::string& parent, const std::string& commands, Words options = {}) {
    options.insert(options.end(), {"--under", parent});
    const std::string id = add("shop", commands, std::move(options));
    settled(id);
    return id;
  }
  // Has the first step of a chain do `commands`, and each later message be run as a script.
  static std::string then_obeying(const std::string& commands) {
    return "if [ $run = 1 ]; then " + commands + "; else . ~/fake/$session.last-message; fi";
  }

  os::Path worktree_of(const std::string& id) { return show(id)["worktree"].get<std::string>(); }

  std::string files_in_diff(const std::string& id) {
    std::string names;
    const json diff = query({"diff", id});
    for (const json& file : diff["files"]) {
      names += file["path"].get<std::string>() + '\n';
    }
    return names;
  }

  // Merges, and expects the branch to gain just the files that the diff has shown.
  std::string merge(const std::string& id, const std::string& branch = "main", Words options = {}) {
    const std::string shown = files_in_diff(id);
    const std::string before(text::trim(shell(shop, "git rev-parse refs/heads/" + branch)));
    options.insert(options.begin(), {"merge", id});
    succeed(options);
    std::string gained = shell(shop, "git -c core.quotepath=off diff --name-only " + before +
                                         " refs/heads/" + branch + " --");
    EXPECT_EQ(gained, shown);
    return gained;
  }

  // Every name that any commit of the branch has had.
  std::string history_of(const std::string& branch = "main") {
    return shell(shop, "git log --format= --name-only refs/heads/" + branch + " -- | sort -u");
  }

  void ignore(const std::string& patterns) {
    os::write_file(shop / ".gitignore", patterns);
    shell(shop, "git add .gitignore; git commit -qm ignore");
  }

  // From now on cmdq's git runs these shell commands first, with git's arguments.
  void wrap_git(const std::string& commands) {
    os::write_file(gate("bin/git.new"),
                   "#!/bin/sh\n" + commands + "\nPATH=/usr/local/bin:/usr/bin exec git \"$@\"\n");
    std::filesystem::permissions(gate("bin/git.new"), std::filesystem::perms::owner_all);
    std::filesystem::rename(gate("bin/git.new"), gate("bin/git"));
  }

  void await_gate(const std::string& name) {
    eventually(name, [&] { return std::filesystem::exists(gate(name)); });
  }

  os::Path shop = make_repository(gate("shop"));
};

}  // namespace cmdq::test

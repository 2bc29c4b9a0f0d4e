#pragma once

#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {

// The project's check fails if a file is called "bad", or if both "left" and "right" are there.
class WithLanding : public ScriptedWorktrees {
 protected:
  WithLanding() {
    os::write_file(shop / "check",
                   "echo $PWD >>~/checks\n"
                   "! [ -e bad ] || { echo 'FAIL: test_bad'; exit 1; }\n"
                   "! [ -e left -a -e right ] || { echo 'FAIL: test_both'; exit 1; }\n");
    commit("true");
    set("run.check", "sh check");
  }

  void commit(const std::string& commands) {
    shell(shop, commands + "; git add -A; git commit -qm person");
  }
  std::string git(const std::string& words) {
    return std::string(text::trim(shell(shop, "git " + words)));
  }
  std::string tip() { return git("rev-parse main"); }

  // Its agent does `first`, and `repair` in each later run.
  static std::string with_repair(const std::string& first, const std::string& repair) {
    return "if [ $run = 1 ]; then " + first + "; finish made 'The work'; else " + repair +
           "; finish mended 'The repair'; fi; :";
  }
  std::string ready(const std::string& script) {
    const std::string id = add("shop", script, {"--worktree"});
    EXPECT_EQ(settled(id)["work"], "ready") << reason(id);
    return id;
  }
  std::string last_message(const std::string& id) {
    return contents(gate("fake/" + show(id)["session_id"].get<std::string>() + ".last-message"));
  }
};

}  // namespace cmdq::test

#include "cli/demo_night.hpp"

#include "core/language/refusal.hpp"

namespace cmdq::cli {
namespace {

// What the simulated model says and does. It meets a limit, fails a check, and asks a question.
// A task is told of the one before it, so its own phrase must come first in the alphabet.
constexpr const char* night_script = R"({
  "Put tea on the menu": [
    {"tool": "Read", "input": {"file_path": "menu.txt"}, "delay_ms": 500},
    {"tool": "Write", "input": {"file_path": "menu.txt", "content": "water 1\ntea 3\n"}},
    {"limit": "five_hour", "reset_in": 8},
    {"tool": "Write", "input": {"file_path": "tests/tea_test.sh", "content": "grep -q tea menu.txt\n"}},
    {"text": "Add tea, with a test"}],
  "Put coffee on the menu": [
    {"tool": "Read", "input": {"file_path": "menu.txt"}, "delay_ms": 500},
    {"tool": "Write", "input": {"file_path": "menu.txt", "content": "water 1\ntea 3\ncoffee\n"}},
    {"text": "Add coffee"},
    {"tool": "Write", "input": {"file_path": "menu.txt", "content": "water 1\ntea 3\ncoffee 4\n"}},
    {"text": "Add coffee, with its price"}],
  "Note the opening hours": [
    {"text": "Is the cafe open on Sundays?", "outcome": "question", "delay_ms": 500},
    {"tool": "Write", "input": {"file_path": "hours.txt", "content": "Every day, 8 to 18\n"}},
    {"text": "Add the opening hours"}]
})";

constexpr const char* make_cafe = R"sh(set -e
git config --global user.name 'Demo'
git config --global user.email demo@localhost
git init --quiet --initial-branch=main
mkdir tests
echo 'water 1' >menu.txt
echo 'for test in tests/*_test.sh; do sh -e "$test" || exit 1; done' >check.sh
echo 'if grep -v " [0-9]" menu.txt; then echo "FAIL: a drink has no price"; exit 1; fi' >tests/prices_test.sh
cat >plan.md <<END
# Before we open
- [ ] Put tea on the menu
- [ ] Put coffee on the menu
- [ ] Note the opening hours
END
git add .
git commit --quiet --message 'Open the cafe'
cmdq config set limits.resume_buffer_secs 1
cmdq config set notify.desktop false
cmdq config set ui.welcomed true
)sh";

}  // namespace

int open_tutorial_shell(standin::SealedHome& home) {
  home.set_script(night_script);
  std::filesystem::create_symlink(os::sibling_program("cmdq"), home.root() / "bin/cmdq");
  os::Command shell{.argv = {"/bin/sh", "-c", make_cafe},
                    .environment = home.environment(),
                    .directory = home.make_project("cafe")};
  if (const os::Finished made = os::run(shell); made.code != 0) {
    throw Refusal(message("demo_failed", "the demo failed: {}", made.err));
  }
  shell.argv = {"/usr/bin/env", "bash", "--norc"};
  shell.environment.insert(
      {{"PS1", "demo:\\w$ "}, {"GIT_PAGER", "cat"}, {"BASH_SILENCE_DEPRECATION_WARNING", "1"}});
  return os::run_in_foreground(shell);
}

}  // namespace cmdq::cli

#pragma once

#include "core/audit/bench.hpp"
#include "core/worktrees/workspace.hpp"

// What a commit goes through before a branch moves to it, whether it lands work or takes that back.
namespace cmdq::landing {

using git::Commit;
using git::Words;

// Where an operation on a task's work keeps things, and how it runs the project's commands.
struct Job {
  store::Store& store;
  audit::Workshop workshop;
  std::function<void(const Message&)> notice;
  // For a person who is watching.
  std::function<void(const Message&)> progress = [](const Message& /*unsaid*/) {};

  const os::Paths& paths() const { return workshop.order.paths; }
};

inline WallTime wall_now() {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now());
}

struct Move {
  std::string branch;
  Commit from;
  Commit to;
};

// What a commit must pass.
struct Checks {
  Words in_project;  // They run in the task's own directory.
  engine::RootCommands at_root;

  bool empty() const { return in_project.empty() && at_root.check.empty(); }
};

// How the commands have fared in a scratch copy of a commit.
struct Verdict {
  std::string command;  // The last that ran, which may be the set-up.
  audit::Trial trial;
  bool is_of_set_up = false;
  bool is_at_root = false;  // It is of the repository's commands, for a task in one of its folders.
  os::Path root;            // Of the copy.
  Words written;  // If they pass, the files that the checks have made and git does not ignore.

  // "`npm test`: not ok 3 - adds up".
  Message summary() const;
};

Message describe_red_target(const std::string& branch, const Verdict& verdict);

// The result fails, and so nothing has moved.
struct FailedCheck : Refusal {
  FailedCheck(const Message& cause, Verdict its_verdict, bool is_the_branchs_fault);

  Verdict verdict;
  bool fails_alone;  // The branch fails in the same way without the change.
};

// A task is running in the checkout that has the branch.
struct CheckoutInUse : Refusal {
  using Refusal::Refusal;
};

// Its holders in one repository take turns, so that each is checked on top of the last. It is apart
// from the repository's lock, which must not be held for as long as a check takes.
class Gate {
 public:
  Gate(const Job& job, audit::Original original);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate();

  // Throws if the branch could not move now. Asking first spares a check.
  void require_way(const git::RepositoryLock& lock, const Move& move) const;
  Verdict try_out(const Commit& commit, const std::string& title, const Words& checks) const;
  // Throws FailedCheck unless the checks pass. Returns the move, signed if git is set to sign.
  Move admit(Move move, const Checks& checks, const Words& left_out);
  // The next command of this queue undoes it if it is cut off.
  void carry_out(const git::RepositoryLock& lock, const Move& move) const;

 private:
  Verdict try_all(const Commit& commit, const std::string& title, const Checks& checks) const;
  Verdict try_in(const audit::Workshop& workshop, const audit::Original& original,
                 const Commit& commit, const std::string& title, const Words& checks) const;

  const Job& job_;
  audit::Original original_;
  git::Git repository_;
  os::Fd turn_;
  os::Path folder_;
};

// For the work of a task in a worktree, which need not be there.
audit::Original original_of(const Task& task);

// A person who keeps committing would otherwise keep it checking without end.
constexpr int most_tries_to_move = 5;
[[noreturn]] void report_restless(const std::string& branch);

// Undoes the moves of this queue that were cut off. Returns the checkouts that it has restored.
std::vector<os::Path> undo_interrupted_moves(const os::Paths& paths);

}  // namespace cmdq::landing

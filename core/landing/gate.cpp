#include "core/landing/gate.hpp"

#include <unistd.h>

#include "core/audit/failures.hpp"
#include "core/git/commits.hpp"
#include "core/os/lock.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::landing {
namespace {

namespace fs = std::filesystem;

// Each command that runs in a copy has a time limit of its own.
constexpr std::chrono::days no_limit{366};

// While it exists, any later command of this queue knows to look at the repository.
class NoteOfMove {
 public:
  NoteOfMove(os::Path file, const os::Path& repository) : file_(std::move(file)) {
    os::make_private_directory(file_.parent_path());
    lock_ = os::lock_file(file_);
    os::write_file(file_, repository.native());
  }
  NoteOfMove(const NoteOfMove&) = delete;
  NoteOfMove& operator=(const NoteOfMove&) = delete;
  ~NoteOfMove() { ::unlink(file_.c_str()); }

 private:
  os::Path file_;
  os::Fd lock_;
};

os::Fd take_turn(const Job& job, const os::Path& lock) {
  if (os::Fd turn = os::try_lock_file(lock)) {
    return turn;
  }
  job.progress(message("waiting_for_landing", "waiting for another landing in this repository…"));
  return os::lock_file(lock);
}

bool fails_alike(const Verdict& with_change, const Verdict& alone) {
  return !alone.trial.has_passed && alone.command == with_change.command &&
         alone.trial.code == with_change.trial.code &&
         audit::has_no_other_failure(with_change.trial.output, alone.trial.output);
}

}  // namespace

Message Verdict::summary() const {
  return joined({verbatim('`' + text::opening_line(command, 100) + '`'),
                 after_colon(audit::telling_line(trial.output, 200))});
}

Message describe_red_target(const std::string& branch, const Verdict& verdict) {
  return message("target_is_red", "{} by itself fails in the same way, in {}", branch,
                 verdict.summary());
}

FailedCheck::FailedCheck(const Message& cause, Verdict its_verdict, bool is_the_branchs_fault)
    : Refusal(cause), verdict(std::move(its_verdict)), fails_alone(is_the_branchs_fault) {}

// The folder is the same each time, so that one which a kill has left does not stay.
Gate::Gate(const Job& job, audit::Original original)
    : job_(job),
      original_(std::move(original)),
      repository_(original_.project_root, no_limit),
      turn_(take_turn(job, repository_.common_directory() / "cmdq-landing")),
      folder_(os::one_spelling(job.paths().scratch_copies()) /
              ("landing-" +
               std::to_string(std::hash<std::string>()(repository_.common_directory())))) {}

Gate::~Gate() {
  try {
    worktrees::delete_folder(folder_);
  } catch (const std::exception&) {
    return;  // The next holder tries again.
  }
}

void Gate::require_way(const git::RepositoryLock& lock, const Move& move) const {
  const auto root = lock.check_move(move.branch, move.from, move.to);
  for (const Run& run : job_.store.active_runs()) {
    if (root && git::enclosing_repository(run.path) == root) {
      throw CheckoutInUse(message("task_in_checkout",
                                  "{} is running in {}, which has {} checked out.", label(run.task),
                                  root->string(), move.branch));
    }
  }
}

Verdict Gate::try_out(const Commit& commit, const std::string& title, const Words& checks) const {
  return try_in(job_.workshop, original_, commit, title, checks);
}

Verdict Gate::try_all(const Commit& commit, const std::string& title, const Checks& checks) const {
  Verdict verdict = checks.in_project.empty() ? Verdict{.trial = {true}}
                                              : try_out(commit, title, checks.in_project);
  if (!verdict.trial.has_passed || checks.at_root.check.empty()) {
    return verdict;
  }
  audit::Original whole = original_;
  whole.directory = ".";
  verdict = try_in(job_.workshop.at_root(original_.project_root), whole, commit, title,
                   {checks.at_root.check});
  verdict.is_at_root = true;
  return verdict;
}

Verdict Gate::try_in(const audit::Workshop& workshop, const audit::Original& original,
                     const Commit& commit, const std::string& title, const Words& checks) const {
  worktrees::delete_folder(folder_);
  os::make_private_directory(job_.paths().scratch_copies());
  // Some tools take the name of a project from its folder.
  audit::Scratch scratch(repository_, commit, folder_ / original_.project_root.filename());
  audit::Bench bench(workshop, original, scratch);
  Verdict verdict{workshop.order.set_up, bench.furnish(), true};
  const auto untracked = [&] {
    return scratch.git().list(
        {"ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"},
        '\0');
  };
  const Words of_set_up = verdict.trial.has_passed ? untracked() : Words();
  for (const std::string& check : checks) {
    verdict = verdict.trial.has_passed ? Verdict{check, bench.run(title, check)} : verdict;
  }
  verdict.root = scratch.root();
  if (verdict.trial.has_passed) {
    std::ranges::set_difference(untracked(), of_set_up, std::back_inserter(verdict.written));
  }
  return verdict;
}

Move Gate::admit(Move move, const Checks& checks, const Words& left_out) {
  if (!checks.empty()) {
    job_.progress(message("checking_result", "checking {} with the change for {}…", move.branch,
                          label(job_.workshop.order.task)));
  }
  original_.left_out = left_out;
  original_.has_python_changes = audit::changes_python(repository_, {move.from, move.to});
  if (const Verdict verdict = try_all(move.to, move.branch + " with the change", checks);
      !verdict.trial.has_passed) {
    const Verdict alone = try_all(move.from, move.branch + " alone", checks);
    const bool fails_alone = fails_alike(verdict, alone) && alone.is_at_root == verdict.is_at_root;
    // A check for all projects need not work at the root of a repository that only holds some.
    const bool is_out_of_place = fails_alone && verdict.is_at_root &&
                                 checks.at_root.is_the_global_check && !checks.in_project.empty();
    if (!is_out_of_place) {
      throw FailedCheck(fails_alone ? describe_red_target(move.branch, verdict)
                                    : message("result_is_red", "{} would then fail {}", move.branch,
                                              verdict.summary()),
                        verdict, fails_alone);
    }
  }
  if (git::is_set_to_sign(repository_)) {
    move.to = git::sign_commits(repository_, move.to, move.from);
  }
  return move;
}

void Gate::carry_out(const git::RepositoryLock& lock, const Move& move) const {
  const NoteOfMove note(job_.paths().merges_under_way() / folder_.filename(),
                        original_.project_root);
  lock.move_branch(move.branch, move.from, move.to);
}

audit::Original original_of(const Task& task) {
  const Worktree tree = task.conversation.worktree.value_or(Worktree());
  return {.root = fs::exists(tree.root + "/.git") ? tree.root : tree.repository,
          .project_root = tree.repository,
          .directory = os::Path(task.conversation.path).lexically_relative(tree.root)};
}

void report_restless(const std::string& branch) {
  throw Refusal(message("branch_keeps_moving",
                        "{} has moved each time that it was checked, {} times.", branch,
                        most_tries_to_move));
}

std::vector<os::Path> undo_interrupted_moves(const os::Paths& paths) {
  std::vector<os::Path> restored;
  std::error_code none;
  for (const auto& note : fs::directory_iterator(paths.merges_under_way(), none)) {
    const os::Fd lock = os::try_lock_file(note);
    const std::string repository = lock ? os::read_up_to(lock.get(), 65536) : "";
    if (const auto root = !repository.empty() && fs::exists(repository + "/.git")
                              ? git::settle_moves_in(repository)
                              : std::nullopt) {
      restored.push_back(*root);
    }
    if (lock) {
      fs::remove(note);
    }
  }
  return restored;
}

}  // namespace cmdq::landing

#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include "broker/keeper/keeper.hpp"
#include "core/git/run_trees.hpp"
#include "core/os/lifeline.hpp"
#include "core/os/platform.hpp"
#include "core/os/process.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::keeper {
namespace {

using namespace std::chrono_literals;

constexpr auto agent_grace = 5s;
constexpr auto leftover_grace = 2s;
constexpr auto disk_check_step = 1s;

// On a full disk the log stands still, so the broker could neither see paid overage nor store a
// stop.
bool is_disk_full(const os::Path& exit_file) {
  try {
    if (std::filesystem::space(exit_file.parent_path()).available == 0) {
      // Root can still write, and some file systems report no space at all.
      os::replace_file(exit_file, " ", os::Survive::crash);
    }
    return false;
  } catch (const std::system_error&) {
    return true;
  }
}

// A run does not depend on it: the task then only has no diff.
void try_to_record(const std::function<void()>& record) {
  try {
    record();
  } catch (const std::exception&) {
    return;
  }
}

class Client {
 public:
  Client(os::Path exit_file, os::HeldLifeline& lifeline, const os::Command& command)
      : exit_file_(std::move(exit_file)),
        lifeline_(lifeline),
        adopts_orphans_(os::adopt_orphans()),
        signals_(os::signal_pipe({SIGCHLD, SIGTERM, SIGINT, SIGHUP})),
        pid_(os::spawn(command)) {}

  int run_to_end() {
    wait_for_exit_or_stop();
    reap();
    if (!code_) {
      // TERM, because after INT the model is told that the user rejected its work. The agent gets
      // it first so that it can end its own tools and say so in the session.
      ::kill(pid_, SIGTERM);
      os::poll_until(agent_grace, [&] { return !reap() || code_; });
    }
    if (reap() || !adopts_orphans_) {
      os::end_processes([this] { return leftovers(); }, leftover_grace);
      reap();
    }
    return code_.value_or(128 + SIGKILL);
  }

 private:
  void wait_for_exit_or_stop() {
    while (!code_ && !lifeline_.is_tugged()) {
      std::vector<int> watched = lifeline_.fds();
      watched.push_back(signals_.get());
      const auto ready = os::wait_for_any(watched, disk_check_step);
      if (ready.empty() ? is_disk_full(exit_file_)
                        : ready.back() == signals_.get() &&
                              os::read_up_to(signals_.get(), 1).front() != SIGCHLD) {
        return;
      }
      reap();
    }
  }

  // Where orphans cannot be adopted, as on macOS, only their environment shows whose they are.
  std::vector<pid_t> leftovers() const {
    std::vector<pid_t> found = os::own_descendants();
    if (const auto mark = os::env(os::mark_variable); mark && !adopts_orphans_) {
      std::ranges::copy(os::processes_marked_with(*mark), std::back_inserter(found));
    }
    return found;
  }

  // Collects the children that have ended. True if any are left, adopted orphans included.
  bool reap() {
    int status = 0;
    pid_t child = 0;
    while ((child = ::waitpid(-1, &status, WNOHANG)) > 0) {
      if (child == pid_) {
        code_ = os::exit_code(status);
      }
    }
    return child == 0;
  }

  os::Path exit_file_;
  os::HeldLifeline& lifeline_;
  bool adopts_orphans_;
  os::Fd signals_;
  pid_t pid_;
  std::optional<int> code_;
};

}  // namespace

void keep_run(const os::Path& exit_file, const os::Path& trees_file, const os::Path& directory,
              const std::vector<std::string>& argv) {
  os::HeldLifeline lifeline{os::Fd(lifeline_fd)};  // Until the exit file is there.
  const os::Paths paths{.state_dir = exit_file.parent_path().parent_path()};
  std::optional<git::TreeRecorder> recorder;
  if (!trees_file.empty()) {
    try_to_record([&] { recorder.emplace(paths, directory, trees_file); });
  }
  int code = os::exit_not_executable;
  try {
    Client client(exit_file, lifeline,
                  {.argv = argv,
                   .environment = os::current_environment(),
                   .directory = directory,
                   .fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                   .lifetime = os::Lifetime::with_parent});
    code = client.run_to_end();
    if (recorder && std::filesystem::exists(trees_file)) {
      try_to_record([&] { recorder->record_end(); });
    }
    // An audit's, however that has ended.
    worktrees::delete_folder(paths.scratch_copies() / exit_file.stem());
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  // Not synced: if a power cut takes it, the run counts as interrupted and simply continues.
  os::replace_file(exit_file, std::to_string(code), os::Survive::crash);
}

}  // namespace cmdq::keeper

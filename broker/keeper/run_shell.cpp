#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "broker/keeper/keeper.hpp"
#include "core/os/platform.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::keeper {
namespace {

// Passes on the start of an output as it comes, and keeps only the end of the rest.
class BoundedOutput {
 public:
  void add(std::string_view bytes) {
    const std::string_view head = bytes.substr(0, head_left_);
    os::write_all(STDOUT_FILENO, head, "the log");
    head_left_ -= head.size();
    tail_.append(bytes.substr(head.size()));
    if (tail_.size() > 2 * tail_bytes) {
      left_out_ += tail_.size() - tail_bytes;
      tail_.erase(0, tail_.size() - tail_bytes);
    }
  }

  void finish() const {
    const std::string gap = left_out_ > 0 ? "\n[" + text::size_of(left_out_) + " left out]\n" : "";
    os::write_all(STDOUT_FILENO, gap + tail_, "the log");
  }

 private:
  static constexpr std::size_t tail_bytes = std::size_t{64} << 10U;
  std::size_t head_left_ = std::size_t{1} << 20U;
  std::size_t left_out_ = 0;
  std::string tail_;
};

// False if there was nothing.
bool copy_some(int pipe, BoundedOutput& output) {
  std::array<char, 65536> bytes{};
  const ssize_t count = ::read(pipe, bytes.data(), bytes.size());
  output.add({bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))});
  return count > 0;
}

// Nothing that a command has started outlives it, such as a server that would hold its port.
struct Descendants {
  Descendants() { os::adopt_orphans(); }
  Descendants(const Descendants&) = delete;
  Descendants& operator=(const Descendants&) = delete;
  ~Descendants() { os::end_processes(os::own_descendants, std::chrono::seconds(2)); }
};

}  // namespace

int run_shell(const std::string& command) {
  const os::Fd signals = os::signal_pipe({SIGCHLD, SIGTERM, SIGPIPE});
  const Descendants descendants;
  const os::Pipe pipe = os::make_pipe();
  os::set_nonblocking(pipe.read_end.get());
  const pid_t shell = os::spawn({.argv = {"/bin/sh", "-c", command},
                                 .environment = os::current_environment(),
                                 .directory = ".",
                                 .fds = {STDIN_FILENO, pipe.write_end.get(), pipe.write_end.get()},
                                 .lifetime = os::Lifetime::with_parent});
  BoundedOutput output;
  int status = SIGTERM;
  // Until the shell ends, not the pipe: a server that it has started may hold that open.
  while (::waitpid(shell, &status, WNOHANG) == 0) {
    if (os::wait_for_any({pipe.read_end.get(), signals.get()}, std::nullopt).back() ==
            signals.get() &&
        os::read_up_to(signals.get(), 1).front() == SIGTERM) {
      break;
    }
    copy_some(pipe.read_end.get(), output);
  }
  constexpr int blocks_in_a_pipe = 16;
  for (int block = 0; block < blocks_in_a_pipe && copy_some(pipe.read_end.get(), output); ++block) {
  }
  output.finish();
  // Their pipe is about to close.
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  return os::exit_code(status);
}

}  // namespace cmdq::keeper

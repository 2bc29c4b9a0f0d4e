#include "core/os/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <limits>
#include <thread>

#include "core/os/platform.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS declares none.

namespace cmdq::os {
namespace {

using namespace std::chrono_literals;

int signal_pipe_input = -1;

void write_signal_number(int number) {
  const int saved = errno;
  const auto byte = static_cast<char>(number);
  [[maybe_unused]] const auto written = ::write(signal_pipe_input, &byte, 1);
  errno = saved;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) {
    pointers.push_back(string.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

void reset_signals() {
  for (int number = 1; number < NSIG; ++number) {
    std::signal(number, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

// Renumbers `fds` as 0, 1, 2…, by way of higher numbers so that none overwrites another.
void renumber(std::vector<int>& fds) {
  const int count = static_cast<int>(fds.size());
  for (int& fd : fds) {
    fd = ::fcntl(fd, F_DUPFD_CLOEXEC, count);
  }
  int number = 0;
  for (const int fd : fds) {
    ::dup2(fd, number++);
  }
  close_from(count);
}

}  // namespace

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const auto equals = text.find('='); equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return environment;
}

std::optional<std::string> value_in(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() || found->second.empty() ? std::nullopt
                                                             : std::optional(found->second);
}

pid_t spawn(const Command& command) {
  std::vector<std::string> arguments = command.argv;
  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) {
    variables.push_back(std::string(name).append("=").append(value));
  }
  const auto argv = c_strings(arguments);
  const auto envp = c_strings(variables);

  // The child reports a failure through this pipe; a successful exec closes it instead.
  Pipe report = make_pipe();
  std::vector<int> fds = command.fds;
  const int report_number = static_cast<int>(fds.size());
  fds.push_back(report.write_end.get());

  const pid_t child = ::fork();
  if (child < 0) {
    fail("start", command.argv.front());
  }
  if (child == 0) {
    // First, or the hang-up that the parent is cleaning up after could end the child.
    if (command.lifetime != Lifetime::in_foreground) {
      ::setsid();
    }
    reset_signals();
    if (command.lifetime != Lifetime::own_session) {
      terminate_with_parent();
    }
    renumber(fds);
    ::fcntl(report_number, F_SETFD, FD_CLOEXEC);
    if (::chdir(command.directory.c_str()) == 0) {
      ::execve(argv.front(), argv.data(), envp.data());
    }
    const auto cause = static_cast<char>(errno);
    [[maybe_unused]] const auto written = ::write(report_number, &cause, 1);
    ::_exit(exit_not_found);
  }
  report.write_end = Fd();
  if (const std::string cause = read_up_to(report.read_end.get(), 1); !cause.empty()) {
    ::waitpid(child, nullptr, 0);
    errno = static_cast<unsigned char>(cause.front());
    fail("run", command.argv.front());
  }
  return child;
}

void become(const Path& program, std::vector<std::string> argv) {
  ::execv(program.c_str(), c_strings(argv).data());
}

int exit_code(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int wait_for_exit(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) {
      fail("wait for", "a process");
    }
  }
  return exit_code(status);
}

int run_in_foreground(Command command) {
  if (command.fds.empty()) {
    command.fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  }
  command.lifetime = Lifetime::in_foreground;
  return wait_for_exit(spawn(command));
}

Fd file_holding(std::string_view bytes) {
  Fd file = nameless_file();
  write_all(file.get(), bytes, "a temporary file");
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::string read_back(const Fd& file) {
  ::lseek(file.get(), 0, SEEK_SET);
  return read_up_to(file.get(), std::numeric_limits<std::size_t>::max());
}

Finished run(Command command, std::string_view input) {
  const Fd in = file_holding(input);
  const Fd out = nameless_file();
  const Fd err = nameless_file();
  command.fds = {in.get(), out.get(), err.get()};
  const int code = wait_for_exit(spawn(command));
  return {.code = code, .out = read_back(out), .err = read_back(err)};
}

std::optional<Finished> run_within(Command command, std::string_view input, Bounds bounds) {
  const auto deadline = awake_time() + bounds.time;
  const Fd in = file_holding(input);
  const Fd err = nameless_file();
  Pipe out = make_pipe();
  command.fds = {in.get(), out.write_end.get(), err.get()};
  command.lifetime = Lifetime::with_parent;
  const pid_t child = spawn(command);
  out.write_end = Fd();

  Finished finished;
  bool has_ended = false;
  while (!has_ended && finished.out.size() < bounds.output_bytes && awake_time() < deadline &&
         !wait_for_any({out.read_end.get()}, deadline - awake_time()).empty()) {
    std::array<char, 65536> block{};
    const auto got = ::read(out.read_end.get(), block.data(), block.size());
    has_ended = got <= 0;
    finished.out.append(block.data(), has_ended ? 0 : static_cast<std::size_t>(got));
  }
  if (!has_ended) {
    // It gets a moment to end what it has started, and to remove its lock files.
    ::kill(-child, SIGTERM);
    out.read_end = Fd();
    poll_until(std::chrono::seconds(3), [child] {
      siginfo_t ended{};
      return ::waitid(P_PID, static_cast<id_t>(child), &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
             ended.si_pid != 0;
    });
    ::kill(-child, SIGKILL);
  }
  finished.code = wait_for_exit(child);
  finished.err = read_back(err);
  return has_ended || finished.out.size() >= bounds.output_bytes
             ? std::optional(std::move(finished))
             : std::nullopt;
}

Fd signal_pipe(std::initializer_list<int> signals) {
  Pipe pipe = make_pipe();
  set_nonblocking(pipe.write_end.get());
  signal_pipe_input = pipe.write_end.release();
  for (const int number : signals) {
    std::signal(number, write_signal_number);
  }
  return std::move(pipe.read_end);
}

bool poll_until(std::chrono::milliseconds timeout, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (auto pause = 1ms; !condition(); pause = std::min(pause * 2, 25ms)) {
    if (std::chrono::steady_clock::now() >= deadline) {
      return false;
    }
    std::this_thread::sleep_for(pause);
  }
  return true;
}

bool end_processes(const std::function<std::vector<pid_t>()>& list,
                   std::chrono::milliseconds grace) {
  const auto none_left_after = [&](int signal) {
    const auto processes = list();
    for (const pid_t process : processes) {
      ::kill(process, signal);
    }
    return processes.empty();
  };
  return none_left_after(SIGTERM) || poll_until(grace, [&] { return list().empty(); }) ||
         poll_until(2s, [&] { return none_left_after(SIGKILL); });
}

}  // namespace cmdq::os

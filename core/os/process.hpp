#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/os/files.hpp"

namespace cmdq::os {

using Environment = std::map<std::string, std::string>;
Environment current_environment();
// An empty variable counts as unset.
std::optional<std::string> value_in(const Environment& environment, const std::string& name);

enum class Lifetime : std::uint8_t {
  in_foreground,  // Shares its parent's terminal, and gets SIGTERM if that dies.
  own_session,    // Outlives its parent and the terminal.
  with_parent,    // Gets SIGTERM if its parent dies.
};

struct Command {
  std::vector<std::string> argv;  // The first is the program's path; no shell is involved.
  Environment environment;
  Path directory = "/";
  std::vector<int> fds;  // These become 0, 1, 2 and so on. Nothing else is inherited.
  Lifetime lifetime = Lifetime::own_session;
};

// Throws std::system_error if the directory cannot be entered or the program cannot be run.
pid_t spawn(const Command& command);

// Replaces this process with the program. Returns only if that cannot be run.
void become(const Path& program, std::vector<std::string> argv);

// The exit codes that shells and `env` use for a program that could not be run.
constexpr int exit_not_executable = 126;
constexpr int exit_not_found = 127;

// As a shell reports it: the exit code, or 128 plus the signal's number.
int exit_code(int wait_status);
int wait_for_exit(pid_t child);

// Runs it to its end on this process's terminal, and returns its exit code. With no `fds` it gets
// this process's standard three.
int run_in_foreground(Command command);

// Nameless files for a child's input and output.
Fd file_holding(std::string_view bytes);
std::string read_back(const Fd& file);

struct Finished {
  int code = 0;
  std::string out;
  std::string err;
};
// Runs the command to its end. `command.fds` is replaced.
Finished run(Command command, std::string_view input = {});

struct Bounds {
  std::chrono::milliseconds time{};
  std::size_t output_bytes = 0;
};

// The same, but it is killed once it has printed that much, or if the time runs out. The latter
// gives no result.
std::optional<Finished> run_within(Command command, std::string_view input, Bounds bounds);

// Turns signals into readable bytes, each the signal's number. One a process.
Fd signal_pipe(std::initializer_list<int> signals);

// For the few waits that no descriptor can announce. False if the time ran out.
bool poll_until(std::chrono::milliseconds timeout, const std::function<bool()>& condition);

// Sends TERM to whatever `list` returns and, after `grace`, KILL until it returns nothing.
// False if something is still there, such as a process stuck in the kernel.
bool end_processes(const std::function<std::vector<pid_t>()>& list,
                   std::chrono::milliseconds grace);

}  // namespace cmdq::os

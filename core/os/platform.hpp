#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/os/files.hpp"

// What Linux and macOS do differently. Each has its own source file.
namespace cmdq::os {

Path own_executable();

// Differs between any two machines, and between any two boots of one.
std::string boot_id();
// Whether the directory is on a file system that other machines may have mounted too.
bool is_on_network(const Path& directory);

// Time since boot, not counting sleep. The same in every process.
std::chrono::milliseconds awake_time();
// Becomes readable when the wall clock reaches that time, or on waking from a sleep that has passed
// it.
Fd alarm_at(std::chrono::system_clock::time_point time);

// Makes orphans among this process's descendants its children, so that none can slip away. False
// where the system cannot.
bool adopt_orphans();
// These two are safe between fork and exec.
void terminate_with_parent();
void close_from(int first_fd);

// Living processes below this one.
std::vector<pid_t> own_descendants();
// Living processes that were started with `entry` ("NAME=value") in their environment.
std::vector<pid_t> processes_started_with(const std::string& entry);

// Unset if there is no such living process.
std::optional<std::chrono::system_clock::time_point> process_start_time(pid_t process);

// Differs between any two processes that get the same id, and does not change when the clock is
// set. Unset if there is no such living process.
std::optional<std::int64_t> process_birth(pid_t process);
// Becomes readable when the process ends. Not open if it has, or the system cannot tell.
Fd watch_for_exit(pid_t process);

// Whether it is alive and, where the system can tell, began at this clock tick since boot. Unlike
// its start time, that stays the same when the clock is set.
bool is_process_from_tick(pid_t process, std::string_view tick);
// Who holds an flock() on the file; 0 if the system does not say. It does not touch the lock.
std::optional<pid_t> flock_holder(const Path& file);

// Whether Claude Code keeps its logins in the Keychain, each under the very text of
// CLAUDE_CONFIG_DIR.
bool has_keychain();

// Returns once the file's content would survive a power cut. False on a failure, with errno set.
bool flush_to_disk(int fd);

void return_free_memory();

// Where the system has a way, this is many times as fast as rfind().
std::optional<std::size_t> find_last(std::string_view bytes, char wanted);

// The program that shows a file or an address in the user's application for it.
std::string_view opener_name();

// A file with no name. Unlike a pipe it never fills, so nobody has to read it meanwhile.
Fd nameless_file();
// Lengthens a file with zeros that have disk behind them, so that a mapped write cannot fail.
void reserve_space(int fd, std::size_t size, const Path& name);

// A descriptor that becomes readable when a watched file grows.
class GrowthWatch {
 public:
  GrowthWatch();
  int fd() const { return queue_.get(); }
  // The file is watched for at least as long as the result is kept.
  Fd add(const Path& file) const;
  void clear_events() const;

 private:
  Fd queue_;
};

}  // namespace cmdq::os

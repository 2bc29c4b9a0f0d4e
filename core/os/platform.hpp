#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <vector>

#include "core/os/files.hpp"

// What Linux and macOS do differently. Each has its own source file.
namespace cmdq::os {

Path own_executable();

// Time since boot, not counting sleep. The same in every process.
std::chrono::milliseconds awake_time();

// Makes orphans among this process's descendants its children, so that none can slip away.
void adopt_orphans();
// These two are safe between fork and exec.
void terminate_with_parent();
void close_from(int first_fd);

// Living processes below this one.
std::vector<pid_t> own_descendants();
// Living processes that were started with `entry` ("NAME=value") in their environment.
std::vector<pid_t> processes_started_with(const std::string& entry);

void return_free_memory();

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

#pragma once

#include <string>
#include <vector>

#include "core/os/files.hpp"
#include "core/os/paths.hpp"

// cmdq-keeper is the small parent of anything that must be watched over. It opens no store and,
// while it watches, parses nothing, so there is little in it that could crash.
namespace cmdq::keeper {

// A run's keeper is given the prompt, log and error log as descriptors 0 to 2, and this one.
constexpr int lifeline_fd = 3;

// Runs the agent until it exits or the lifeline is tugged, ends all that it left behind, and
// writes its exit code to `exit_file`. Unless `trees_file` is empty, it takes a snapshot of the
// directory before and after.
void keep_run(const os::Path& exit_file, const os::Path& trees_file, const os::Path& directory,
              const std::vector<std::string>& argv);

// Runs a check or a set-up in the current directory, and returns its exit code. Of its output it
// passes on the first MiB and the end.
int run_shell(const std::string& command);

// Replaces this process with a terminal's client. The file holds its directory and then its command
// line, each word ending in a zero byte, and is deleted.
[[noreturn]] void become_terminal(const os::Path& launch_file);

// Runs a notifier, and ends it if it hangs. True if it succeeded.
bool keep_notifier(const std::vector<std::string>& argv);

// Runs the broker, and again whenever it crashes. False if it could not be kept running.
bool keep_broker();

// Compresses and deletes the logs of ended runs, and deletes snapshots, by age. Zero days means
// never. It also empties the trash of what has been there long enough.
void keep_logs(const os::Paths& paths, std::chrono::days compress_after,
               std::chrono::days delete_after);

}  // namespace cmdq::keeper

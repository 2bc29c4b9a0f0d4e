#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/os/process.hpp"
#include "core/queue/task.hpp"

namespace cmdq::agents::claude {

// The client only warns about another value, so cmdq checks on adding.
constexpr std::array<std::string_view, 5> efforts{"low", "medium", "high", "xhigh", "max"};

// The client directory that an environment selects, in its one spelling; empty for the default.
std::string home_in(const os::Environment& environment);

// What the settings say about one run.
struct Policy {
  std::string executable;
  std::vector<std::string> extra_paths;
  std::string permission_mode;
  std::vector<std::string> allow;
  std::vector<std::string> pass_env;
  bool sandbox = false;
  bool api_billing = false;
};

// The policy's executable if that is a path. Otherwise the program of that name, or `claude`, in
// the extra paths, on `search_path` or in ~/.local/bin.
std::optional<os::Path> find_client(const Policy& policy, const std::string& search_path);

// The command for a task's next run, which reads its message on standard input. It resumes the
// task's session, or begins one under a new id.
// Empty if the client cannot be found.
std::optional<os::Command> build_command(const Task& task, const std::string& account_home,
                                         const Policy& policy, const os::Environment& broker);

// The command that answers `usage_request`, with the login that a run would have. It loads no hook
// or server and leaves no transcript.
std::optional<os::Command> build_usage_command(const std::string& account_home,
                                               const Policy& policy, const os::Environment& broker);

}  // namespace cmdq::agents::claude

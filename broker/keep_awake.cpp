#include "broker/keep_awake.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "broker/log.hpp"
#include "core/os/paths.hpp"
#include "core/os/process.hpp"

namespace cmdq::broker {
namespace {

// Each holds its lock while the command after it runs, and `cat` runs until its input is closed.
std::vector<std::string> helper_words() {
  const std::string path = os::env("PATH").value_or("/usr/bin");
  if (const auto program = os::find_program("systemd-inhibit", path)) {
    return {*program, "--what=idle:sleep", "--who=cmdq",
            "--why=Tasks are running or about to continue", "/bin/cat"};
  }
  if (const auto program = os::find_program("caffeinate", path)) {
    return {*program, "-i", "/bin/cat"};
  }
  return {};
}

}  // namespace

bool should_stay_awake(const DecisionInput& input, const Decision& decision,
                       const std::vector<Terminal>& terminals, const config::Config& config,
                       WallTime now) {
  const auto is_wanted_in = [&](const std::string& path) {
    return config.for_path(path).keep_awake;
  };
  const auto is_near = [&](std::optional<WallTime> reset) {
    return reset && *reset <= now + std::chrono::hours(6);
  };
  const auto runs_or_awaits_reset = [&](const Candidate& task) {
    const auto wait = decision.waits.find(task.id);
    return is_wanted_in(task.project) &&
           (wait == decision.waits.end() || wait->second.is_brief ||
            (wait->second.for_quota && !wait->second.needs_person && is_near(wait->second.until)));
  };
  return std::ranges::any_of(input.runs, is_wanted_in, &Run::project) ||
         std::ranges::any_of(input.waiting, runs_or_awaits_reset) ||
         (!input.switches.paused && std::ranges::any_of(terminals, [&](const Terminal& terminal) {
           return is_near(terminal.resets_at) && is_wanted_in(terminal.conversation.project());
         }));
}

void KeepAwake::set(bool is_wanted) {
  if (std::exchange(is_wanted_, is_wanted) == is_wanted) {
    return;
  }
  if (output_ && !os::is_ready(output_.get())) {
    ::kill(helper_, SIGTERM);
  }
  input_ = os::Fd();
  output_ = os::Fd();
  try {
    if (const auto words = is_wanted ? helper_words() : std::vector<std::string>();
        !words.empty()) {
      os::Pipe input = os::make_pipe();
      os::Pipe output = os::make_pipe();
      helper_ = os::spawn({.argv = words,
                           .environment = os::current_environment(),
                           .fds = {input.read_end.get(), output.write_end.get(), STDERR_FILENO},
                           .lifetime = os::Lifetime::with_parent});
      input_ = std::move(input.write_end);
      output_ = std::move(output.read_end);
    }
  } catch (const std::exception& error) {
    log(std::string("the machine cannot be kept awake: ") + error.what());
  }
}

}  // namespace cmdq::broker

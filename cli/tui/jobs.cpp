#include "cli/tui/jobs.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include "core/os/paths.hpp"
#include "core/os/platform.hpp"

namespace cmdq::cli::tui {

os::Command cmdq_command(Words words) {
  words.insert(words.begin(), os::sibling_program("cmdq"));
  std::error_code gone;
  return {.argv = std::move(words),
          .environment = os::current_environment(),
          .directory = std::filesystem::exists(std::filesystem::current_path(gone)) ? "." : "/"};
}

Jobs::~Jobs() {
  for (const Job& job : jobs_) {
    stop(job.process);
  }
}

Jobs::Job& Jobs::start(const Words& words, std::string_view input) {
  os::Pipe output = os::make_pipe();
  os::Fd errors = os::file_holding("");
  const os::Fd given = os::file_holding(input);
  os::Command command = cmdq_command(words);
  command.fds = {given.get(), output.write_end.get(), errors.get()};
  return jobs_.emplace_back(Job{.process = os::spawn(command),
                                .output = std::move(output.read_end),
                                .errors = std::move(errors)});
}

void Jobs::run(const Words& words, std::string_view input, Millis patience, OnEnd on_end) {
  Job& job = start(words, input);
  job.on_end = std::move(on_end);
  const pid_t process = job.process;
  const int output = job.output.get();
  const auto deadline = os::awake_time() + patience;
  while (std::ranges::count(jobs_, process, &Job::process) > 0 && os::awake_time() < deadline &&
         !os::wait_for_any({output}, deadline - os::awake_time()).empty()) {
    tend();
  }
}

pid_t Jobs::follow(const Words& words, OnOutput on_output) {
  Job& job = start(words, "");
  job.on_output = std::move(on_output);
  return job.process;
}

void Jobs::stop(pid_t job) {
  const auto found = std::ranges::find(jobs_, job, &Job::process);
  if (found != jobs_.end() && found->on_output) {
    found->on_output = [](std::string_view /*unread*/) {};
    ::kill(job, SIGTERM);
  }
}

std::vector<int> Jobs::fds() const {
  std::vector<int> fds;
  fds.reserve(jobs_.size());
  for (const Job& job : jobs_) {
    fds.push_back(job.output.get());
  }
  return fds;
}

void Jobs::tend() {
  const auto job =
      std::ranges::find_if(jobs_, [](const Job& each) { return os::is_ready(each.output.get()); });
  if (job == jobs_.end()) {
    return;
  }
  std::array<char, 65536> buffer{};
  if (const auto got = ::read(job->output.get(), buffer.data(), buffer.size()); got > 0) {
    const std::string_view bytes(buffer.data(), static_cast<std::size_t>(got));
    job->on_output ? job->on_output(bytes) : void(job->collected.append(bytes));
    jobs_.splice(jobs_.end(), jobs_, job);  // So that a long log starves no other.
    return;
  }
  // Off the list first, since what follows may well start another.
  const Job ended = std::move(*job);
  jobs_.erase(job);
  const os::Finished finished{.code = os::wait_for_exit(ended.process),
                              .out = ended.collected,
                              .err = os::read_back(ended.errors)};
  ended.on_output ? ended.on_output(finished.err) : ended.on_end(finished);
}

}  // namespace cmdq::cli::tui

#include "tui/background.hpp"

#include "core/os/platform.hpp"

namespace cmdq::tui {

Background::~Background() {
  for (Job& job : jobs_) {
    job.may_be_cut_off ? job.thread.detach() : job.thread.join();
  }
}

void Background::run(Handler work, Millis patience, bool may_be_cut_off, Handler on_end) {
  os::Pipe pipe = os::make_pipe();
  std::thread thread(
      [work = std::move(work), open_until_done = std::move(pipe.write_end)] { work(); });
  const auto job = jobs_.insert(jobs_.end(), {std::move(pipe.read_end), may_be_cut_off,
                                              std::move(on_end), std::move(thread)});
  const Millis deadline = os::awake_time() + patience;
  // A signal ends a wait early.
  while (os::awake_time() < deadline) {
    if (!os::wait_for_any({job->ended.get()}, deadline - os::awake_time()).empty()) {
      conclude(job);
      return;
    }
  }
}

std::vector<int> Background::fds() const {
  std::vector<int> fds;
  std::ranges::transform(jobs_, std::back_inserter(fds),
                         [](const Job& job) { return job.ended.get(); });
  return fds;
}

void Background::tend() {
  if (const auto job = std::ranges::find_if(
          jobs_, [](const Job& each) { return os::is_ready(each.ended.get()); });
      job != jobs_.end()) {
    conclude(job);
  }
}

bool Background::must_be_awaited() const {
  return std::ranges::any_of(
      jobs_, [](const Job& job) { return !job.may_be_cut_off && !os::is_ready(job.ended.get()); });
}

void Background::conclude(std::list<Job>::iterator job) {
  job->thread.join();
  // Off the list first, since what follows may well start another.
  const Handler on_end = std::move(job->on_end);
  jobs_.erase(job);
  on_end();
}

}  // namespace cmdq::tui

#include "broker/inquiries.hpp"

#include <csignal>
#include <utility>

#include "broker/launch.hpp"
#include "core/os/lifeline.hpp"
#include "core/text/text.hpp"

namespace cmdq::broker {
namespace {

constexpr std::size_t most_at_once = 20;

}  // namespace

os::RunFiles Inquiries::files_for(const std::string& fingerprint) const {
  // No account's name has a space in it.
  return paths_.usage_check("client " + fingerprint);
}

void Inquiries::begin(Agent agent, agents::Inquiry inquiry, Now now) {
  if (running_.contains(inquiry.fingerprint) || running_.size() >= most_at_once) {
    return;
  }
  const os::RunFiles files = files_for(inquiry.fingerprint);
  Running running{.agent = agent,
                  .lifeline = os::attach_to_lifeline(files.lifeline),
                  .timeout = inquiry.timeout,
                  .deadline = now.awake + inquiry.timeout};
  if (running.lifeline) {
    // An earlier broker started it, and has closed its input, so it may give half an answer.
    os::tug(running.lifeline.get());
    running.is_abandoned = true;
  } else {
    running.input = launch_question(std::move(inquiry.invocation), files);
    running.lifeline = os::attach_to_lifeline(files.lifeline);
    if (agents::has_heard_enough(agent, "")) {
      running.input = os::Fd();
    }
  }
  running_.emplace(inquiry.fingerprint, std::move(running));
}

bool Inquiries::advance(Running& inquiry, const os::RunFiles& files, Now now) {
  if (!inquiry.lifeline || os::is_ready(inquiry.lifeline.get())) {
    return true;
  }
  if (inquiry.input &&
      agents::has_heard_enough(inquiry.agent, os::read_tail(files.log, max_answer_bytes))) {
    inquiry.input = os::Fd();
  }
  if (now.awake >= inquiry.deadline) {
    os::tug(inquiry.lifeline.get());
    inquiry.has_timed_out = true;
    inquiry.deadline = now.awake + agents::inquiry_timeout;  // Its end is what wakes the broker.
  }
  return false;
}

bool Inquiries::collect(store::Store& store, Now now) {
  bool has_news = false;
  for (auto each = running_.begin(); each != running_.end();) {
    auto& [fingerprint, inquiry] = *each;
    const os::RunFiles files = files_for(fingerprint);
    if (!advance(inquiry, files, now)) {
      ++each;
      continue;
    }
    const auto code = text::parse_number<int>(os::read_file(files.exit_status, 16).value_or(""));
    if (!code) {
      end_strays(files);
    }
    if (!inquiry.is_abandoned) {
      ClientReport report = agents::read_report(
          inquiry.agent,
          {.output = os::read_tail(files.log, max_answer_bytes),
           .error_output = os::read_tail(files.error_log, 4096),
           .code =
               inquiry.has_timed_out ? std::nullopt : std::optional(code.value_or(128 + SIGKILL)),
           .timeout = inquiry.timeout},
          now.wall);
      if (report.trouble) {
        report.troubles_in_a_row =
            store.client_report(fingerprint).value_or(ClientReport()).troubles_in_a_row + 1;
      }
      store.save(fingerprint, report);
    }
    files.remove_logs();
    files.remove_scratch();
    each = running_.erase(each);
    has_news = true;
  }
  return has_news;
}

void Inquiries::abandon_all() {
  for (auto& [fingerprint, inquiry] : running_) {
    if (!std::exchange(inquiry.is_abandoned, true) && inquiry.lifeline) {
      os::tug(inquiry.lifeline.get());
    }
  }
}

std::vector<int> Inquiries::fds() const {
  std::vector<int> fds;
  fds.reserve(running_.size());
  for (const auto& [fingerprint, inquiry] : running_) {
    fds.push_back(inquiry.lifeline.get());
  }
  return fds;
}

std::optional<Millis> Inquiries::time_to_next_deadline(Now now) const {
  std::optional<Millis> soonest;
  for (const auto& [fingerprint, inquiry] : running_) {
    const Millis left = inquiry.input ? answer_check_step : inquiry.deadline - now.awake;
    soonest = sooner(soonest, inquiry.lifeline ? left : Millis::zero());
  }
  return soonest;
}

}  // namespace cmdq::broker

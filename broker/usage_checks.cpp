#include "broker/usage_checks.hpp"

#include "broker/launch.hpp"
#include "core/engine/policy.hpp"
#include "core/os/lifeline.hpp"

namespace cmdq::broker {
namespace {

constexpr Seconds time_allowed{20};

void record(store::Store& store, Account account, const agents::UsageAnswer& answer,
            const config::Settings& settings, WallTime now) {
  const UsageCheck last = std::exchange(account.check, answer.check);
  if (answer.check.result == CheckResult::failed) {
    account.check.plan = answer.check.plan.empty() ? last.plan : answer.check.plan;
    account.check.figures = last.figures;
  }
  store.save(account);
  // The client caches its answer, and does not say for how long.
  const Freshness freshness =
      answer.check.figures == last.figures ? Freshness::repeated : Freshness::fresh;
  store::record_usage(store, account.name, {{.usage = answer.usage, .freshness = freshness}},
                      engine::limit_policy(settings, account.agent), now);
}

}  // namespace

void UsageChecks::tend(store::Store& store, const config::Settings& settings, Now now) {
  std::erase_if(running_, [&](const auto& entry) {
    const bool is_renamed = !store.has_account(entry.first);
    if (is_renamed && entry.second.lifeline) {
      os::tug(entry.second.lifeline.get());
    }
    return is_renamed;
  });
  for (Account& account : store.accounts()) {
    if (!account.check.wanted && !running_.contains(account.name)) {
      continue;
    }
    if (const auto answer = advance(account, settings, now); answer && account.check.wanted) {
      record(store, account, *answer, settings, now.wall);
    }
  }
}

std::optional<agents::UsageAnswer> UsageChecks::advance(const Account& account,
                                                        const config::Settings& settings, Now now) {
  const os::RunFiles files = paths_.usage_check(account.name);
  const agents::Adapter& adapter = agents::adapter_for(account.agent);
  if (!running_.contains(account.name)) {
    os::Fd input;
    try {
      // One that an earlier broker started will do as well.
      if (!os::attach_to_lifeline(files.lifeline)) {
        input = launch_usage_check(account, settings, paths_);
      }
    } catch (const std::runtime_error& error) {
      return adapter.parse_usage_answer("", error.what(), now.wall);
    }
    running_[account.name] = {.input = std::move(input),
                              .lifeline = os::attach_to_lifeline(files.lifeline),
                              .deadline = now.awake + time_allowed};
  }

  Running& check = running_.at(account.name);
  if (check.input && adapter.has_answered(os::read_tail(files.log, max_answer_bytes))) {
    check.input = os::Fd();
  }
  if (check.lifeline && !os::is_ready(check.lifeline.get())) {
    if (!account.check.wanted || now.awake >= check.deadline) {
      os::tug(check.lifeline.get());
      check.deadline = now.awake + time_allowed;  // Its end is what wakes the broker.
    }
    return std::nullopt;
  }
  running_.erase(account.name);
  auto answer = adapter.parse_usage_answer(os::read_tail(files.log, max_answer_bytes),
                                           os::read_tail(files.error_log, 4096), now.wall);
  files.remove_logs();
  files.remove_scratch();
  return answer;
}

std::vector<int> UsageChecks::fds() const {
  std::vector<int> fds;
  fds.reserve(running_.size());
  for (const auto& [account, check] : running_) {
    fds.push_back(check.lifeline.get());
  }
  return fds;
}

std::optional<Millis> UsageChecks::time_to_next_deadline(Now now) const {
  std::optional<Millis> soonest;
  for (const auto& [account, check] : running_) {
    soonest = sooner(soonest, check.input ? answer_check_step : check.deadline - now.awake);
  }
  return soonest;
}

}  // namespace cmdq::broker

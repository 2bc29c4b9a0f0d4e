#include "core/engine/board_sync.hpp"

#include <algorithm>

#include "core/agents/client.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/policy.hpp"

namespace cmdq::engine {
namespace {

std::optional<UsageWindow> to_window(const board::Window& window, WallTime seen_at) {
  if (!window.is_known()) {
    return std::nullopt;
  }
  return UsageWindow{.used_percent = window.used_percent,
                     .resets_at = window.resets_at == board::Time()
                                      ? std::nullopt
                                      : std::optional(window.resets_at),
                     .seen_at = seen_at};
}

}  // namespace

void take_in_usage(store::Store& store, const std::vector<board::Session>& recorded,
                   const config::Settings& settings, WallTime now) {
  std::map<std::string_view, std::multimap<WallTime, const board::Quota*>> by_home;
  for (const board::Session& session : recorded) {
    const auto& figures = session.figures;
    // Figures dated ahead of now were written before the clock was put back.
    if (figures && figures->quota.seen_at <= now + Seconds(60) &&
        (figures->quota.five_hour.is_known() || figures->quota.seven_day.is_known())) {
      by_home[figures->origin.client_home.view()].emplace(figures->quota.seen_at, &figures->quota);
    }
  }
  for (const auto& [home, quotas] : by_home) {
    std::vector<store::UsageReading> readings;
    for (const auto& [seen_at, quota] : quotas) {
      readings.push_back(
          {.usage = {.five_hour = to_window(quota->five_hour, seen_at),
                     .seven_day = to_window(quota->seven_day, seen_at)},
           .freshness = quota->age == board::Age::fresh ? Freshness::fresh : Freshness::undated});
    }
    store::record_usage(store, store.account_for_home(Agent::claude, agents::claude_home(home)),
                        readings, limit_policy(settings, Agent::claude), now);
  }
  std::map<std::string_view, WallTime> prompts;
  for (const board::Session& session : recorded) {
    if (const auto& hooked = session.activity) {
      WallTime& latest = prompts[hooked->origin.client_home.view()];
      latest = std::max(latest, hooked->prompted_at);
    }
  }
  for (const auto& [home, at] : prompts) {
    if (const auto account = store.find_account(Agent::claude, agents::claude_home(home))) {
      store.note_prompt(*account, at);
    }
  }
}

board::Summary summarize(store::Store& store, WallTime now) {
  auto counts = store.counts();
  const auto holds = store.holds();
  return {
      .running = counts[Status::running],
      .queued = counts[Status::queued] + counts[Status::interrupted],
      .waiting_limit = counts[Status::waiting_limit],
      .needs_input = counts[Status::needs_input],
      .limit_holds = static_cast<std::uint64_t>(std::ranges::count_if(
          holds, [&](const Hold& hold) { return hold.obstacle.resets() && !hold.is_due(now); }))};
}

void publish(const os::Paths& paths, const board::Summary& summary) {
  try {
    board::Board board(paths);
    if (board.summary().load() != summary) {
      board.summary().store(summary);
    }
  } catch (const std::exception&) {
    return;  // The status line then shows no counts, and `cmdq doctor` says why.
  }
}

}  // namespace cmdq::engine

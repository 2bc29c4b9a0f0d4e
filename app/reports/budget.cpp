#include "app/reports/budget.hpp"

#include "core/language/refusal.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"

namespace cmdq::app {
namespace {

void set_away(Context& context, std::optional<WallTime> until) {
  context.caller.require_outside_run();
  context.edit_quietly([&](store::Store& store) {
    Switches switches = store.switches();
    switches.away_until = until;
    store.save(switches);
  });
}

Message describe_learning(Context& context) {
  store::Store& store = context.store();
  const config::Settings& settings = context.settings();
  if (!settings.learns_budget ||
      (settings.reserve_percent > 0 && settings.weekly_reserve_percent > 0)) {
    return {};
  }
  if (std::ranges::none_of(store.accounts(), [&](const Account& account) {
        return store.learnt(account.name).habits.is_known();
      })) {
    return message("still_learning",
                   "learns what you need, and keeps nothing for that until it has seen a week");
  }
  const auto away = store.switches().away_until;
  return away && away > now()
             ? message("keeps_need_after", "keeps what you usually need once you are back, at {}",
                       text::local_minute(*away, now()))
             : message("keeps_need", "keeps what you usually need");
}

}  // namespace

Message describe_budget(Context& context) {
  const config::Settings& settings = context.settings();
  std::vector<Message> parts;
  const auto keep = [&](std::int64_t percent, const Message& what) {
    if (percent > 0) {
      parts.push_back(message("keeps", "keeps {}% of {}", percent, what));
    }
  };
  keep(settings.reserve_percent, message("each_window", "each 5-hour window"));
  keep(settings.yield_percent, message("window_at_work", "the window while you work"));
  keep(settings.back_at.empty() ? 0 : 100 - settings.back_at_percent,
       message("window_at", "the window at {}", settings.back_at));
  keep(settings.weekly_reserve_percent, message("weekly_quota", "the week"));
  if (Message learning = describe_learning(context); !learning.empty()) {
    parts.push_back(std::move(learning));
  }
  return parts.empty()
             ? message(
                   "no_budget",
                   "none, so the queue may use everything; see `cmdq config set budget.auto true`")
             : joined(parts, "; ");
}

Message go_away(Context& context, const std::string& until) {
  constexpr std::chrono::days longest{90};
  std::string words = text::lower(text::trim(until));
  for (const std::string_view filler : {"until ", "till ", "for "}) {
    words.erase(0, words.starts_with(filler) ? filler.size() : 0);
  }
  if (words.empty()) {
    throw BadInput(message("away_how_long",
                           "say how long, as in `cmdq away 3d` or `cmdq away until mon 09:00`."));
  }
  const auto back = std::chrono::floor<Millis>(
      text::parse_start_time(text::replace_all(words, "까지", ""), now()));
  if (back > now() + longest) {
    throw BadInput(message(
        "away_too_long",
        "that is more than {} days ahead. To keep nothing for good, set budget.auto to false.",
        longest.count()));
  }
  set_away(context, back);
  const config::Settings& settings = context.settings();
  const bool has_own = settings.reserve_percent > 0 || settings.weekly_reserve_percent > 0 ||
                       !settings.back_at.empty();
  return joined(
      {message("now_away", "Until {}, the queue does not expect you. `cmdq back` ends that sooner.",
               text::local_minute(back, now())),
       has_own ? message("own_budgets_stay", "The budgets that you have set still apply.")
               : Message()},
      " ");
}

Message come_back(Context& context) {
  const bool was_away = context.store().switches().away_until > now();
  set_away(context, std::nullopt);
  return was_away
             ? message("now_back", "Welcome back. The queue expects you at your usual hours again.")
             : message("was_not_away", "You were not away; nothing was changed.");
}

}  // namespace cmdq::app

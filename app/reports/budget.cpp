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

WallTime time_of_return(const std::string& typed) {
  std::string words = ' ' + text::lower(text::trim(typed)) + ' ';
  // Alone, a day means all of it.
  if (words == " today " || words == " tomorrow ") {
    words += "23:59";
  }
  constexpr std::array<std::pair<const char*, const char*>, 14> respellings{{{" until ", " "},
                                                                             {" till ", " "},
                                                                             {" for ", " "},
                                                                             {" next ", " "},
                                                                             {" a ", " 1 "},
                                                                             {"까지", ""},
                                                                             {"동안", ""},
                                                                             {"월요일", "mon "},
                                                                             {"화요일", "tue "},
                                                                             {"수요일", "wed "},
                                                                             {"목요일", "thu "},
                                                                             {"금요일", "fri "},
                                                                             {"토요일", "sat "},
                                                                             {"일요일", "sun "}}};
  for (const auto& [from, to] : respellings) {
    words = text::replace_all(words, from, to);
  }
  const auto length =
      text::parse_span(text::replace_all(text::replace_all(words, "일", "d"), "주", "w"));
  const Message examples = message(
      "away_how_long", "Say how long, as in `cmdq away 3d` or `cmdq away until mon 09:00`.");
  try {
    const WallTime back =
        length ? now() + *length : std::chrono::floor<Millis>(text::parse_start_time(words, now()));
    if (back > now() + Seconds(30)) {
      return back;
    }
  } catch (const BadInput& error) {
    // The other causes, such as an ambiguous date, say more than the examples do.
    if (!text::contains(error.why().encoded(), "unreadable_time")) {
      throw;
    }
  }
  throw BadInput(message("not_a_time_ahead", "\"{}\" is not a time ahead. {}",
                         text::fit(text::one_line(typed), 60), examples));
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
    return message("still_learning", "has yet to learn what you need; see `cmdq usage --habits`");
  }
  if (settings.reserve_percent > 0 || settings.weekly_reserve_percent > 0) {
    return message("keeps_need_of", "keeps what you usually need of {}",
                   settings.reserve_percent > 0 ? message("weekly_quota", "the week")
                                                : message("each_window", "each 5-hour window"));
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
  const WallTime back = time_of_return(until);
  if (back > now() + longest) {
    throw BadInput(message(
        "away_too_long",
        "that is more than {} days ahead. To keep nothing for good, set budget.auto to false.",
        longest.count()));
  }
  set_away(context, back);
  const config::Settings& settings = context.settings();
  if (!settings.learns_budget) {
    context.notice(
        message("away_without_auto", "budget.auto is off, so being away changes nothing."));
  }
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

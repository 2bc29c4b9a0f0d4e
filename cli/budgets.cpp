#include "cli/budgets.hpp"

#include "cli/terminal.hpp"
#include "core/config/edit.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

config::Change ask_until_valid(const std::string& question,
                               config::Change (*change_for)(const std::string&)) {
  while (true) {
    try {
      return change_for(ask(question));
    } catch (const std::invalid_argument& error) {
      note(error.what());
    }
  }
}

}  // namespace

Message describe_budget(const config::Settings& settings) {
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
  return parts.empty() ? message("no_budget",
                                 "none, so the queue may use everything; see `cmdq config set "
                                 "budget.back_at 09:00`")
                       : joined(parts, "; ");
}

bool is_budget_chosen(Context& context) {
  return context.config().global.welcomed ||
         std::ranges::any_of(context.config().keys_in_file,
                             [](std::string_view key) { return key.starts_with("budget."); });
}

config::Change back_at_change(const std::string& typed) {
  return config::parse_change(config::back_at_key, {typed}, std::nullopt);
}

config::Change weekly_reserve_change(const std::string& typed) {
  return config::parse_change("budget.weekly_reserve_percent",
                              {text::is_blank(typed) ? "0" : typed}, std::nullopt);
}

void ask_about_budget_if_open(Context& context) {
  if (is_budget_chosen(context) || context.yes || !can_ask()) {
    return;
  }
  context.change_config(
      {ask_until_valid("When are you back at work each day, such as 09:00? The queue then leaves "
                       "you most of that\n5-hour window, and sends a digest. [no time]: ",
                       back_at_change),
       ask_until_valid("What percentage of the weekly quota should it keep for you? [0]: ",
                       weekly_reserve_change)});
  note("budget: " + describe_budget(context.config().global).english());
}

}  // namespace cmdq::cli

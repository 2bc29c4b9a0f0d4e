#include "cli/print/print.hpp"
#include "cli/print/timeline.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

Message describe_basis(const app::Plan& plan) {
  if (plan.history == 0) {
    return message(
        "no_history",
        "There is no history yet, so this guesses 10 minutes and 10% of a window for each task.");
  }
  return joined(
      {plan.history < enough_history
           ? message("little_history", "There is little history, so this is rough.")
           : Message(),
       plan.counts_person
           ? message("plan_with_habits", "It goes by {} of the past, and by your habits.",
                     counted(plan.history, "task"))
           : message("plan_without_habits",
                     "It goes by {} of the past, and assumes that you use nothing meanwhile.",
                     counted(plan.history, "task"))},
      " ");
}

// "21:10–21:40". A second time on the same day needs no date.
Message describe_range(const Outlook& outlook, WallTime now) {
  if (!outlook.done_at || !outlook.earliest) {
    return message("never", "never");
  }
  const Message first = text::local_minute(*outlook.earliest, now);
  if (!outlook.latest) {
    return message("or_later", "{} or later", first);
  }
  const auto last = std::chrono::ceil<std::chrono::minutes>(*outlook.latest);
  return joined({first, text::local_minute(last, *outlook.earliest)}, "–");
}

std::vector<Styled> row_for(const Printer& out, const app::Plan& plan, const Outlook& outlook,
                            const Timeline& timeline) {
  const Task& task = plan.tasks.at(outlook.task);
  return {
      {outlook.routine ? label(*outlook.routine) : label(task.id)},
      {timeline.draw(outlook.periods, "█"), Style::cyan},
      {out.words(describe_range(outlook, plan.at)), outlook.done_at ? Style::plain : Style::yellow},
      {outlook.done_at ? os::Path(task.conversation.project()).filename().string() + ": " +
                             text::opening_line(task.prompt, 80)
                       : out.words(outlook.obstacle)}};
}

void add_resets(const Printer& out, Table& rows, const app::Plan& plan, const Timeline& timeline) {
  constexpr std::size_t most_named = 4;
  std::map<std::pair<std::string, bool>, std::vector<Period>> by_window;
  for (const Reset& reset : plan.forecast.resets) {
    if (reset.at <= timeline.end()) {
      by_window[{reset.account, reset.is_weekly}].push_back({reset.at, reset.at});
    }
  }
  for (const auto& [window, moments] : by_window) {
    std::vector<std::string> times;
    for (const Period& moment : moments) {
      times.push_back(
          times.size() < most_named ? out.words(text::local_minute(moment.from, plan.at)) : "…");
    }
    times.resize(std::min(times.size(), most_named + 1));
    rows.push_back({{},
                    {timeline.draw(moments, "▲"), Style::green},
                    {out.words(message("resets", "resets"))},
                    {out.words(window.second ? message("weekly_resets", "{}, weekly: {}",
                                                       window.first, text::join(times, ", "))
                                             : message("five_hour_resets", "{}, 5-hour: {}",
                                                       window.first, text::join(times, ", ")))}});
  }
}

void print_return(const Printer& out, const app::Plan& plan, WallTime back_at) {
  const auto done = std::ranges::count_if(plan.forecast.outlooks, [&](const Outlook& outlook) {
    return outlook.done_at && outlook.done_at <= back_at;
  });
  out.say(message("finished_at_return", "At {}, {} of {} will be finished.",
                  text::local_minute(back_at, plan.at), done,
                  counted(plan.tasks.size() + plan.left_out, "task")));
  for (const auto& [account, usage] : plan.forecast.at_return) {
    out.say(message("left_at_return", "  Left of {}: {} of the 5-hour window, {} of the week",
                    account, text::percent(percent_left(usage.five_hour)),
                    text::percent(percent_left(usage.seven_day))));
  }
}

}  // namespace

Table timeline_table(const Printer& out, const app::Plan& plan, std::size_t cells,
                     std::size_t most_rows) {
  const Timeline timeline(plan, cells);
  std::vector<Outlook> outlooks = plan.forecast.outlooks;
  std::ranges::stable_sort(outlooks, {}, [](const Outlook& outlook) {
    return outlook.done_at.value_or(WallTime::max());
  });
  Table rows{headings({"ID", timeline.scale(out), out.words(message("done_by", "DONE BY")),
                       out.words(message("task_heading", "TASK"))})};
  for (std::size_t index = 0; index < outlooks.size(); ++index) {
    if (index < most_rows || index + 1 == outlooks.size()) {
      rows.push_back(row_for(out, plan, outlooks[index], timeline));
    } else if (index == most_rows) {
      rows.push_back(
          {{"…"},
           {},
           {},
           {out.words(message("n_more", "{} more", outlooks.size() - most_rows - 1)), Style::dim}});
    }
  }
  add_resets(out, rows, plan, timeline);
  if (plan.back_at) {
    rows.push_back({{},
                    {timeline.draw({{*plan.back_at, *plan.back_at}}, "◆"), Style::yellow},
                    {out.words(text::local_minute(*plan.back_at, plan.at))},
                    {out.words(message("you_are_back", "you are back"))}});
  }
  return rows;
}

void print_plan(const Printer& out, const app::Plan& plan) {
  if (plan.tasks.empty()) {
    out.say(message("nothing_queued", "Nothing is queued."));
  } else {
    out.table(timeline_table(out, plan, 28, 20));
    out.line("");
  }
  print_plan_notes(out, plan);
}

void print_plan_notes(const Printer& out, const app::Plan& plan) {
  if (plan.back_at) {
    print_return(out, plan, *plan.back_at);
  }
  out.say(message("budget_is", "Budget: {}.", plan.budget));
  out.say(describe_basis(plan), plan.history < enough_history ? Style::yellow : Style::dim);
  if (std::ranges::any_of(plan.forecast.outlooks,
                          [](const Outlook& outlook) { return !outlook.done_at; })) {
    out.say(message("what_never_means", "\"never\" means not within {} days, or not without you.",
                    forecast_horizon.count()),
            Style::dim);
  }
  if (plan.left_out > 0) {
    out.say(
        message("plan_leaves_out", "It leaves out the last {}.", counted(plan.left_out, "task")),
        Style::dim);
  }
  if (plan.switches.paused || plan.switches.stopped) {
    out.say(message("plan_assumes", "It assumes that you run `cmdq {}` now.",
                    plan.switches.stopped ? "start" : "unpause"),
            Style::yellow);
  }
}

}  // namespace cmdq::cli

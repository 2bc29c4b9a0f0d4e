#include "app/reports/reports.hpp"
#include "app/tasks/tasks.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"

namespace cmdq::app {
namespace {

Board::Card card_of(Context& context, TaskView view) {
  constexpr std::size_t bytes_of_log = std::size_t{256} << 10U;
  TaskFeed feed(view.task.id, bytes_of_log);
  if (view.task.status == Status::running) {
    feed.catch_up(context);
  }
  view.task.prompt =
      text::opening_line(text::one_line(text::first_bytes(view.task.prompt, 2000)), 300);
  view.task.response.reset();
  return {std::move(view), feed.liveness()};
}

}  // namespace

Board make_board(Context& context, const std::optional<std::string>& project,
                 const std::optional<std::string>& search, std::optional<std::size_t> limit) {
  TaskOutlines outlines(1000);
  outlines.catch_up(context);
  Board board;
  for (const std::string& path : text::split(remembered(context, "tabs"), '\0')) {
    board.projects[path];
  }
  for (const TaskOutline& task : outlines.all()) {
    board.projects[task.path] +=
        task.status == Status::needs_input || task.status == Status::failed ? 1 : 0;
  }
  const auto matches = text::is_blank(search.value_or(""))
                           ? std::nullopt
                           : std::optional(search_tasks(context, search.value_or("")));
  std::vector<TaskId> ids;
  std::map<TaskId, std::size_t> group_of;
  for (auto& [attention, tasks] :
       group_by_attention(outlines.all(), project, asking_tasks(context))) {
    std::erase_if(tasks,
                  [&](const TaskOutline* task) { return matches && !matches->contains(task->id); });
    for (std::size_t index = 0; index < std::min(tasks.size(), limit.value_or(25)); ++index) {
      group_of[ids.emplace_back(tasks[index]->id)] = board.groups.size();
    }
    board.groups.push_back({attention, tasks.size()});
  }
  for (TaskView& view : views_of(context, ids)) {
    const std::size_t group = group_of.at(view.task.id);
    board.groups[group].cards.push_back(card_of(context, std::move(view)));
  }
  return board;
}

std::vector<Day> spending_by_day(Context& context) {
  std::vector<Day> days(7);
  Spending later;
  auto date = text::local_day(now());
  for (auto day = days.rbegin(); day != days.rend(); ++day, date -= std::chrono::days(1)) {
    day->from = std::chrono::floor<Millis>(text::moments_of(date).front());
    const Spending since = sum_of(context.store().spending(Grouping::project, day->from));
    day->spent = {
        .runs = since.runs - later.runs,
        .time = since.time - later.time,
        .tokens = {since.tokens.input - later.tokens.input,
                   since.tokens.cached - later.tokens.cached,
                   since.tokens.output - later.tokens.output},
        .shares = {since.shares.five_hour - later.shares.five_hour,
                   since.shares.seven_day - later.shares.seven_day, since.shares.is_estimate}};
    later = since;
  }
  return days;
}

std::vector<SpendingRow> spending_by_project(Context& context) {
  return spending_since(context, Grouping::project, now() - std::chrono::days(7));
}

}  // namespace cmdq::app

#include <cmath>
#include <limits>
#include <stdexcept>

#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "app/landing/landing.hpp"
#include "app/reports/reports.hpp"
#include "core/engine/remarks.hpp"
#include "core/engine/task_changes.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::app {
namespace {

std::optional<git::Diff> known_diff(Context& context, const Task& task) {
  try {
    return task.footprint == Footprint::none
               ? git::Diff()
               : engine::change_of(context.store(), context.paths(), task).diff.files;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // Outside git, or the project is gone. `cmdq diff` says which.
  }
}

std::vector<TaskView> stuck_tasks(Context& context) {
  const auto snapshot = context.store().read();
  auto views = explain(
      context, context.store().tasks(
                   {.statuses = {Status::queued, Status::waiting_limit, Status::interrupted}}));
  std::erase_if(views, [](const TaskView& view) { return view.advances_alone; });
  return views;
}

void narrow_to(const std::vector<TaskId>& tagged, Context& context, Digest& digest) {
  const auto is_other = [&](TaskId id) { return !std::ranges::binary_search(tagged, id); };
  std::erase_if(digest.stuck, [&](const TaskView& view) { return is_other(view.task.id); });
  std::erase_if(digest.ready, is_other);
  digest.other_cards = 0;
  digest.open_tasks = 0;
  std::vector<Spending> spent;
  for (const TaskId id : tagged) {
    const Status status = context.store().status_of(id).value_or(Status::done);
    digest.open_tasks += is_waiting(status) || status == Status::running ? 1 : 0;
    spent.push_back(sum_of(context.store().spending_of(id)));
  }
  digest.spent = sum_of(spent);
}

// Makes entries of as many as fit in that many lines, and returns the lines that they take.
std::size_t make_entries(Context& context, const std::vector<Task>& tasks, std::size_t room,
                         std::vector<DigestEntry>& entries) {
  std::size_t used = 0;
  for (const Task& task : tasks) {
    std::vector<Message> pressing;
    for (const engine::Remark& remark : engine::remarks_on(task)) {
      if (!remark.is_routine) {
        pressing.push_back(remark.text);
      }
    }
    const std::size_t lines = pressing.empty() ? 3 : 4;
    if (lines > room - used) {
      break;
    }
    used += lines;
    entries.push_back({view_of(context, task.id), known_diff(context, task),
                       sum_of(context.store().spending_of(task.id)), joined(pressing, "; ")});
  }
  return used;
}

}  // namespace

std::string DigestEntry::last_line() const {
  return text::closing_line(view.task.response.value_or(view.task.last_words), 300);
}

double Digest::would_have_lapsed() const {
  double lapsing = 0;
  for (const auto& [account, bargain] : bargains) {
    lapsing += bargain.would_have_lapsed;
  }
  return lapsing;
}

bool Digest::has_met_limit() const {
  return std::ranges::any_of(bargains,
                             [](const auto& each) { return each.second.limit_met.has_value(); });
}

Message Digest::quota_note() const {
  std::vector<Message> met;
  for (const auto& [account, bargain] : bargains) {
    if (const auto& window = bargain.limit_met) {
      met.push_back(message(
          "met_a_limit", "At {} you met a limit of {}, where the queue had used {} of the {}.",
          text::local_minute(window->seen_at, now()), account, text::percent(bargain.part_in_limit),
          window->is_weekly ? message("the_week", "week")
                            : message("the_five_hours", "5-hour window")));
    }
  }
  const double lapsing = would_have_lapsed();
  if (lapsing < 1) {
    return joined(met, " ");
  }
  return joined(
      {message("would_have_lapsed", "Of that, {}% of a 5-hour window would otherwise have lapsed.",
               std::lround(lapsing)),
       met.empty() ? message("met_no_limit", "As far as cmdq saw, the queue never locked you out.")
                   : joined(met, " ")},
      " ");
}

Digest make_digest(Context& context, const std::optional<std::string>& since,
                   std::optional<std::size_t> lines, const std::optional<std::string>& tag) {
  // A tag's digest is of all its tasks, unless a time is given.
  const std::vector<TaskId> tagged =
      tag ? select_tasks(context, {.tag = tag}) : std::vector<TaskId>();
  const WallTime start = tag && !since ? context.store().task(tagged.front()).created_at
                                       : parse_since(since, std::chrono::days(1));
  notice_landings(context);
  store::Store& store = context.store();
  const Overview current = overview(context);
  Digest digest{.since = start,
                .stuck = stuck_tasks(context),
                .other_cards = current.cards,
                .open_tasks = current.open_tasks(),
                .ready = ready_tasks(context, std::nullopt),
                .spent = sum_of(store.spending(Grouping::project, start))};
  std::ranges::copy_if(current.holds, std::back_inserter(digest.holds), &Hold::needs_person);

  for (const Account& account : tag ? std::vector<Account>() : current.accounts) {
    digest.bargains[account.name] =
        bargain_since(store.evidence(account.name, start), start, now());
  }

  std::vector<Task> needing = store.tasks({.statuses = {Status::needs_input}});
  std::vector<Task> finished;
  for (Task& task : store.tasks_finished_since(start)) {
    (task.status == Status::failed ? needing : finished).push_back(std::move(task));
  }
  for (const inbox::Card& card : store.open_cards()) {
    if (card.kind == inbox::Kind::task && std::ranges::count(needing, card.task, &Task::id) > 0) {
      --digest.other_cards;
    }
  }
  if (tag) {
    narrow_to(tagged, context, digest);
    for (std::vector<Task>* tasks : {&needing, &finished}) {
      std::erase_if(*tasks,
                    [&](const Task& task) { return !std::ranges::binary_search(tagged, task.id); });
    }
  }
  digest.quiet_runs = std::erase_if(finished, is_quiet_routine_run);
  std::ranges::copy_if(
      store.routines(), std::back_inserter(digest.failing_routines), [](const Routine& routine) {
        return routine.is_paused && routine.failures >= failures_that_pause_a_routine;
      });
  std::ranges::reverse(finished);
  const std::size_t room = lines.value_or(std::numeric_limits<std::size_t>::max());
  const std::size_t kept_for_finished = std::min(3 * finished.size(), room / 3);
  const std::size_t used = make_entries(context, needing, room - kept_for_finished, digest.needing);
  make_entries(context, finished, room - used, digest.finished);
  digest.more_needing = needing.size() - digest.needing.size();
  digest.more_finished = finished.size() - digest.finished.size();
  return digest;
}

}  // namespace cmdq::app

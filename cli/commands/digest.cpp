#include <limits>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/overview.hpp"
#include "cli/spending_view.hpp"
#include "cli/task_options.hpp"
#include "cli/task_view.hpp"
#include "core/live/remarks.hpp"
#include "core/live/task_changes.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"
#include "core/worktrees/landing.hpp"

namespace cmdq::cli {
namespace {

using json::Json;

// With the headings these fill a screen of 24.
constexpr std::size_t lines_on_a_screen = 18;

struct Entry {
  TaskView view;
  std::optional<git::Diff> diff;  // Unset if it is not known.
  Spending spent;
};

struct Digest {
  WallTime since{};
  std::vector<Entry> needing;
  std::vector<Entry> finished;  // The latest first.
  std::size_t more_needing = 0;
  std::size_t more_finished = 0;
  std::vector<Hold> holds;      // Those that need a person.
  std::vector<TaskView> stuck;  // They wait, and will until a person acts.
  std::size_t other_cards = 0;
  std::size_t open_tasks = 0;
  Spending spent;
};

std::string next_command_of(const Entry& entry) {
  return program_name() + ' ' + as_command(entry.view.next_step.move, entry.view.task.id);
}

Entry entry_for(Context& context, const Task& task) {
  Entry entry{.view = view_of(context, task.id),
              .spent = sum_of(context.store().spending_of(task.id))};
  try {
    if (task.footprint == Footprint::none) {
      entry.diff.emplace();
    } else {
      entry.diff = live::change_of(context.store(), context.paths(), task).diff.files;
    }
  } catch (const std::runtime_error&) {
    entry.diff.reset();  // Outside git, or the project is gone. `cmdq diff` says which.
  }
  return entry;
}

std::vector<TaskView> stuck_tasks(Context& context) {
  const auto snapshot = context.store().read();
  auto views = explain(
      context, context.store().tasks(
                   {.statuses = {Status::queued, Status::waiting_limit, Status::interrupted}}));
  std::erase_if(views, [](const TaskView& view) { return view.advances_alone; });
  return views;
}

std::string remarks_line(const Task& task) {
  std::vector<std::string> pressing;
  for (live::Remark& remark : live::remarks_on(task)) {
    if (!remark.is_routine) {
      pressing.push_back(say(remark.text));
    }
  }
  return text::join(pressing, "; ");
}

// Makes entries of as many as fit in that many lines, and returns the lines that they take.
std::size_t take(Context& context, const std::vector<Task>& tasks, std::size_t room,
                 std::vector<Entry>& entries) {
  std::size_t used = 0;
  for (const Task& task : tasks) {
    const std::size_t lines = remarks_line(task).empty() ? 3 : 4;
    if (lines > room - used) {
      break;
    }
    used += lines;
    entries.push_back(entry_for(context, task));
  }
  return used;
}

Digest make_digest(Context& context, WallTime since, std::size_t room) {
  store::Store& store = context.store();
  const Overview current = overview(context);
  Digest digest{.since = since,
                .other_cards = current.cards,
                .spent = sum_of(store.spending(store::Grouping::project, since))};
  std::ranges::copy_if(current.holds, std::back_inserter(digest.holds), &Hold::needs_person);
  for (const auto& [status, count] : current.counts) {
    digest.open_tasks += is_waiting(status) || status == Status::running ? count : 0;
  }
  digest.stuck = stuck_tasks(context);
  std::vector<Task> needing = store.tasks({.statuses = {Status::needs_input}});
  std::vector<Task> finished;
  for (Task& task : store.tasks_finished_since(since)) {
    (task.status == Status::failed ? needing : finished).push_back(std::move(task));
  }
  for (const inbox::Card& card : store.open_cards()) {
    if (card.kind == inbox::Kind::task && std::ranges::count(needing, card.task, &Task::id) > 0) {
      --digest.other_cards;
    }
  }
  std::ranges::reverse(finished);
  const std::size_t kept_for_finished = std::min(3 * finished.size(), room / 3);
  const std::size_t used = take(context, needing, room - kept_for_finished, digest.needing);
  take(context, finished, room - used, digest.finished);
  digest.more_needing = needing.size() - digest.needing.size();
  digest.more_finished = finished.size() - digest.finished.size();
  return digest;
}

std::string last_line_of(const Task& task) {
  return text::closing_line(task.response.value_or(task.last_words), 300);
}

void print_entry(const Entry& entry) {
  const Task& task = entry.view.task;
  const std::size_t width = terminal_width().value_or(400);
  const std::string assurance = say(describe_assurance(task));
  print_quoted(text::fit(label(task.id) + ' ' + say(title_of(task)) +
                             (assurance.empty() ? "" : ", " + assurance) + " · " +
                             os::Path(task.conversation.project()).filename().string() + " · " +
                             text::opening_line(task.prompt, 200),
                         width),
               style_of(task.status));
  const std::string last_words = task.response ? live::summary_of(task) : last_line_of(task);
  const std::string said = task.status == Status::done || entry.view.reason.empty()
                               ? last_words
                               : text::one_line(say(entry.view.reason));
  for (const std::string& line : {said, remarks_line(task)}) {
    if (!line.empty()) {
      print_quoted(text::fit("    " + line, width));
    }
  }
  const Message facts = joined(
      {entry.diff && !entry.diff->empty() ? describe_size(*entry.diff) : Message(),
       message("share_of_window", "{} of a window",
               describe_share(entry.spent.shares.five_hour, entry.spent.shares.is_estimate)),
       task.handover ? message("moved_to", "moved to {}", task.conversation.account) : Message(),
       verbatim(next_command_of(entry))},
      " · ");
  print_quoted("    " + say(facts), Style::dim);
}

void print_section(const Message& title, const std::vector<Entry>& entries, std::size_t more) {
  print(joined({title, verbatim(" (" + std::to_string(entries.size() + more) + ')'),
                more > 0 ? message("digest_has_more", "; `cmdq digest --all` has {} more", more)
                         : Message()}),
        Style::bold);
  std::ranges::for_each(entries, print_entry);
}

void print_digest(const Digest& digest) {
  if (digest.needing.empty() && digest.holds.empty() && digest.stuck.empty() &&
      digest.other_cards == 0) {
    print(message("nothing_needs_you", "Nothing needs you."), Style::bold);
  } else {
    print_section(title_of(Status::needs_input), digest.needing, digest.more_needing);
  }
  for (const Hold& hold : digest.holds) {
    print(message("account_held", "{} is held: {}. {}", hold.account, hold.obstacle.reason,
                  hold.obstacle.advice),
          Style::yellow);
  }
  if (!digest.stuck.empty()) {
    const TaskView& first = digest.stuck.front();
    print(message("tasks_are_stuck", "{} cannot start without you. {}: {}",
                  counted(digest.stuck.size(), "task"), label(first.task.id), first.reason),
          Style::yellow);
  }
  if (digest.other_cards > 0) {
    print(message("cards_in_inbox", "{} in `cmdq inbox`", counted(digest.other_cards, "card")),
          Style::yellow);
  }
  print("");
  print_section(
      message("finished_since", "Finished since {}", text::local_minute(digest.since, now())),
      digest.finished, digest.more_finished);
  if (digest.spent.runs > 0) {
    print(message("used", "Used {}.", describe_spending(digest.spent)));
  }
  if (digest.open_tasks > digest.stuck.size()) {
    print(message("tasks_to_go", "{} to go; `cmdq plan` says by when.",
                  counted(digest.open_tasks, "task")));
  }
}

Json entries_json(const std::vector<Entry>& entries) {
  Json all = Json::array();
  for (const Entry& entry : entries) {
    Json item = json::task_json(entry.view);
    item["diff"] = Json();
    if (entry.diff) {
      const git::Size size = size_of(*entry.diff);
      item["diff"] = {
          {"files", entry.diff->size()}, {"added", size.added}, {"removed", size.removed}};
    }
    item.update({{"last_line", json::unless_empty(last_line_of(entry.view.task))},
                 {"used", spending_json(entry.spent)},
                 {"next_command", next_command_of(entry)}});
    all.push_back(std::move(item));
  }
  return all;
}

}  // namespace

int digest_command(Context& context, Arguments& arguments) {
  std::optional<std::string> since;
  bool all = false;
  arguments.optional("--since", "TIME", since,
                     "Such as 22:00, 'yesterday 18:00' or 3d; by default, 24h");
  arguments.flag("--all", all, "Every task, even if that takes more than a screen");
  arguments.parse();
  const Digest digest =
      make_digest(context, parse_since(since, std::chrono::days(1)),
                  all || context.json || !terminal_width() ? std::numeric_limits<std::size_t>::max()
                                                           : lines_on_a_screen);
  if (!context.json) {
    print_digest(digest);
    return exit_ok;
  }
  Json holds = Json::array();
  for (const Hold& hold : digest.holds) {
    holds.push_back({{"account", hold.account},
                     {"reason", say_in_english(hold.obstacle.reason)},
                     {"reason_code", hold.obstacle.reason.code()},
                     {"next_step", say_in_english(hold.obstacle.advice)}});
  }
  json::print_document({{"since", json::time_or_null(digest.since)},
                        {"needs_you", entries_json(digest.needing)},
                        {"holds", holds},
                        {"other_cards", digest.other_cards},
                        {"finished", entries_json(digest.finished)},
                        {"open_tasks", digest.open_tasks},
                        {"stuck_tasks", digest.stuck.size()},
                        {"used", spending_json(digest.spent)}});
  return exit_ok;
}

}  // namespace cmdq::cli

#include "app/tasks/feed.hpp"

#include "core/engine/task_changes.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::app {

using agents::EntryKind;
using agents::TodoState;

Message describe_run(int run, Stage stage, WallTime started_at) {
  const std::array stages{phrase(", the setup"),  Message(),
                          phrase(", the check"),  phrase(", the audit"),
                          phrase(", the commit"), phrase(", the review"),
                          phrase(", the landing")};
  return message("run_started", "run {}{}, started {}", run,
                 stages.at(static_cast<std::size_t>(stage)), text::local_time(started_at, now()));
}

Message Liveness::figures() const {
  return joined(
      {verbatim(text::span(std::chrono::floor<Seconds>(now() - since))),
       todos > 0 ? message("todo_progress", "{}/{} to-dos", todos_done, todos) : Message(),
       verbatim(changes
                    ? '+' + std::to_string(changes->added) + " -" + std::to_string(changes->removed)
                    : ""),
       quota > 0 ? message("quota_so_far", "{} of a window", text::percent(quota)) : Message()},
      " · ");
}

bool TaskFeed::catch_up(Context& context) {
  log_.catch_up(context,
                {.on_run =
                     [this](int run, Stage stage, WallTime started_at) {
                       tool_.clear();
                       add(EntryKind::note, describe_run(run, stage, started_at));
                     },
                 .on_entry = [this](int /*run*/, const agents::LogEntry& entry) { take(entry); },
                 .takes_empty_entries = true,
                 .last_bytes = last_bytes_});
  liveness_ = look_at_run(context);
  return std::exchange(has_grown_, false);
}

void TaskFeed::take(const agents::LogEntry& entry) {
  if (const auto& change = entry.todo) {
    if (change->whole_list) {
      todos_ = *change->whole_list;
    } else if (!change->item) {
      todos_.push_back(change->state);
    } else if (*change->item - 1 < todos_.size()) {
      todos_[*change->item - 1] = change->state;
    }
  }
  if (entry.kind != EntryKind::note) {
    tool_ = entry.kind == EntryKind::tool ? text::opening_line(entry.text, 300) : "";
    may_have_changed_files_ = true;
  }
  constexpr std::size_t most_bytes = 16'000;
  // The client's own notes, such as its session's id, are for `cmdq logs`.
  if (!entry.text.empty() &&
      (entry.kind != EntryKind::note || !entry.text.starts_with("session "))) {
    add(entry.kind, verbatim(std::string(text::first_bytes(entry.text, most_bytes)) +
                             (entry.text.size() > most_bytes ? " …" : "")));
  }
}

void TaskFeed::add(EntryKind kind, Message text) {
  constexpr std::size_t most_entries = 500;
  entries_.push_back({kind, std::move(text)});
  if (entries_.size() > most_entries) {
    entries_.pop_front();
  }
  has_grown_ = true;
}

std::optional<Liveness> TaskFeed::look_at_run(Context& context) const {
  store::Store& store = context.store();
  const auto runs = store.runs_of(task_);
  if (runs.empty() || !runs.back().alive) {
    return std::nullopt;
  }
  const auto count = [this](TodoState state) {
    return static_cast<std::size_t>(std::ranges::count(todos_, state));
  };
  Liveness live{.since = runs.back().started_at,
                .tool = tool_,
                .todos = todos_.size() - count(TodoState::dropped),
                .todos_done = count(TodoState::done),
                .changes = changes_,
                .quota = store.consumption_of(task_).quota};
  for (const inbox::Card& card : store.cards_of_sessions()) {
    if (card.task == task_ && is_prompt(card.kind)) {
      live.asking = message("waits_for_permission", "waits for you: {}", card.summary);
    }
  }
  return live;
}

std::vector<FeedEntry> read_feed(Context& context, TaskId task) {
  TaskFeed feed(context.store().task(task).id, std::size_t{1} << 20U);
  feed.catch_up(context);
  return {feed.entries().begin(), feed.entries().end()};
}

bool TaskFeed::measure_changes(Context& context) {
  if (!liveness_ || !std::exchange(may_have_changed_files_, false)) {
    return false;
  }
  try {
    changes_ = git::size_of(
        engine::change_of(context.store(), context.paths(), context.store().task(task_))
            .diff.files);
  } catch (const std::runtime_error&) {
    changes_.reset();  // Outside git. `cmdq diff` says why.
  }
  liveness_->changes = changes_;
  return true;
}

}  // namespace cmdq::app

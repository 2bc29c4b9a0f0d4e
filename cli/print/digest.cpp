#include "cli/print/print.hpp"
#include "core/engine/remarks.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

void print_entry(const Printer& out, const app::DigestEntry& entry) {
  const Task& task = entry.view.task;
  const std::size_t width = out.width().value_or(400);
  out.line(text::fit(label(task.id) + ' ' +
                         out.words(joined({title_of(task), describe_result(task)}, ", ")) + " · " +
                         os::Path(task.conversation.project()).filename().string() + " · " +
                         text::opening_line(task.prompt, 200),
                     width),
           style_of(task.status));
  const std::string last_words = task.response ? engine::summary_of(task) : entry.last_line();
  const std::string said = task.status == Status::done || entry.view.reason.empty()
                               ? last_words
                               : text::one_line(out.words(entry.view.reason));
  for (const std::string& line : {said, out.words(entry.remarks)}) {
    if (!line.empty()) {
      out.line(text::fit("    " + line, width));
    }
  }
  const Message facts = joined(
      {entry.diff && !entry.diff->empty() ? describe_size(*entry.diff) : Message(),
       message("share_of_window", "{} of a window",
               describe_share(entry.spent.shares.five_hour, entry.spent.shares.is_estimate)),
       task.handover ? message("moved_to", "moved to {}", task.conversation.account) : Message(),
       verbatim(out.program() + ' ' + as_command(entry.view.next_step.move, task.id))},
      " · ");
  out.line("    " + out.words(facts), Style::dim);
}

void print_section(const Printer& out, const Message& title,
                   const std::vector<app::DigestEntry>& entries, std::size_t more) {
  out.say(joined({title, verbatim(" (" + std::to_string(entries.size() + more) + ')'),
                  more > 0 ? message("digest_has_more", "; `cmdq digest --all` has {} more", more)
                           : Message()}),
          Style::bold);
  for (const app::DigestEntry& entry : entries) {
    print_entry(out, entry);
  }
}

}  // namespace

void print_digest_alerts(const Printer& out, const app::Digest& digest) {
  for (const Hold& hold : digest.holds) {
    out.say(message("account_held", "{} is held: {}. {}", hold.account, hold.obstacle.reason,
                    hold.obstacle.advice),
            Style::yellow);
  }
  if (!digest.stuck.empty()) {
    const app::TaskView& first = digest.stuck.front();
    out.say(message("tasks_are_stuck", "{} cannot start without you. {}: {}",
                    counted(digest.stuck.size(), "task"), label(first.task.id), first.reason),
            Style::yellow);
  }
  for (const Routine& routine : digest.failing_routines) {
    out.say(joined({message("routine_paused", "{} is paused, after {} failures in a row",
                            label(routine.id), routine.failures),
                    message("resume_routine", "{} — `cmdq routine resume {}` has it go on.",
                            text::opening_line(routine.prompt, 40), label(routine.id))},
                   ": "),
            Style::yellow);
  }
  if (digest.other_cards > 0) {
    out.say(message("cards_in_inbox", "{} in `cmdq inbox`", counted(digest.other_cards, "card")),
            Style::yellow);
  }
}

void print_digest_totals(const Printer& out, const app::Digest& digest) {
  if (digest.quiet_runs > 0) {
    out.say(
        message("quiet_runs", "{} of routines changed nothing.", counted(digest.quiet_runs, "run")),
        Style::dim);
  }
  if (digest.spent.runs > 0) {
    out.say(message("used", "Used {}.", describe_spending(digest.spent)));
  }
  if (const Message note = digest.quota_note(); !note.empty()) {
    out.say(note, digest.has_met_limit() ? Style::yellow : Style::plain);
  }
  if (digest.open_tasks > digest.stuck.size()) {
    out.say(message("tasks_to_go", "{} to go; `cmdq plan` says by when.",
                    counted(digest.open_tasks, "task")));
  }
}

void print_digest(const Printer& out, const app::Digest& digest) {
  if (digest.needing.empty() && digest.holds.empty() && digest.stuck.empty() &&
      digest.other_cards == 0 && digest.failing_routines.empty()) {
    out.say(message("nothing_needs_you", "Nothing needs you."), Style::bold);
  } else {
    print_section(out, title_of(Status::needs_input), digest.needing, digest.more_needing);
  }
  print_digest_alerts(out, digest);
  out.line("");
  print_section(
      out, message("finished_since", "Finished since {}", text::local_minute(digest.since, now())),
      digest.finished, digest.more_finished);
  if (!digest.ready.empty()) {
    out.say(
        message("ready_to_merge",
                "{} ready; `cmdq merge --all --fix` lands what passes, and has the rest repaired.",
                counted(digest.ready.size(), "task")));
  }
  print_digest_totals(out, digest);
}

}  // namespace cmdq::cli

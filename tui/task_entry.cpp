#include "tui/task_entry.hpp"

#include "cli/print/print.hpp"
#include "core/engine/remarks.hpp"
#include "core/queue/delivery.hpp"
#include "core/queue/routine.hpp"
#include "core/text/text.hpp"
#include "tui/task_extras.hpp"

namespace cmdq::tui {
namespace {

constexpr int mark_cells = 4;

Span mark_of(const ListEntry& entry, const Task& task, bool is_bright) {
  const Tone tone = tone_of(cli::style_of(task.status));
  switch (task.status) {
    case Status::running:
      return {(is_bright ? "●" : "○") + (entry.place > 0 ? std::to_string(entry.place) : ""), tone,
              Face::bold};
    case Status::done:
      return {"✓", tone};
    case Status::failed:
    case Status::cancelled:
      return {"✗", tone};
    case Status::needs_input:
      return {"!", tone, Face::bold};
    default:
      return {entry.place > 0 ? std::to_string(entry.place) : "·", Tone::dim};
  }
}

Line chips_of(Ui& ui, const Task& task, bool is_bookmarked) {
  const Conversation& conversation = task.conversation;
  Line chips;
  const auto add = [&](const std::string& text, Handler click) {
    chips.emplace_back(' ' + text + ' ', Tone::plain, Face::chip, std::move(click));
    chips.push_back(gap(1));
  };
  if (!task.targets_session && !task.parent) {
    const Worktree* tree = conversation.task_worktree();
    const std::string path = tree ? tree->branch : os::short_path(conversation.path);
    add(cells(path) <= 20 ? path : "…/" + text::fit(os::Path(path).filename().native(), 18),
        [&ui, whole = conversation.path] { ui.copy(whole); });
  }
  if (conversation.session_id && !task.parent) {
    add("↻ " + app::short_id(conversation.agent, *conversation.session_id),
        [&ui, conversation] { ui.copy(app::resume_command_for(ui.context(), conversation)); });
  }
  Words tags;
  if (conversation.account != name_of(Agent::claude)) {
    tags.push_back(conversation.account);
  }
  if (task.source.is_foreign) {
    tags.push_back(ui.say("somebody else's text"));
  }
  if (task.routine) {
    tags.push_back(label(*task.routine));
  }
  if (task.options.model) {
    tags.push_back(*task.options.model);
  }
  Extras extras = Extras::of(task);
  extras.in_worktree = false;  // The chip shows that.
  if (const std::string words = extras.summary(ui); !words.empty() && task.status != Status::done) {
    tags.push_back(words);
  }
  if (task.priority != Priority::normal && !task.parent) {
    tags.push_back(ui.say(name_of(task.priority)));
  }
  chips.emplace_back(is_bookmarked ? "★ " : "", Tone::warning);
  chips.emplace_back(tags.empty() ? "" : '[' + text::one_line(text::join(tags, " ")) + "] ",
                     Tone::code);
  return chips;
}

std::string reason_of(Ui& ui, const app::TaskView& view) {
  const Task& task = view.task;
  Words parts;
  if (!view.reason.empty() && view.reason.code() != "scheduled") {
    parts.push_back(ui.say(view.reason));
  }
  if (const Message assurance = describe_result(task); !assurance.empty()) {
    parts.push_back(ui.say(assurance));
  }
  if (task.status == Status::todo) {
    const std::string age = short_span(ui, time_in_todo(task, now()), 1);
    parts.push_back(is_stale(task, now()) ? ui.say("{} old, stale", age) : ui.say("{} old", age));
  }
  if (view.not_before) {
    const std::string time = ui.time_of(*view.not_before);
    parts.push_back(view.not_before == task.start_at ? ui.say("scheduled for {}", time)
                                                     : ui.say("resumes {}", time));
  }
  return text::join(parts, " · ");
}

Lines in_full(Ui& ui, const app::TaskView& view, bool is_prompt_shown, int width) {
  const Task& task = view.task;
  constexpr std::size_t max_bytes = std::size_t{64} << 10U;
  Lines lines;
  const auto add = [&](const std::string& text, Tone tone) {
    if (!text.empty()) {
      std::ranges::move(
          wrapped({{text::first_bytes(text, max_bytes), tone}, text.size() > max_bytes ? " …" : ""},
                  width),
          std::back_inserter(lines));
    }
  };
  add(is_prompt_shown ? "" : std::string(text::trim(task.prompt)), Tone::plain);
  add(task.follow_up ? ui.say("Still to be sent: {}", *task.follow_up) : "", Tone::plain);
  add(reason_of(ui, view), tone_of(cli::style_of(task.status)));
  add(task.status == Status::done && task.findings.report ? engine::summary_of(task) : "",
      Tone::plain);
  for (const engine::Remark& remark : engine::remarks_on(task)) {
    add(ui.say(remark.text), remark.is_routine ? Tone::dim : Tone::warning);
  }
  for (const Message& warning : task.warnings) {
    add(ui.say(warning), Tone::warning);
  }
  add(ui.say(task.left_out), Tone::warning);
  add(task.landing.pull_request.value_or(PullRequest()).url, Tone::code);
  add(task.landing.review.empty() ? "" : ui.say("Its reviewer said: {}", task.landing.review),
      Tone::dim);
  return lines;
}

}  // namespace

Lines entry_lines(Ui& ui, const ListEntry& entry, const app::TaskView& view,
                  const EntryLook& look) {
  const Task& task = view.task;
  const bool is_child = entry.task.parent.has_value();
  const Span mark = mark_of(entry, task, look.is_bright);
  Line head{gap(mark_cells - 1 - cells(mark.text)), mark, gap(1)};
  Line margin{gap(cells(head))};
  if (is_child) {
    head.insert(head.begin(), {gap(2), {entry.is_last_child ? "└" : "├", Tone::dim}});
    margin.insert(margin.begin(), {gap(2), {entry.is_last_child ? " " : "│", Tone::dim}});
  } else if (entry.has_children && entry.folded_children == 0) {
    margin = {gap(2), {"│", Tone::dim}, gap(cells(head) - 3)};
  }
  head.emplace_back(label(task.id) + ' ', Tone::accent);
  if (entry.has_children) {
    head.emplace_back(
        entry.folded_children > 0 ? "▸" + std::to_string(entry.folded_children) + ' ' : "▾ ",
        Tone::accent, Face::regular, look.fold);
  }
  head.emplace_back(text::one_line(text::first_bytes(task.prompt, 1000)),
                    is_finished(task.status) ? Tone::dim : Tone::plain);
  const Line status{{ui.say(title_of(task)), tone_of(cli::style_of(task.status))}};
  const bool is_prompt_shown =
      cells(head) + cells(status) < look.width && head.back().text == text::trim(task.prompt);
  Lines lines{spread(head, status, look.width)};

  const int room = look.width - cells(margin);
  const bool wants_attention =
      task.status == Status::needs_input || task.status == Status::failed || is_stale(task, now());
  Line details = chips_of(ui, task, look.is_bookmarked);
  if (!look.is_expanded) {
    details.emplace_back(text::one_line(text::first_bytes(reason_of(ui, view), 1000)),
                         wants_attention ? Tone::warning : Tone::dim);
  }
  if (cells(details) > 0) {
    lines.push_back(margin + clipped(details, room));
  }
  for (const Line& line : look.is_expanded ? in_full(ui, view, is_prompt_shown, room) : Lines()) {
    lines.push_back(margin + line);
  }
  return lines;
}

Tone tone_of(cli::Style style) {
  switch (style) {
    case cli::Style::red:
      return Tone::bad;
    case cli::Style::green:
      return Tone::good;
    case cli::Style::yellow:
      return Tone::warning;
    case cli::Style::cyan:
      return Tone::accent;
    default:
      return Tone::dim;
  }
}

std::string short_span(Ui& ui, Millis length, int units) {
  const auto minutes = std::chrono::floor<std::chrono::minutes>(length).count();
  const auto days = minutes / 1440;
  const auto hours = minutes / 60;
  Words parts;
  if (days > 0) {
    parts.push_back(ui.say("{}d", std::to_string(days)));
  }
  if (hours > 0) {
    parts.push_back(ui.say("{}h", std::to_string(hours % 24)));
  }
  parts.push_back(ui.say("{}m", minutes < 1 ? "<1" : std::to_string(minutes % 60)));
  parts.resize(std::min(parts.size(), static_cast<std::size_t>(units)));
  return text::join(parts, " ");
}

}  // namespace cmdq::tui

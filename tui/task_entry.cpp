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

Line chips_of(Ui& ui, const Task& task, const EntryLook& look) {
  const Conversation& conversation = task.conversation;
  Line chips;
  const auto add = [&](const std::string& text, Handler click) {
    chips.emplace_back(' ' + text + ' ', Tone::plain, Face::chip, std::move(click));
    chips.push_back(gap(1));
  };
  if (look.names_project && !task.parent) {
    add(text::fit(text::one_line(app::project_name(conversation.project())), 20),
        [&ui, whole = conversation.path] { ui.copy(whole); });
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
  extras.after.clear();  // Its reason names what it still waits for.
  extras.in_worktree = extras.in_worktree && !extras.merges;
  if (const std::string words = extras.summary(ui); !words.empty() && task.status != Status::done) {
    tags.push_back(words);
  }
  if (task.priority != Priority::normal && !task.parent) {
    tags.push_back(ui.say(name_of(task.priority)));
  }
  chips.emplace_back(look.is_bookmarked ? "★ " : "", Tone::warning);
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

// What it does or waits for, and the figures of a run.
Line state_line(Ui& ui, const app::TaskView& view, const app::Liveness* live) {
  const Task& task = view.task;
  if (live != nullptr && !live->asking.empty()) {
    return {{text::opening_line(ui.say(live->asking), 300), Tone::warning, Face::bold}};
  }
  if (live != nullptr && !live->tool.empty()) {
    return {{"▸ " + live->tool, Tone::accent}};
  }
  const bool wants_attention =
      task.status == Status::needs_input || task.status == Status::failed || is_stale(task, now());
  return {{text::one_line(text::first_bytes(reason_of(ui, view), 1000)),
           wants_attention ? Tone::warning : Tone::dim}};
}

std::string fold_sign(const ListEntry& entry) {
  return entry.folded > 0 ? "▸" + std::to_string(entry.folded) + ' ' : "▾ ";
}

}  // namespace

Lines evidence_lines(Ui& ui, const app::TaskView& view, int width) {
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
  const bool repeats_reply =
      task.footprint != Footprint::some && engine::summary_of(task) == task.response;
  add(task.status == Status::done && !repeats_reply ? engine::summary_of(task) : "", Tone::plain);
  add(task.follow_up ? ui.say("Still to be sent: {}", *task.follow_up) : "", Tone::plain);
  add(reason_of(ui, view), tone_of(cli::style_of(task.status)));
  for (const Denial& denial : task.denials.size() > 1 ? task.denials : std::vector<Denial>()) {
    add("  " + denial.tool + ": " + text::revealed(denial.subject), Tone::code);
  }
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

Line task_line(Ui& ui, const Task& task, int width) {
  const Message result = describe_result(task);
  return spread(
      {mark_of({}, task, true),
       {' ' + label(task.id) + ' ', Tone::accent},
       text::opening_line(task.prompt, 300)},
      {{ui.say(result.empty() ? title_of(task) : result), tone_of(cli::style_of(task.status))}},
      width);
}

std::string session_title(Ui& ui, const app::LiveSession& session) {
  const bool is_unnamed =
      session.terminal && session.terminal->name.empty() && session.terminal->title.empty();
  return session.title.empty() || is_unnamed ? ui.say("New session")
                                             : text::one_line(session.title);
}

Lines entry_lines(Ui& ui, const app::SessionAtHand& at_hand, const EntryLook& look) {
  const app::LiveSession& session = at_hand.session;
  const Tone tone = tone_of(cli::style_of(session.state));
  Line details{gap(mark_cells),
               {session.terminal && !session.terminal->is_adopted ? ui.say("terminal")
                                                                  : ui.say("your session"),
                Tone::dim},
               {look.names_project ? " · " + text::one_line(session.project()) : "", Tone::dim},
               {session.reason.empty() ? "" : " · " + text::one_line(ui.say(session.reason)),
                Tone::warning}};
  if (!at_hand.held.empty()) {
    details.emplace_back(" · " + ui.say("{} held", std::to_string(at_hand.held.size())) + ": " +
                             text::opening_line(at_hand.held.front(), 200),
                         Tone::warning);
  }
  return {spread({{"  ◆ ", tone}, session_title(ui, session)},
                 {{ui.say(session.describe_state()), tone}}, look.width),
          clipped(details, look.width)};
}

Lines entry_lines(Ui& ui, const ListEntry& entry, const app::TaskView& view,
                  const EntryLook& look) {
  const Task& task = view.task;
  const bool is_child = entry.task.parent.has_value();
  const Span mark =
      look.is_marked ? Span("[x]", Tone::accent, Face::bold) : mark_of(entry, task, look.is_bright);
  Line head{gap(mark_cells - 1 - cells(mark.text)), mark, gap(1)};
  Line margin{gap(cells(head))};
  if (is_child) {
    head.insert(head.begin(), {gap(2), {entry.is_last_child ? "└" : "├", Tone::dim}});
    margin.insert(margin.begin(), {gap(2), {entry.is_last_child ? " " : "│", Tone::dim}});
  } else if (entry.has_children && entry.folded == 0) {
    margin = {gap(2), {"│", Tone::dim}, gap(cells(head) - 3)};
  }
  head.emplace_back(label(task.id) + ' ', Tone::accent);
  if (entry.has_children) {
    head.emplace_back(fold_sign(entry), Tone::accent, Face::regular, look.fold);
  }
  head.emplace_back(text::one_line(text::first_bytes(task.prompt, 1000)),
                    is_finished(task.status) ? Tone::dim : Tone::plain);
  const Line status{{ui.say(title_of(task)), tone_of(cli::style_of(task.status))}};
  const bool is_prompt_shown =
      cells(head) + cells(status) + 1 < look.width && head.back().text == text::trim(task.prompt);
  Lines lines{spread(head, status, look.width)};

  const int room = look.width - cells(margin);
  Line chips = chips_of(ui, task, look);
  if (look.live != nullptr) {
    chips.emplace_back(ui.say(look.live->figures()), Tone::dim);
  }
  const Line state = look.is_expanded ? Line() : state_line(ui, view, look.live);
  // The state is what matters, so where both do not fit it has a line to itself.
  const bool shares_a_line = look.live == nullptr && cells(chips) + cells(state) <= room;
  for (const Line& line : shares_a_line ? Lines{chips + state} : Lines{state, chips}) {
    append(lines, cells(line) > 0 ? Lines{margin + clipped(line, room)} : Lines());
  }
  if (look.is_expanded) {
    constexpr std::size_t max_bytes = std::size_t{64} << 10U;
    const Line prompt{text::first_bytes(text::trim(task.prompt), max_bytes),
                      task.prompt.size() > max_bytes ? " …" : ""};
    append(lines, indented(is_prompt_shown ? Lines() : wrapped(prompt, room), margin));
    append(lines, indented(evidence_lines(ui, view, room), margin));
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

#include "tui/preview.hpp"

#include "cli/print/print.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/text.hpp"
#include "tui/conversation_lines.hpp"
#include "tui/diff_view.hpp"
#include "tui/markdown_lines.hpp"
#include "tui/scroll.hpp"
#include "tui/task_entry.hpp"

namespace cmdq::tui {
namespace {

// It is laid out for each frame, and the panels have the rest.
constexpr std::size_t most_previewed_bytes = 12'000;

Lines prompt_lines(const Task& task, int width, std::size_t most) {
  const auto start =
      text::first_bytes(text::trim(task.prompt),
                        std::min(most * 4 * static_cast<std::size_t>(width), most_previewed_bytes));
  return at_most(wrapped({{start, Tone::plain, Face::bold}}, width), most, width);
}

void add_part(Lines& lines, const Lines& part) {
  if (!part.empty()) {
    lines.emplace_back();
    append(lines, part);
  }
}

}  // namespace

Offers Preview::scrolling_offers() {
  return {{"ctrl+d", ui_.say("Scroll down"), [this] { top_ += height_ / 2; }, false},
          {"ctrl+u", ui_.say("Scroll up"), [this] { top_ -= height_ / 2; }, false}};
}

Element Preview::framed(Painter& painter, Size size, const Line& title, const Offers& offers,
                        const std::function<Lines(Size)>& lay_out) {
  const int width = size.width - 4;
  const Lines foot = flowed(describe(offers), width);
  height_ = std::max(size.height - 2 - static_cast<int>(foot.size()) - (foot.empty() ? 0 : 1), 1);
  top_ = std::exchange(subject_, title.front().text) == title.front().text ? std::max(top_, 0) : 0;
  const Lines all = lay_out({width, height_});
  Lines lines = window_on(all, top_, height_);
  const Line more{{std::ssize(all) > top_ + height_ ? "  ^D ↓" : "", Tone::dim}};
  lines.resize(static_cast<std::size_t>(height_));
  add_part(lines, foot);
  return painter.with(painter.box(title + more, lines, size, false),
                      {.scroll = [this](int by) { top_ += 3 * by; }});
}

Element Preview::draw(Painter& painter, Size size, const app::TaskView& view,
                      const LiveBoard::Run* run, const Offers& offers) {
  const Task& task = view.task;
  const Line title{{label(task.id), Tone::accent, Face::bold},
                   {' ' + ui_.say(title_of(task)), tone_of(cli::style_of(task.status))},
                   {"  " + app::project_name(task.conversation.project()), Tone::dim}};
  return framed(painter, size, title, offers, [&](Size room) {
    if (task.status == Status::running) {
      return of_run(view, run, room);
    }
    const bool has_ended = is_finished(task.status) || task.status == Status::needs_input;
    Lines lines = prompt_lines(task, room.width, has_ended ? 2 : 200);
    add_part(lines, evidence_lines(ui_, view, room.width));
    add_part(lines, of_links(view, room.width));
    add_part(lines, of_work(view, room));
    return lines;
  });
}

Lines Preview::of_run(const app::TaskView& view, const LiveBoard::Run* run, Size room) {
  Lines lines = prompt_lines(view.task, room.width, 2);
  if (run != nullptr && run->liveness) {
    const app::Liveness& live = *run->liveness;
    append(lines, wrapped({{ui_.say(joined({view.reason, live.figures()}, " · ")), Tone::dim}},
                          room.width));
    if (!live.asking.empty()) {
      append(lines,
             at_most(wrapped({{text::revealed(ui_.say(live.asking)), Tone::warning, Face::bold}},
                             room.width),
                     4, room.width));
    }
    add_part(lines,
             conversation_lines(ui_, run->entries,
                                {room.width, room.height - static_cast<int>(lines.size()) - 1}));
  }
  return lines;
}

// Its diff once it is Done with changes, and otherwise what the agent has said.
Lines Preview::of_work(const app::TaskView& view, Size room) {
  const Task& task = view.task;
  const bool shows_diff = task.status == Status::done && task.footprint == Footprint::some;
  const std::string state =
      label(task.id) + ' ' + std::to_string(task.runs) + describe_result(task).english();
  const app::TaskDiff* diff =
      shows_diff ? diff_.get(ui_, state, call(app::diff_task, task.id, std::nullopt)) : nullptr;
  if (shows_diff && diff == nullptr) {
    return {};
  }
  if (diff == nullptr || diff->offer.diff.files.empty()) {
    const std::string words = task.response.value_or(task.last_words);
    return words.empty()
               ? Lines()
               : markdown_lines(text::first_bytes(words, most_previewed_bytes), room.width);
  }
  Lines lines{{{ui_.say(describe_size(diff->offer.diff.files)), Tone::dim}}};
  for (const Message& caveat : diff->caveats) {
    append(lines, caveat.code() == "target_has_this"
                      ? Lines()
                      : wrapped({{ui_.say(caveat), Tone::warning}}, room.width));
  }
  const auto wanted = static_cast<std::size_t>(top_ + room.height) + 1;
  for (const git::FileDiff& file : diff->offer.diff.files) {
    append(lines, lines.size() < wanted
                      ? file_diff_lines(ui_, file, room.width, wanted - lines.size())
                      : Lines());
  }
  return lines;
}

Lines Preview::of_links(const app::TaskView& view, int width) {
  constexpr std::size_t most = 8;
  if (view.task.after.empty() || view.task.runs > 0) {
    return {};
  }
  std::vector<TaskId> ids = view.waits_for.empty() ? view.task.after : view.waits_for;
  ids.resize(std::min(ids.size(), most));
  Lines lines{{{ui_.say("It comes after"), Tone::dim}}};
  for (const app::TaskView& earlier : app::views_of(ui_.context(), ids)) {
    lines.push_back(spread(
        {{"  " + label(earlier.task.id) + ' ', Tone::accent},
         text::opening_line(earlier.task.prompt, 200)},
        {{ui_.say(title_of(earlier.task)), tone_of(cli::style_of(earlier.task.status))}}, width));
  }
  return lines;
}

Element Preview::draw(Painter& painter, Size size, const app::SessionAtHand& at_hand,
                      const Offers& offers) {
  const app::LiveSession& session = at_hand.session;
  const Line title{
      {text::fit(session_title(ui_, session), 40), Tone::accent, Face::bold},
      {' ' + ui_.say(session.describe_state()), tone_of(cli::style_of(session.state))}};
  // While it works, what it has last said is read again every few seconds.
  const auto moment =
      session.state == app::Activity::working ? now().time_since_epoch() / Seconds(10) : 0;
  const auto* latest = exchange_.get(ui_, session.id() + std::to_string(moment),
                                     call(app::latest_exchange, session.id()));
  return framed(painter, size, title, offers, [&](Size room) {
    Lines lines = wrapped({{os::short_path(session.target.conversation.path) + ' ', Tone::dim},
                           {ui_.say(session.reason), Tone::warning}},
                          room.width);
    for (const std::string& held : at_hand.held) {
      lines.push_back(clipped(
          {{ui_.say("Held") + "  ", Tone::warning}, text::opening_line(held, 200)}, room.width));
    }
    if (latest != nullptr) {
      add_part(lines, exchange_lines({latest->prompt}, room.width, 4));
      add_part(lines, markdown_lines(latest->reply, room.width));
    }
    return lines;
  });
}

}  // namespace cmdq::tui

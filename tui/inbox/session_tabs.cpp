#include "tui/inbox/session_tabs.hpp"

#include "app/outbox/outbox.hpp"
#include "app/transcripts/transcripts.hpp"
#include "cli/print/print.hpp"
#include "core/text/text.hpp"
#include "tui/inbox/page.hpp"
#include "tui/markdown_lines.hpp"
#include "tui/scroll.hpp"
#include "tui/task_entry.hpp"

namespace cmdq::tui {

void SessionTabs::refresh() {
  sessions_.clear();
  std::ranges::transform(app::sessions_at_hand(ui_.context()), std::back_inserter(sessions_),
                         &app::SessionAtHand::session);
  selected_ = current() == nullptr ? "" : current()->id();
}

std::size_t SessionTabs::index() const {
  const auto found = std::ranges::find(sessions_, selected_, &app::LiveSession::id);
  return found == sessions_.end() ? 0 : static_cast<std::size_t>(found - sessions_.begin());
}

const app::LiveSession* SessionTabs::current() const {
  return sessions_.empty() ? nullptr : &sessions_[index()];
}

std::optional<std::string> SessionTabs::folder() const {
  return current() == nullptr ? std::nullopt : std::optional(current()->target.conversation.path);
}

std::string SessionTabs::name_of_session(const std::string& id) const {
  const auto found = std::ranges::find(sessions_, id, &app::LiveSession::id);
  return found == sessions_.end() ? "" : "  " + text::fit(session_title(ui_, *found), 32);
}

Lines SessionTabs::lines_of(const app::LiveSession& session, int width) {
  const Conversation& conversation = session.target.conversation;

  const std::size_t held = app::count_outbox(ui_.context(), conversation.id);
  const auto mode = app::chosen_mode(ui_.context(), conversation.path);
  Lines lines = wrapped(
      {{session_title(ui_, session), Tone::plain, Face::bold},
       {'\n' + os::short_path(conversation.path) + '\n', Tone::dim},
       {ui_.say(session.describe_state()), tone_of(cli::style_of(session.state))},
       {session.reason.empty() ? "" : ": " + ui_.say(session.reason), Tone::warning},
       {" · " + ui_.say("{} mode", name_of(mode.value_or(modes::Mode::review))), Tone::dim},
       {held > 0 ? " · " + ui_.say("{} held", std::to_string(held)) + '\n' : "\n", Tone::dim}},
      width);
  append(lines, markdown_lines((*summaries_)[session.id()], width));
  return lines;
}

Element SessionTabs::draw(Painter& painter, Size size) {
  const int width = size.width - 4;
  Lines tabs;
  for (const app::LiveSession& each : sessions_) {
    const Face face = &each == current() ? Face::marked : Face::regular;
    const Handler select = [this, id = each.id()] { selected_ = id; };
    tabs.push_back(
        {{"● ", tone_of(cli::style_of(each.state))},
         {' ' + text::fit(text::one_line(each.project()), 24) + ' ', Tone::accent, face, select}});
  }
  Lines lines = flowed(tabs, width);
  lines.emplace_back();
  append(lines, current() != nullptr
                    ? lines_of(*current(), width)
                    : wrapped({{ui_.say("No session is live. {} starts one; your own appear once "
                                        "`cmdq setup` has connected Claude Code.",
                                        key_label(ui_.key_of(Action::new_session))),
                                Tone::dim}},
                              width));
  return painter.box({{ui_.say("Sessions"), Tone::accent, Face::bold}},
                     window_on(lines, top_, size.height - 2), size, true);
}

void SessionTabs::ask_for_progress(const std::string& id) {
  const std::string waiting = ui_.say("Asking the model…");
  if (std::exchange((*summaries_)[id], waiting) != waiting) {
    Call asking = call(app::summarize_progress, id)
                      .then([summaries = summaries_, id](const app::Progress& progress) {
                        (*summaries)[id] = progress.summary;
                      });
    asking.if_refused = [summaries = summaries_, id] { summaries->erase(id); };
    asking.may_be_cut_off = true;
    ui_.run(asking);
  }
}

Offers SessionTabs::offers() {
  if (current() == nullptr) {
    return {};
  }
  const std::string id = current()->id();
  const Handler write = [&ui = ui_, session = *current()] { write_to_session(ui, session); };
  const auto turn = [this](std::size_t by) {
    return [this, by] { selected_ = sessions_[(index() + by) % sessions_.size()].id(); };
  };
  return {{"enter", ui_.say("Message"), write},
          {"W", ui_.say("Progress"), [this, id] { ask_for_progress(id); }},
          {"g", ui_.say("Go there"), [this, id] { jump_to(id); }},
          {"tab", ui_.say("Next session"), turn(1), sessions_.size() > 1},
          unlisted({"right", "", turn(1)}),
          unlisted({"left", "", turn(sessions_.size() - 1)}),
          unlisted({"shift+tab", "", turn(sessions_.size() - 1)})};
}

bool SessionTabs::has_one_asking() const {
  return std::ranges::any_of(sessions_, [](const app::LiveSession& session) {
    return session.terminal && session.state == app::Activity::needs_input;
  });
}

void SessionTabs::jump_to(const std::string& id) {
  const auto session = std::ranges::find(sessions_, id, &app::LiveSession::id);
  if (session == sessions_.end()) {
    throw std::runtime_error(ui_.say("That session has ended."));
  }
  go_to_session(ui_, *session);
}

void SessionTabs::take(const Key& key) {
  top_ += rows_to_move(key, 10, 1000).value_or(0);
}

}  // namespace cmdq::tui

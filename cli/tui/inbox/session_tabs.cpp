#include "cli/tui/inbox/session_tabs.hpp"

#include <algorithm>

#include "cli/inbox/turns.hpp"
#include "cli/named_session.hpp"
#include "cli/tui/cards.hpp"
#include "cli/tui/inbox/page.hpp"
#include "cli/tui/markdown_lines.hpp"
#include "cli/tui/scroll.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

std::string id_of(const Addressee& session) {
  return session.target.conversation.session_id.value_or("");
}

}  // namespace

void SessionTabs::refresh() {
  sessions_ = live_sessions(desk_.context());
  // One that is stuck at its start, or closed until a reset, is the person's business too.
  for (Addressee& each : all_terminals(desk_.context())) {
    if (std::ranges::count(sessions_, id_of(each), id_of) == 0) {
      sessions_.push_back(std::move(each));
    }
  }
  std::ranges::sort(sessions_, {},
                    [](const Addressee& each) { return std::pair(each.project(), id_of(each)); });
  selected_ = current() == nullptr ? "" : id_of(*current());
}

std::size_t SessionTabs::index() const {
  const auto found = std::ranges::find(sessions_, selected_, id_of);
  return found == sessions_.end() ? 0 : static_cast<std::size_t>(found - sessions_.begin());
}

const Addressee* SessionTabs::current() const {
  return sessions_.empty() ? nullptr : &sessions_[index()];
}

std::optional<std::string> SessionTabs::folder() const {
  return current() == nullptr ? std::nullopt : std::optional(current()->target.conversation.path);
}

std::string SessionTabs::name_of_session(const std::string& id) const {
  const auto found = std::ranges::find(sessions_, id, id_of);
  return found == sessions_.end()
             ? ""
             : "  " + (found->title.empty() ? short_id(Agent::claude, id)
                                            : text::opening_line(found->title, 24));
}

Lines SessionTabs::lines_of(const Addressee& session, int width) {
  const Conversation& conversation = session.target.conversation;
  const Styled state = session.describe_state();
  const std::size_t held = desk_.store().outbox_of(conversation.id).entries.size();
  const auto mode = chosen_mode(desk_.context(), conversation.path);
  Lines lines = wrapped(
      {{session.title.empty() ? desk_.say("New session") : session.title, Tone::plain, Face::bold},
       {'\n' + short_path(conversation.path) + " · " + short_id(Agent::claude, id_of(session)) +
            '\n',
        Tone::dim},
       {desk_.language().retell(state.text), tone_of(state.style)},
       {session.reason.empty() ? "" : ": " + desk_.language().retell(session.reason),
        Tone::warning},
       {" · " + desk_.say("{} mode", name_of(mode.value_or(modes::Mode::review))), Tone::dim},
       {held > 0 ? " · " + desk_.say("{} held", std::to_string(held)) + '\n' : "\n", Tone::dim}},
      width);
  append(lines, markdown_lines((*summaries_)[id_of(session)], width));
  return lines;
}

Element SessionTabs::draw(Painter& painter, Size size) {
  const int width = size.width - 4;
  Lines tabs;
  for (const Addressee& each : sessions_) {
    const Face face = &each == current() ? Face::marked : Face::regular;
    const Handler select = [this, id = id_of(each)] { selected_ = id; };
    tabs.push_back(
        {{"● ", tone_of(each.describe_state().style)},
         {' ' + text::fit(text::one_line(each.project()), 24) + ' ', Tone::accent, face, select}});
  }
  Lines lines = flowed(tabs, width);
  lines.emplace_back();
  append(lines, current() != nullptr
                    ? lines_of(*current(), width)
                    : wrapped({{desk_.say("No session is live. {} starts one; your own appear once "
                                          "`cmdq setup` has connected Claude Code.",
                                          key_label(desk_.key_of(Action::new_session))),
                                Tone::dim}},
                              width));
  for (Line& line : lines) {
    line.insert(line.begin(), gap(1));
  }
  return painter.box({{desk_.say("Sessions"), Tone::accent, Face::bold}},
                     window_on(painter, lines, top_, size.height - 2), size, true);
}

void SessionTabs::ask_for_progress(const std::string& id) {
  const std::string waiting = desk_.say("Asking the model…");
  if (std::exchange((*summaries_)[id], waiting) != waiting) {
    desk_.run({.words = {"progress", id},
               .then = [summaries = summaries_,
                        id](const std::string& output) { (*summaries)[id] = output; },
               .if_refused = [summaries = summaries_, id] { summaries->erase(id); }});
  }
}

Offers SessionTabs::offers() {
  if (current() == nullptr) {
    return {};
  }
  const std::string id = id_of(*current());
  const Handler write = [&desk = desk_, id, name = current()->project()] {
    ask_and_run(desk, {.title = desk.say("Message to {}", name), .kind = Answer::text},
                [&desk, id](const std::string& typed) {
                  return Call{{"tell", id, "-"}, typed, [&desk](const std::string& output) {
                                desk.tell(desk.language().retell(text::trim(output)));
                              }};
                });
  };
  const auto turn = [this](std::size_t by) {
    return [this, by] { selected_ = id_of(sessions_[(index() + by) % sessions_.size()]); };
  };
  return {{"enter", desk_.say("Message"), write},
          {"W", desk_.say("Progress"), [this, id] { ask_for_progress(id); }},
          {"g", desk_.say("Go there"), [this, id] { jump_to(id); }},
          {"tab", desk_.say("Next session"), turn(1), sessions_.size() > 1},
          unlisted({"right", "", turn(1)}),
          unlisted({"left", "", turn(sessions_.size() - 1)}),
          unlisted({"shift+tab", "", turn(sessions_.size() - 1)})};
}

bool SessionTabs::has_one_asking() const {
  return std::ranges::any_of(sessions_, [](const Addressee& session) {
    return session.terminal && session.state == "needs_input";
  });
}

void SessionTabs::jump_to(const std::string& id) {
  const auto session = std::ranges::find(sessions_, id, id_of);
  const auto terminal = session == sessions_.end() ? std::nullopt : session->terminal;
  desk_.run_in_front(terminal && !terminal->is_adopted ? Words{"term", "open", label(terminal->id)}
                                                       : Words{"term", "jump", id});
}

void SessionTabs::take(const Key& key) {
  top_ += rows_to_move(key, 10, 1000).value_or(0);
}

}  // namespace cmdq::cli::tui

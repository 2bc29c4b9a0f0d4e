#include <deque>

#include "app/input.hpp"
#include "app/outbox/outbox.hpp"
#include "app/transcripts/transcripts.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {

std::vector<SessionAtHand> sessions_at_hand(Context& context) {
  std::vector<LiveSession> sessions = live_sessions(context);
  // One that is stuck at its start, or closed until a reset, is the person's business too.
  for (LiveSession& each : all_terminals(context)) {
    if (std::ranges::count(sessions, each.id(), &LiveSession::id) == 0) {
      sessions.push_back(std::move(each));
    }
  }
  std::ranges::sort(sessions, {},
                    [](const LiveSession& each) { return std::pair(each.project(), each.id()); });
  const bool lacks_a_title =
      std::ranges::any_of(sessions, &std::string::empty, &LiveSession::title);
  const auto saved =
      lacks_a_title ? list_sessions(context, {.only_live = true}) : std::vector<history::Listed>();
  const auto outboxes =
      sessions.empty() ? std::vector<OutboxView>() : list_outboxes(context, std::nullopt);
  std::vector<SessionAtHand> found;
  for (LiveSession& session : sessions) {
    for (const history::Listed& listed : saved) {
      session.title = session.title.empty() && listed.session.id == session.id()
                          ? listed.session.title
                          : session.title;
    }
    SessionAtHand& each = found.emplace_back(SessionAtHand{std::move(session)});
    for (const OutboxView& view : outboxes) {
      if (view.conversation.session_id == each.session.id()) {
        std::ranges::transform(view.outbox.entries, std::back_inserter(each.held),
                               &outbox::Entry::text);
      }
    }
  }
  return found;
}

Exchange latest_exchange(Context& context, const std::string& session) {
  constexpr std::size_t most_bytes = 8000;
  Exchange latest;
  try {
    Transcript(context, session)
        .history()
        .read({.on_question =
                   [&](const history::Question& question) {
                     latest = {std::string(text::first_bytes(question.text, most_bytes))};
                     return true;
                   },
               .on_reply =
                   [&](std::string_view part) {
                     latest.reply = text::first_bytes(part, most_bytes);
                   }});
  } catch (const std::exception&) {
    return {};  // It has only just begun, or the client has deleted it.
  }
  return latest;
}

std::vector<Asked> read_history(Context& context, const std::string& session,
                                const std::optional<std::string>& questions) {
  constexpr std::size_t most_bytes = 64'000;
  std::deque<Asked> found;
  Transcript(context, session)
      .history()
      .read(parse_questions(questions.value_or("all")),
            {.on_question =
                 [&](const history::Question& question) {
                   found.push_back({question.number,
                                    question.at,
                                    {std::string(text::first_bytes(question.text, most_bytes))}});
                   found.erase(found.begin(), found.begin() + (found.size() > 200 ? 1 : 0));
                   return true;
                 },
             .on_reply =
                 [&](std::string_view part) {
                   std::string& reply = found.back().exchange.reply;
                   reply.append(reply.empty() || reply.size() >= most_bytes ? "" : "\n\n");
                   reply.append(
                       text::first_bytes(part, most_bytes - std::min(reply.size(), most_bytes)));
                 }});
  return {found.begin(), found.end()};
}

std::vector<history::Listed> search_sessions(Context& context,
                                             const std::optional<std::string>& directory,
                                             const std::optional<std::string>& words) {
  auto sessions = list_sessions(
      context,
      {directory ? std::optional(parse_past_project(context.caller, *directory)) : std::nullopt,
       words});
  sessions.resize(std::min<std::size_t>(sessions.size(), 200));
  return sessions;
}

Exchange lead_up_to(Context& context, inbox::CardId id) {
  const auto card = context.store().find_card(id);
  return card && card->session_id ? latest_exchange(context, *card->session_id) : Exchange();
}

}  // namespace cmdq::app

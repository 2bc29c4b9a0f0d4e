#include "app/sessions/live_sessions.hpp"

#include "app/terminals/panes.hpp"
#include "core/agents/client.hpp"
#include "core/engine/terminals.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::app {
namespace {

using Fits = std::function<bool(const LiveSession&)>;

bool is_same_name(const std::string& name, const std::string& typed) {
  return !name.empty() && text::folded(name) == text::folded(text::one_line(typed));
}

std::string list_of(const std::vector<LiveSession>& choices) {
  std::string lines;
  for (const LiveSession& each : choices) {
    const Conversation& conversation = each.target.conversation;
    lines.append("\n  ")
        .append(each.terminal ? label(each.terminal->id)
                              : short_id(Agent::claude, conversation.session_id.value_or("")))
        .append("  ")
        .append(os::short_path(conversation.path))
        .append(each.title.empty() ? "" : "  " + text::opening_line(each.title, 50));
  }
  return lines;
}

std::optional<std::string> session_named(Context& context, const std::string& typed) {
  try {
    return find_named_session(context, typed).target.conversation.session_id;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// From the most exact to the least.
std::vector<Fits> ways_to_name(const Caller& caller, const std::string& typed) {
  constexpr std::size_t shortest_id = 4;
  const std::string id = text::lower(text::trim(typed));
  return {
      [id](const LiveSession& each) { return each.terminal && label(each.terminal->id) == id; },
      [typed](const LiveSession& each) {
        return each.terminal && is_same_name(each.terminal->name, typed);
      },
      [typed, path = engine::resolved(caller.path_to(typed).native())](const LiveSession& each) {
        return is_same_name(each.project(), typed) ||
               (!typed.empty() && each.target.conversation.path == path);
      },
      [typed](const LiveSession& each) { return is_same_name(each.title, typed); },
      [id](const LiveSession& each) {
        return id.size() >= shortest_id &&
               each.target.conversation.session_id.value_or("").starts_with(id);
      }};
}

std::optional<LiveSession> only_one(const std::vector<LiveSession>& choices, const Fits& fits,
                                    const std::string& typed) {
  std::vector<LiveSession> found;
  std::ranges::copy_if(choices, std::back_inserter(found), fits);
  if (found.size() > 1) {
    throw BadInput(message("ambiguous_name", "\"{}\" could be any of these. Name one by its id:{}",
                           typed, list_of(found)));
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace

Message LiveSession::describe_state() const {
  const std::array titles{phrase("Starting"), phrase("Idle"),
                          phrase("Working"),  phrase("Needs you"),
                          phrase("Limited"),  describe_wait(terminal.value_or(Terminal()))};
  return titles.at(static_cast<std::size_t>(state));
}

LiveSession describe_terminal(Context& context, const Terminal& terminal) {
  LiveSession found{
      .target = engine::target_of(context.store(), terminal.conversation),
      .title = shown_name(terminal),
      .state = from_name<Activity>(name_of(terminal.phase)).value_or(Activity::starting),
      .terminal = terminal};
  if (is_stuck(terminal, now())) {
    found.state = Activity::needs_input;
    found.reason = why_stuck(context, terminal);
  } else if ((terminal.resets_at && terminal.has_process()) || terminal.phase == Phase::closing) {
    found.state = Activity::limited;
    found.reason = message("continues_after_reset", "continues after the reset at {}",
                           text::local_minute(terminal.resets_at.value_or(now()), now()));
  }
  return found;
}

std::vector<LiveSession> all_terminals(Context& context) {
  std::vector<LiveSession> found;
  for (const Terminal& terminal : context.store().terminals()) {
    found.push_back(describe_terminal(context, terminal));
  }
  return found;
}

std::vector<LiveSession> live_sessions(Context& context) {
  std::vector<LiveSession> found;
  std::set<std::optional<std::string>> in_terminals;
  for (const Terminal& terminal : context.store().terminals()) {
    if (!terminal.is_adopted && terminal.phase != Phase::starting && engine::is_alive(terminal)) {
      found.push_back(describe_terminal(context, terminal));
      in_terminals.insert(terminal.conversation.session_id);
    }
  }
  for (const engine::Session& session : open_sessions(context)) {
    if (session.state != board::SessionState::ended && !in_terminals.contains(session.id)) {
      const engine::Home home{Agent::claude, agents::claude_home(session.home)};
      found.push_back(
          {.target = engine::target_of(context.store(), home, session.id, session.path),
           .title = session.title,
           .state = from_name<Activity>(name_of(session.state)).value_or(Activity::idle)});
    }
  }
  std::ranges::stable_sort(found, {}, &LiveSession::project);
  return found;
}

std::optional<LiveSession> match(Context& context, const std::vector<LiveSession>& choices,
                                 const std::string& typed) {
  for (const Fits& fits : ways_to_name(context.caller, typed)) {
    if (auto found = only_one(choices, fits, typed)) {
      return found;
    }
  }
  // Last, since it searches the clients' directories.
  const auto session = choices.empty() ? std::nullopt : session_named(context, typed);
  const Fits is_that_session = [&](const LiveSession& each) {
    return session && each.target.conversation.session_id == session;
  };
  return only_one(choices, is_that_session, typed);
}

LiveSession pick(Context& context, const std::vector<LiveSession>& choices,
                 const std::string& typed, const Message& what) {
  if (auto found = match(context, choices, typed)) {
    return std::move(*found);
  }
  throw BadInput(message("no_such_name", "there is no {} \"{}\"{}", what, typed,
                         choices.empty()
                             ? message("nor_any_other", ", nor any other.")
                             : message("choices_are", ". There are:{}", list_of(choices))));
}

LiveSession pick_live_session(Context& context, const std::string& typed) {
  return pick(context, live_sessions(context), typed, phrase("live session"));
}

}  // namespace cmdq::app

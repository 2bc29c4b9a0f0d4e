#include "cli/live/addressee.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "cli/named_session.hpp"
#include "core/agents/claude/session_file.hpp"
#include "core/language/refusal.hpp"
#include "core/live/sessions.hpp"
#include "core/live/terminals.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using Fits = std::function<bool(const Addressee&)>;

bool is_same_name(const std::string& name, const std::string& typed) {
  return !name.empty() && text::folded(name) == text::folded(text::one_line(typed));
}

std::string list_of(const std::vector<Addressee>& choices) {
  std::string lines;
  for (const Addressee& each : choices) {
    const Conversation& conversation = each.target.conversation;
    lines.append("\n  ")
        .append(each.terminal ? label(each.terminal->id)
                              : short_id(Agent::claude, conversation.session_id.value_or("")))
        .append("  ")
        .append(short_path(conversation.path))
        .append(each.title.empty() ? "" : "  " + text::opening_line(each.title, 50));
  }
  return lines;
}

std::optional<std::string> session_named(Context& context, const std::string& typed) {
  try {
    return find_named_session(context.store(), typed).target.conversation.session_id;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// From the most exact to the least.
std::vector<Fits> ways_to_name(const std::string& typed) {
  constexpr std::size_t shortest_id = 4;
  const std::string id = text::lower(text::trim(typed));
  return {[id](const Addressee& each) { return each.terminal && label(each.terminal->id) == id; },
          [typed](const Addressee& each) {
            return each.terminal && is_same_name(each.terminal->name, typed);
          },
          [typed](const Addressee& each) {
            return is_same_name(each.project(), typed) ||
                   (!typed.empty() && each.target.conversation.path ==
                                          live::resolved(os::expand_home(typed).native()));
          },
          [typed](const Addressee& each) { return is_same_name(each.title, typed); },
          [id](const Addressee& each) {
            return id.size() >= shortest_id &&
                   each.target.conversation.session_id.value_or("").starts_with(id);
          }};
}

std::optional<Addressee> only_one(const std::vector<Addressee>& choices, const Fits& fits,
                                  const std::string& typed) {
  std::vector<Addressee> found;
  std::ranges::copy_if(choices, std::back_inserter(found), fits);
  if (found.size() > 1) {
    throw BadInput(message("ambiguous_name", "\"{}\" could be any of these. Name one by its id:{}",
                           typed, list_of(found)));
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace

std::string Addressee::project() const {
  return project_name(target.conversation.path);
}

Styled Addressee::describe_state() const {
  if (terminal && terminal->phase == Phase::waiting_limit) {
    return {describe_wait(*terminal).english(), Style::yellow};
  }
  if (state == "working") {
    return {"Working", Style::cyan};
  }
  if (state == "needs_input" || state == "limited") {
    return {state == "limited" ? "Limited" : "Needs you", Style::yellow};
  }
  return {state == "idle" ? "Idle" : "Starting"};
}

Addressee describe(Context& context, const Terminal& terminal) {
  Addressee found{
      .target = live::target_of(context.store(), terminal.conversation),
      .title = shown_name(terminal),
      .state = name_of(terminal.phase == Phase::opening ? Phase::starting : terminal.phase),
      .terminal = terminal};
  if (is_stuck(terminal, now())) {
    found.state = name_of(Phase::needs_input);
    found.reason = likely_cause(context, terminal);
  } else if ((terminal.resets_at && terminal.has_process()) || terminal.phase == Phase::closing) {
    found.state = name_of(board::SessionState::limited);
    found.reason = "continues after the reset at " +
                   text::local_minute(terminal.resets_at.value_or(now()), now());
  }
  return found;
}

std::vector<Addressee> all_terminals(Context& context) {
  std::vector<Addressee> found;
  for (const Terminal& terminal : context.store().terminals()) {
    found.push_back(describe(context, terminal));
  }
  return found;
}

std::vector<Addressee> live_sessions(Context& context) {
  std::vector<Addressee> found;
  std::set<std::optional<std::string>> in_terminals;
  for (const Terminal& terminal : context.store().terminals()) {
    if (!terminal.is_adopted && terminal.phase != Phase::starting && live::is_alive(terminal)) {
      found.push_back(describe(context, terminal));
      in_terminals.insert(terminal.conversation.session_id);
    }
  }
  for (const live::Session& session :
       live::settle_sessions(live::read_board(context.paths()), now())) {
    if (session.state != board::SessionState::ended && !in_terminals.contains(session.id)) {
      const live::Home home{Agent::claude, live::resolved(session.home)};
      found.push_back({.target = live::target_of(context.store(), home, session.id, session.path),
                       .title = session.title,
                       .state = name_of(session.state)});
    }
  }
  std::ranges::stable_sort(found, {}, &Addressee::project);
  return found;
}

std::optional<Addressee> match(Context& context, const std::vector<Addressee>& choices,
                               const std::string& typed) {
  for (const Fits& fits : ways_to_name(typed)) {
    if (auto found = only_one(choices, fits, typed)) {
      return found;
    }
  }
  // Last, since it searches the clients' directories.
  const auto session = choices.empty() ? std::nullopt : session_named(context, typed);
  const Fits is_that_session = [&](const Addressee& each) {
    return session && each.target.conversation.session_id == session;
  };
  return only_one(choices, is_that_session, typed);
}

Addressee pick(Context& context, const std::vector<Addressee>& choices, const std::string& typed,
               const std::string& what) {
  if (auto found = match(context, choices, typed)) {
    return std::move(*found);
  }
  throw BadInput(message("no_such_name", "there is no {} \"{}\"{}", phrase(what), typed,
                         choices.empty()
                             ? message("nor_any_other", ", nor any other.")
                             : message("choices_are", ". There are:{}", list_of(choices))));
}

std::string project_name(const std::string& path) {
  const std::string name = os::Path(path).filename();
  return name.empty() ? path : name;
}

std::string shown_name(const Terminal& terminal) {
  if (!terminal.name.empty()) {
    return terminal.name;
  }
  return terminal.title.empty() ? "New session" : terminal.title;
}

std::string mention(const Terminal& terminal) {
  return label(terminal.id) + " (" + text::fit(shown_name(terminal), 40) + ")";
}

Message describe_wait(const Terminal& terminal) {
  return message("resumes_at", "Waiting for reset · resumes {}",
                 text::local_minute(terminal.resets_at.value_or(now()), now()));
}

std::string likely_cause(Context& context, const Terminal& terminal) {
  const std::string screen =
      text::lower(tmux_for(context, terminal).screen(tmux_session(terminal)));
  if (text::contains(screen, "trust this folder")) {
    return "Claude asks whether you trust this folder";
  }
  if (agents::claude::read_session_file(context.store().account(terminal.conversation.account).home,
                                        terminal.pid)) {
    return "the plugin has not loaded; `cmdq doctor` may say why";
  }
  return "its session has not started; Claude may be asking about trust, a login or its set-up";
}

std::string tmux_session(const Terminal& terminal) {
  return label(terminal.id) + '-' + std::to_string(terminal.opened_at.time_since_epoch().count());
}

tmux::Server tmux_for(Context& context, const Terminal& terminal) {
  return {context.paths(), terminal.search_path + ':' + os::env("PATH").value_or("")};
}

void update_bar(Context& context, const Terminal& terminal) {
  if (terminal.has_process() && !terminal.is_adopted) {
    tmux_for(context, terminal)
        .label(tmux_session(terminal), label(terminal.id) + ' ' + shown_name(terminal),
               project_name(terminal.conversation.path));
  }
}

}  // namespace cmdq::cli

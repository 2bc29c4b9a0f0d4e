#include "app/terminals/terminals.hpp"

#include "app/terminals/launch.hpp"
#include "app/terminals/panes.hpp"
#include "app/terminals/upkeep.hpp"
#include "core/engine/terminals.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

// Throws if its client has failed.
Message describe_leaving(Context& context, const Terminal& before, WallTime since) {
  list_terminals(context);
  if (const auto terminal = context.store().find_terminal(before.id)) {
    return terminal->phase == Phase::waiting_limit
               ? joined({verbatim(mention(*terminal)), describe_wait(*terminal)}, ": ")
               : message("terminal_runs_on", "{} runs on. `cmdq term open {}` returns to it.",
                         mention(*terminal), label(before.id));
  }
  for (const Event& event : context.store().events()) {
    if (event.at >= since && event.title.mentions("ended_unexpectedly") &&
        text::contains(event.title.english(), ' ' + label(before.id) + " (")) {
      throw Refusal(message("claude_ended", "Claude ended unexpectedly: {}", event.detail));
    }
  }
  return message("terminal_has_ended", "Terminal {} has ended.", label(before.id));
}

std::vector<LiveSession> one_or_all(Context& context, const std::optional<std::string>& which) {
  context.caller.require_outside_run();
  const std::vector<LiveSession> terminals = list_terminals(context);
  return which ? std::vector{pick(context, terminals, *which, phrase("terminal"))} : terminals;
}

}  // namespace

LiveSession await_start(Context& context, const Terminal& opened) {
  os::poll_until(usual_start, [&] {
    const auto terminal = context.store().find_terminal(opened.id);
    return !terminal || terminal->phase != Phase::starting || is_stuck(*terminal, now()) ||
           !engine::is_alive(*terminal);
  });
  describe_leaving(context, opened, opened.since);
  const auto terminal = context.store().find_terminal(opened.id);
  if (!terminal) {
    throw Refusal(message("ended_at_once", "it ended as soon as it had started."));
  }
  return describe_terminal(context, *terminal);
}

Message describe_background(const LiveSession& started) {
  const Terminal terminal = started.terminal.value_or(Terminal());
  return message("runs_in_background",
                 "{} runs in the background in {}. `cmdq term open {}` goes there.",
                 mention(terminal), os::short_path(terminal.conversation.path), label(terminal.id));
}

Message attach_terminal(Context& context, const Terminal& terminal) {
  context.caller.require_outside_run();
  tmux_for(context, terminal).attach(tmux_session(terminal));
  return describe_leaving(context, terminal, terminal.since);
}

void jump_to_session(Context& context, const std::string& session) {
  context.caller.require_person();
  const LiveSession picked = pick_live_session(context, session);
  if (picked.terminal && !picked.terminal->is_adopted) {
    tmux_for(context, *picked.terminal).attach(tmux_session(*picked.terminal));
    return;
  }
  const auto sessions = open_sessions(context);
  const auto found = std::ranges::find(sessions, picked.id(), &engine::Session::id);
  const auto program = os::find_program("tmux", context.caller.search_path());
  if (found == sessions.end() || found->tmux_pane.empty() || !program) {
    throw Refusal(
        message("not_in_tmux", "that session is not in tmux, so it has no pane to jump to."));
  }
  if (!tmux::show_own_pane(*program, found->tmux_pane, found->pid)) {
    throw Refusal(message("other_tmux_server", "that session is in pane {} of another tmux server.",
                          found->tmux_pane));
  }
}

std::vector<LiveSession> list_terminals(Context& context) {
  if (!context.store().terminals().empty() && !context.caller.is_run()) {
    const os::Fd turn = lock_terminals(context);
    bury_dead_terminals(context);
  }
  return all_terminals(context);
}

std::vector<Terminal> surviving_terminals(Context& context) {
  std::vector<Terminal> terminals = context.store().terminals();
  std::erase_if(terminals, [](const Terminal& each) {
    return each.has_process() && !engine::is_alive(each) && !each.resets_at;
  });
  return terminals;
}

Terminal named_terminal(Context& context, const std::string& which) {
  return pick(context, list_terminals(context), which, phrase("terminal"))
      .terminal.value_or(Terminal());
}

LiveSession rename_terminal(Context& context, const std::string& which, const std::string& name) {
  context.caller.require_outside_run();
  Terminal terminal = named_terminal(context, which);
  context.edit_quietly([&](store::Store& store) {
    const auto current = store.find_terminal(terminal.id);
    if (!current) {
      throw Refusal(message("terminal_just_ended", "that terminal has just ended."));
    }
    terminal = *current;
    terminal.name = checked_terminal_name(name);
    store.save(terminal);
  });
  update_bar(context, terminal);
  return describe_terminal(context, terminal);
}

std::vector<LiveSession> kill_terminals(Context& context, const std::optional<std::string>& which) {
  std::vector<LiveSession> chosen = one_or_all(context, which);
  const auto is_persons_own = [](const LiveSession& each) {
    return each.terminal && each.terminal->is_adopted && each.terminal->has_process();
  };
  if (std::erase_if(chosen, is_persons_own) > 0 && which) {
    throw Refusal(message("not_our_terminal",
                          "cmdq did not open that session, so it does not end it. `cmdq term "
                          "cancel-resume` has it left alone."));
  }
  if (!which && !chosen.empty()) {
    context.caller.require_consent(message("ends_terminals", "That ends {}, and the work in them.",
                                           counted(chosen.size(), "terminal")));
  }
  const os::Fd turn = lock_terminals(context);
  for (const LiveSession& each : chosen) {
    end_terminal(context, each.terminal.value_or(Terminal()).id);
  }
  return chosen;
}

std::vector<LiveSession> cancel_resuming(Context& context,
                                         const std::optional<std::string>& which) {
  std::vector<LiveSession> chosen = one_or_all(context, which);
  if (std::erase_if(chosen,
                    [](const LiveSession& each) {
                      return !each.terminal || !each.terminal->resets_at;
                    }) > 0 &&
      which) {
    throw Refusal(message("terminal_not_waiting", "that terminal is not waiting for a reset."));
  }
  const os::Fd turn = lock_terminals(context);
  for (const LiveSession& each : chosen) {
    cancel_continuation(context, each.terminal.value_or(Terminal()).id);
  }
  return chosen;
}

void paste_attachments(Context& context, TerminalId id, const std::string& numbers) {
  context.caller.require_person();
  const Terminal terminal = context.store().find_terminal(id).value_or(Terminal());
  if (terminal.phase != Phase::idle && terminal.phase != Phase::working) {
    throw Refusal(message("dialog_is_open",
                          "Claude has a dialog open, which would take that for an answer."));
  }
  tmux_for(context, terminal)
      .paste(tmux_session(terminal),
             with_attachments(numbers.empty() ? "[attach] " : "[attach:" + numbers + "] ",
                              context.store().attachments_of(terminal.conversation.id),
                              context.paths()));
}

}  // namespace cmdq::app

#include "app/terminals/upkeep.hpp"

#include "app/outbox/delivery.hpp"
#include "app/sessions/attaching.hpp"
#include "app/terminals/launch.hpp"
#include "app/terminals/panes.hpp"
#include "app/terminals/terminals.hpp"
#include "app/terminals/unsent_text.hpp"
#include "core/agents/interactive/prompt_box.hpp"
#include "core/agents/interactive/transcript_end.hpp"
#include "core/engine/terminals.hpp"
#include "core/language/refusal.hpp"
#include "core/os/lock.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

using TerminalChange = std::function<void(store::Store&, Terminal&)>;

// To its row as it is now, since its plugin writes to that too.
void change_terminal(Context& context, TerminalId id, const TerminalChange& apply) {
  context.edit_quietly([&](store::Store& store) {
    if (auto terminal = store.find_terminal(id)) {
      apply(store, *terminal);
    }
  });
}

Event event_of(const Terminal& terminal, EventKind kind, const Message& what, Message detail) {
  return {.at = now(),
          .kind = kind,
          .task = terminal.task,
          .path = terminal.conversation.path,
          .title = message("terminal_event", "Terminal {}{}", mention(terminal), what),
          .detail = std::move(detail)};
}

void end_process(Context& context, const Terminal& terminal) {
  const auto alive = [&] {
    return engine::is_alive(terminal) ? std::vector<pid_t>{terminal.pid} : std::vector<pid_t>();
  };
  if (!os::end_processes(alive, Seconds(5))) {
    throw Refusal(message("process_stays", "process {} does not end.", terminal.pid));
  }
  tmux_for(context, terminal).remove(tmux_session(terminal));
}

// Unset if it ended well, as tmux keeps only the screen of one that did not.
std::optional<std::string> take_last_words(Context& context, const Terminal& terminal) {
  try {
    const tmux::Server tmux = tmux_for(context, terminal);
    const std::string session = tmux_session(terminal);
    std::string screen;
    os::poll_until(Seconds(1), [&] {
      tmux.collect_ended();
      screen = tmux.screen(session);
      return screen.empty() || text::contains(screen, "Pane is dead");
    });
    tmux.remove(session);
    std::vector<std::string> lines = text::split(screen, '\n');
    std::erase_if(lines, text::is_blank);
    constexpr std::ptrdiff_t most = 3;
    lines.erase(lines.begin(), lines.end() - std::min(most, std::ssize(lines)));
    return lines.empty() ? std::nullopt
                         : std::optional(text::opening_line(text::join(lines, " "), 300));
  } catch (const std::runtime_error&) {
    return std::nullopt;  // There is no tmux to ask.
  }
}

void wait_for_reset(store::Store& store, Terminal& terminal) {
  enter(terminal, Phase::waiting_limit, now());
  if (const auto transcript =
          engine::find_transcript(engine::target_of(store, terminal.conversation))) {
    const auto mode = agents::mode_at_exit(*transcript);
    terminal.permission_mode = mode ? mode : terminal.permission_mode;
  }
  if (auto task = engine::task_of(store, terminal); task && task->status == Status::done) {
    conclude(*task, Status::waiting_limit,
             message("terminal_met_limit", "its terminal met a usage limit"), now());
    store.save(*task);
    terminal.has_task_waiting = true;
  }
  store.save(terminal);
  Event event = event_of(
      terminal, EventKind::limit, after_colon(describe_wait(terminal)),
      message("prevent_resume", "`cmdq term cancel-resume {}` prevents that.", label(terminal.id)));
  event.until = terminal.resets_at;
  store.insert(event);
}

void bury(Context& context, const Terminal& dead) {
  const auto last_words = dead.is_adopted ? std::nullopt : take_last_words(context, dead);
  change_terminal(context, dead.id, [&](store::Store& store, Terminal& terminal) {
    if (terminal.resets_at) {
      wait_for_reset(store, terminal);
      return;
    }
    if (last_words) {
      store.insert(event_of(terminal, EventKind::interrupted,
                            message("ended_unexpectedly", " ended unexpectedly"),
                            verbatim(*last_words)));
    }
    drop_terminal(store, terminal,
                  message("terminal_ended_early", "its terminal ended before it could continue"));
  });
}

// It is continued in place after the reset, which the client's menu would prevent.
void keep_open(Context& context, TerminalId id) {
  std::optional<Terminal> in_menu;
  change_terminal(context, id, [&](store::Store& store, Terminal& terminal) {
    if (std::exchange(terminal.must_close, false) && terminal.phase == Phase::needs_input) {
      in_menu = terminal;
    }
    store.save(terminal);
  });
  if (in_menu) {
    tmux_for(context, *in_menu).press_escape(tmux_session(*in_menu));
  }
}

void close_for_limit(Context& context, const Terminal& limited) {
  const TerminalId id = limited.id;
  // One that is closing already has had its text kept.
  const std::string box =
      limited.phase == Phase::closing ? "" : ask_for_prompt_box(context.paths(), limited);
  if (agents::has_hidden_content(box)) {
    keep_open(context, id);
    return;
  }
  std::optional<Terminal> closing;
  change_terminal(context, id, [&](store::Store& store, Terminal& terminal) {
    if (!terminal.resets_at) {
      return;  // It has just begun another turn.
    }
    keep_unsent_text(context.paths(), terminal.conversation.session_id.value_or(""), box);
    enter(terminal, Phase::closing, now());
    store.save(terminal);
    closing = terminal;
  });
  if (!closing) {
    return;
  }
  end_process(context, *closing);
  // The session was idle, so what had been claimed and not confirmed never entered it.
  change_terminal(context, id, [](store::Store& store, Terminal& terminal) {
    outbox::Outbox outbox = store.outbox_of(terminal.conversation.id);
    std::vector<outbox::EntryId> claimed;
    for (const outbox::Entry& entry : outbox.entries) {
      if (entry.delivery == outbox::Delivery::sending) {
        claimed.push_back(entry.id);
      }
    }
    take_back(outbox, claimed, "its terminal was closed for a usage limit");
    store.save(terminal.conversation.id, outbox);
  });
  bury(context, *closing);
}

void notify_of_wait(Context& context, const Terminal& waiting) {
  const bool is_watched = tmux_for(context, waiting).is_watched(tmux_session(waiting));
  Message cause =
      waiting.phase == Phase::idle ? phrase("its turn has ended") : phrase("it asks something");
  if (waiting.phase == Phase::starting) {
    cause = why_stuck(context, waiting);
  }
  change_terminal(context, waiting.id, [&](store::Store& store, Terminal& terminal) {
    if (terminal.since != waiting.since) {
      return;
    }
    terminal.owes_notice = false;
    store.save(terminal);
    if (!is_watched) {
      store.insert(
          event_of(terminal, EventKind::needs_input, message("waits_for_you", " waits for you"),
                   message("terminal_needs_you", "{}: {}. `cmdq term open {}` goes there.",
                           project_name(terminal.conversation.path), cause, label(terminal.id))));
    }
  });
}

bool nudge(Context& context, TerminalId id) {
  bool is_done = false;
  change_terminal(context, id, [&](store::Store& store, Terminal& terminal) {
    if (!terminal.resets_at) {
      return;  // It has just gone on by itself.
    }
    outbox::Outbox outbox = store.outbox_of(terminal.conversation.id);
    add_entry(outbox, {.text = context.settings().continuation_prompt,
                       .source = outbox::Source::continuation,
                       .timing = outbox::Timing::next,
                       .held_at = now()});
    store.save(terminal.conversation.id, outbox);
    note_continuation(terminal, now());
    store.save(terminal);
    is_done = true;
  });
  ring_plugins(context.paths());
  return is_done;
}

void reopen(Context& context, TerminalId id) {
  change_terminal(context, id, [&](store::Store& store, Terminal& terminal) {
    const engine::Target target = engine::target_of(store, terminal.conversation);
    transcript_of(store, target);
    if (const auto holder = holder_of(context, terminal.conversation)) {
      throw Refusal(message("session_open_elsewhere", "its session is open in {}.", *holder));
    }
    note_continuation(terminal, now());
    terminal.is_adopted = false;
    terminal.first_prompt = context.settings().continuation_prompt;
    enter(terminal, Phase::opening, now());
    store.save(terminal);
  });
  start_terminal(context, id);
}

bool has_declined_wait(store::Store& store, const Terminal& terminal) {
  const auto transcript = engine::find_transcript(engine::target_of(store, terminal.conversation));
  return transcript && agents::has_declined_wait(*transcript);
}

// True if the session has been continued.
bool take_step(Context& context, Step step, const Terminal& terminal) {
  // The plugin is not told of every way to decline, so the transcript has the last word.
  if ((step == Step::nudge || step == Step::bury) && terminal.resets_at &&
      has_declined_wait(context.store(), terminal)) {
    cancel_continuation(context, terminal.id);
  }
  switch (step) {
    case Step::start:
      start_terminal(context, terminal.id);
      break;
    case Step::notify:
      notify_of_wait(context, terminal);
      break;
    case Step::close:
      close_for_limit(context, terminal);
      break;
    case Step::bury:
      bury(context, terminal);
      break;
    case Step::forget:
      cancel_continuation(context, terminal.id);
      break;
    case Step::nudge:
      return nudge(context, terminal.id);
    case Step::reopen:
      reopen(context, terminal.id);
      return true;
  }
  return false;
}

// Or the broker would have it tried again without end.
void give_up(Context& context, TerminalId id, const Message& cause) {
  change_terminal(context, id, [&](store::Store& store, Terminal& terminal) {
    store.insert(event_of(terminal, EventKind::failed,
                          message("could_not_go_on", " could not go on"), cause));
    if (engine::is_alive(terminal)) {
      leave_limit(terminal);
      terminal.owes_notice = false;
      store.save(terminal);
    } else {
      drop_terminal(
          store, terminal,
          message("terminal_could_not_reopen", "its terminal could not reopen: {}", cause));
    }
  });
}

}  // namespace

os::Fd lock_terminals(Context& context) {
  context.paths().create_state_directories();
  return os::lock_file(context.paths().terminals_lock());
}

void tend_terminals(Context& context) {
  context.caller.require_outside_run();
  const os::Fd turn = lock_terminals(context);
  std::vector<std::string> resumed;
  for (const auto& [terminal, due] :
       engine::due_terminal_steps(context.store(), context.settings())) {
    try {
      if (due.at <= now() && take_step(context, due.step, terminal)) {
        resumed.push_back(mention(terminal));
      }
    } catch (const std::exception& error) {
      give_up(context, terminal.id, why(error));
    }
  }
  if (!resumed.empty()) {
    context.edit_quietly([&](store::Store& store) {
      store.insert(
          Event{.at = now(),
                .kind = EventKind::resumed,
                .title = message("resumed", "{} resumed", counted(resumed.size(), "session")),
                .detail = verbatim(text::join(resumed, ", "))});
    });
  }
  delete_unused_copies(context);
}

void bury_dead_terminals(Context& context) {
  for (const auto& [terminal, due] :
       engine::due_terminal_steps(context.store(), context.settings())) {
    if (due.step == Step::bury || due.step == Step::forget) {
      take_step(context, due.step, terminal);
    }
  }
}

void end_terminal(Context& context, TerminalId id) {
  cancel_continuation(context, id);
  if (const auto terminal = context.store().find_terminal(id)) {
    end_process(context, *terminal);
    change_terminal(context, id,
                    [](store::Store& store, Terminal& ended) { drop_terminal(store, ended); });
  }
  delete_unused_copies(context);
}

void cancel_continuation(Context& context, TerminalId id) {
  change_terminal(context, id, [](store::Store& store, Terminal& terminal) {
    if (terminal.is_adopted || terminal.phase == Phase::waiting_limit) {
      drop_terminal(store, terminal);
      return;
    }
    leave_limit(terminal);
    terminal.owes_notice = false;
    release_task(store, terminal);
    store.save(terminal);
  });
}

void release_task(store::Store& store, Terminal& terminal, const Message& failure) {
  if (auto task = engine::task_of(store, terminal);
      std::exchange(terminal.has_task_waiting, false) && task &&
      task->status == Status::waiting_limit) {
    conclude(*task, failure.empty() ? Status::done : Status::needs_input, failure, now());
    store.save(*task);
  }
}

void drop_terminal(store::Store& store, Terminal terminal, const Message& failure) {
  release_task(store, terminal, failure);
  // A task that the terminal never began must not try to resume a session that was never saved.
  if (const auto task = engine::task_of(store, terminal);
      task && !task->prompt_delivered && begins_its_session(*task) &&
      !engine::find_transcript(engine::target_of(store, terminal.conversation))) {
    terminal.conversation.session_id.reset();
    store.save(terminal.conversation);
  }
  store.erase(terminal);
}

}  // namespace cmdq::app

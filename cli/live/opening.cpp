#include "cli/live/opening.hpp"

#include <algorithm>

#include "cli/live/addressee.hpp"
#include "cli/live/chores.hpp"
#include "cli/live/launch.hpp"
#include "cli/live/outboxes.hpp"
#include "cli/named_session.hpp"
#include "cli/shell.hpp"
#include "cli/watcher.hpp"
#include "core/language/refusal.hpp"
#include "core/live/sessions.hpp"
#include "core/live/situation.hpp"
#include "core/live/terminals.hpp"
#include "core/queue/edits.hpp"
#include "core/store/operations.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

constexpr std::size_t max_name_characters = 80;

// A task may have begun a session, and a session may have got a row, since it was named.
live::Target current_target(store::Store& store, const Opening& opening) {
  const live::Target& named = opening.target;
  if (opening.task) {
    return live::target_of(store, store.task(*opening.task).conversation);
  }
  if (const auto& session = named.conversation.session_id) {
    return live::target_of(store, named.home, *session, named.conversation.path);
  }
  return named;
}

std::optional<Run> run_in(store::Store& store, ConversationId conversation) {
  const std::vector<Run> runs = store.live_runs();
  const auto found = std::ranges::find(runs, conversation, &Run::conversation);
  return found == runs.end() ? std::nullopt : std::optional(*found);
}

std::optional<Terminal> terminal_in(store::Store& store, ConversationId conversation) {
  for (Terminal& terminal : store.terminals()) {
    if (terminal.conversation.id == conversation) {
      return std::move(terminal);
    }
  }
  return std::nullopt;
}

// Returns the task that the person has agreed to stop.
std::optional<TaskId> agree_on_takeover(Context& context, const Opening& opening) {
  store::Store& store = context.store();
  const auto run = run_in(store, current_target(store, opening).conversation.id);
  if (!run) {
    return std::nullopt;
  }
  confirm(label(run->task) + " is running in that session. Opening it ends the run, and " +
              text::count_of(run->background_tasks, "background task") +
              " will stop; the task is then Done, Handed off.",
          context.yes);
  return run->task;
}

// The one that is running there, the one that was named, or the last that the session has had.
std::optional<Task> task_for(store::Store& store, const Opening& opening,
                             ConversationId conversation) {
  if (const auto run = run_in(store, conversation)) {
    return store.find_task(run->task);
  }
  if (opening.task) {
    Task task = store.task(*opening.task);
    if (const auto step = store.candidate(task.id).after; step && has_unsent_text(task)) {
      refuse(task, message("open_earlier_step",
                           "it comes after {} in its chain. Open that, or wait for it.",
                           label(step->id)));
    }
    return task;
  }
  std::vector<Task> tasks = store.tasks_in(conversation);
  std::erase_if(tasks, has_unsent_text);
  const auto last = std::ranges::max_element(tasks, {}, &Task::started_at);
  return last == tasks.end() ? std::nullopt : std::optional(*last);
}

void check_free(Context& context, const live::Target& target, const std::optional<Task>& task) {
  const Conversation& conversation = target.conversation;
  if (!conversation.session_id) {
    return;
  }
  if (const auto holder =
          live::session_holder(context.store().account(conversation.account),
                               *conversation.session_id, live::read_board(context.paths()))) {
    throw Refusal(message("session_held_by_process",
                          "that session is open in {}, and a second process would branch its "
                          "history. End that one first.",
                          *holder));
  }
  if (!task || task->prompt_delivered || !begins_its_session(*task)) {
    transcript_of(context.store(), target);
  }
}

std::string title_for(store::Store& store, const Conversation& conversation,
                      const std::optional<Task>& task) {
  for (const Bookmark& bookmark : store.bookmarks()) {
    if (bookmark.conversation.id == conversation.id) {
      return bookmark.name;
    }
  }
  if (task) {
    return text::opening_line(task->prompt, max_name_characters);
  }
  return conversation.session_id ? "Session " + short_id(Agent::claude, *conversation.session_id)
                                 : "";
}

Terminal claim(Context& context, const Opening& opening, std::optional<TaskId> agreed) {
  store::Store& store = context.store();
  live::Target target = current_target(store, opening);
  target.conversation = live::conversation_for(store, target);
  const Conversation& conversation = target.conversation;
  const auto task = task_for(store, opening, conversation.id);
  if (const auto run = run_in(store, conversation.id)) {
    if (run->task != agreed && !context.yes) {
      throw Refusal(message("task_just_started", "{} has just started in that session. Try again.",
                            label(run->task)));
    }
    stop_live_run(store, run->task, run->stop_reason.value_or(StopReason::handed_off));
  } else {
    check_free(context, target, task);
  }
  // One that is closed until a reset keeps its place, and is continued there then.
  Terminal terminal =
      terminal_in(store, conversation.id)
          .value_or(Terminal{
              .conversation = conversation,
              .task = task ? std::optional(task->id) : std::nullopt,
              .title = title_for(store, conversation, task),
              .opened_at = now(),
              .model = task && has_unsent_text(*task) ? task->options.model : std::nullopt});
  terminal.name = opening.name.value_or(terminal.name);
  terminal.model = opening.model ? opening.model : terminal.model;
  terminal.permission_mode =
      opening.permission_mode ? opening.permission_mode : terminal.permission_mode;
  terminal.search_path = os::env("PATH").value_or("");
  terminal.first_prompt = opening.prompt;
  terminal.is_adopted = false;
  terminal.must_close = false;
  terminal.phase = Phase::opening;
  terminal.since = now();
  const auto shell = this_shell(context, conversation.path);
  if (shell && terminal.id != TerminalId{}) {
    store.save_shell(terminal.id, *shell);
  }
  check_startable(context, terminal);
  with_attachments(opening.prompt.value_or(""), store.attachments_of(conversation.id),
                   context.paths());
  store.save(terminal);
  if (shell) {
    store.save_shell(terminal.id, *shell);
  }
  return terminal;
}

std::string briefing_for(const std::vector<std::string>& neighbours) {
  std::string list;
  for (const std::string& path : neighbours) {
    list.append("- ").append(project_name(path)).append(": ").append(path).append("\n");
  }
  return list.empty() ? ""
                      : "You are one of several sessions in a workspace. Each of these "
                        "repositories has a session of its own:\n" +
                            list +
                            "Leave their files to them. To send one a message, run `cmdq tell NAME "
                            "\"message\"`; the user approves it before it is delivered. `cmdq "
                            "tell` alone lists the live sessions.";
}

void add_to_open_terminal(Context& context, const Terminal& terminal, const Opening& opening) {
  if (opening.model || opening.permission_mode || opening.name) {
    note("it is open already, so its options stay as they are.");
  }
  if (opening.prompt) {
    live::Target target = live::target_of(context.store(), terminal.conversation);
    const Sent sent = send_to(context, target, {.text = *opening.prompt});
    if (!sent.is_delivered) {
      note("the prompt is held: " + sent.why_not + ".");
    }
  }
}

}  // namespace

TerminalId open_terminal(Context& context, const Opening& opening) {
  refuse_inside_a_run();
  if (!traits_of(opening.target.home.agent).has_terminals) {
    throw BadInput(message("terminals_are_for_claude",
                           "terminals are for Claude Code. `cmdq sessions --resume-command` prints "
                           "what opens a Codex session."));
  }
  context.require_config();
  const auto agreed = agree_on_takeover(context, opening);
  store::Store& store = context.store();
  const os::Fd turn = lock_terminals(context);
  bury_dead_terminals(context);
  if (const auto open = terminal_in(store, current_target(store, opening).conversation.id);
      open && open->has_process() && !open->is_adopted) {
    add_to_open_terminal(context, *open, opening);
    return open->id;
  }

  Terminal terminal;
  context.edit([&](store::Store& /*same*/) { terminal = claim(context, opening, agreed); });
  try {
    if (const auto run = run_in(store, terminal.conversation.id)) {
      wait_for_stopped_runs(context, {run->task});
    }
    start_terminal(context, terminal.id, briefing_for(opening.neighbours));
  } catch (const std::exception& error) {
    context.edit_quietly([&](store::Store& same) {
      if (const auto current = same.find_terminal(terminal.id)) {
        drop_terminal(same, *current,
                      message("terminal_could_not_reopen", "its terminal could not reopen: {}",
                              error.what()));
      }
    });
    throw;
  }
  return terminal.id;
}

std::string checked_terminal_name(const std::string& typed) {
  const auto name = text::as_name(typed, max_name_characters);
  if (!name) {
    throw BadInput(message("bad_terminal_name",
                           "a terminal's name is at most {} characters of UTF-8.",
                           max_name_characters));
  }
  return text::is_blank(*name) ? "" : *name;
}

}  // namespace cmdq::cli

#include "app/input.hpp"
#include "app/landing/job.hpp"
#include "app/outbox/delivery.hpp"
#include "app/queue/watcher.hpp"
#include "app/tasks/preparing.hpp"
#include "app/terminals/launch.hpp"
#include "app/terminals/terminals.hpp"
#include "app/terminals/upkeep.hpp"
#include "core/queue/edits.hpp"
#include "core/store/bookmarks.hpp"
#include "core/store/operations.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"

namespace cmdq::app {
namespace {

constexpr std::size_t max_name_characters = 80;

// A TerminalSpec that has been checked, with the session that it names.
struct Opening : TerminalSpec {
  engine::Target place;
  std::optional<TaskId> task;  // If that is how it was named.
};

bool is_terminals_name(Context& context, const std::string& word) {
  const std::string name = text::folded(text::one_line(word));
  return (name.starts_with('t') && text::parse_number<unsigned>(name.substr(1))) ||
         (!name.empty() &&
          std::ranges::any_of(context.store().terminals(), [&](const Terminal& each) {
            return name == text::folded(each.name);
          }));
}

void move_to_worktree(Context& context, Conversation& conversation) {
  if (conversation.session_id || conversation.id != ConversationId{}) {
    throw BadInput(
        message("worktree_for_new_session", "only a new Claude session can begin in a worktree."));
  }
  const Worktree tree =
      worktrees::add_session_worktree(context.store(), context.paths(), conversation.path);
  conversation.path = tree.in_worktree(conversation.path);
  conversation.worktree = tree;
  context.notice(message("works_on_branch", "it works on the branch {}.", tree.branch));
}

Opening checked_opening(Context& context, const TerminalSpec& spec) {
  Opening opening{spec};
  if (!spec.session) {
    opening.place = resolve_target(context, spec.target, std::nullopt);
  } else if (spec.target.names_any()) {
    throw BadInput(
        message("session_has_place", "a session has its own directory and account. Name neither."));
  } else if (is_terminals_name(context, *spec.session)) {
    opening.place =
        engine::target_of(context.store(), named_terminal(context, *spec.session).conversation);
  } else {
    const NamedSession named = find_named_session(context, *spec.session);
    opening.place = named.target;
    opening.task = named.task ? std::optional(named.task->id) : std::nullopt;
  }
  const Agent agent = opening.place.home.agent;
  if (!traits_of(agent).has_terminals) {
    throw BadInput(message("terminals_are_for_claude",
                           "terminals are for Claude Code. `cmdq sessions --resume-command` prints "
                           "what opens a Codex session."));
  }
  if (spec.prompt) {
    check_text(*spec.prompt);
  }
  if (spec.name) {
    opening.name = checked_terminal_name(*spec.name);
  }
  if (spec.model) {
    opening.model = checked_model(agent, *spec.model);
  }
  if (spec.permission_mode) {
    opening.permission_mode = checked_mode(agent, *spec.permission_mode);
  }
  for (std::string& neighbour : opening.neighbours) {
    neighbour = parse_directory(context.caller, neighbour, {});
  }
  return opening;
}

// A task may have begun a session, and a session may have got a row, since it was named.
engine::Target current_target(store::Store& store, const Opening& opening) {
  const engine::Target& named = opening.place;
  if (opening.task) {
    return engine::target_of(store, store.task(*opening.task).conversation);
  }
  if (const auto& session = named.conversation.session_id) {
    return engine::target_of(store, named.home, *session, named.conversation.path);
  }
  return named;
}

std::optional<Run> run_in(store::Store& store, ConversationId conversation) {
  const std::vector<Run> runs = store.active_runs();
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

void check_free(Context& context, const engine::Target& target, const std::optional<Task>& task) {
  const Conversation& conversation = target.conversation;
  if (!conversation.session_id) {
    return;
  }
  if (const auto holder = holder_of(context, conversation)) {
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

Terminal claim_session(Context& context, const Opening& opening) {
  store::Store& store = context.store();
  engine::Target target = current_target(store, opening);
  target.conversation = engine::conversation_for(store, target);
  const Conversation& conversation = target.conversation;
  const auto task = task_for(store, opening, conversation.id);
  if (const auto run = run_in(store, conversation.id)) {
    context.caller.require_consent(message(
        "takeover",
        "{} is running in that session. Opening it ends the run{}; the task is then Done, Handed "
        "off.",
        label(run->task),
        run->background_tasks == 0 ? Message()
                                   : message("and_background_stops", ", and {} will stop",
                                             counted(run->background_tasks, "background task"))));
    stop_active_run(store, run->task, run->stop_reason.value_or(StopReason::handed_off));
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
  terminal.search_path = context.caller.search_path();
  terminal.first_prompt = opening.prompt;
  terminal.is_adopted = false;
  terminal.must_close = false;
  terminal.phase = Phase::opening;
  terminal.since = now();
  const auto shell = callers_shell(context, conversation.path);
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
    context.notice(message("options_stay", "it is open already, so its options stay as they are."));
  }
  if (opening.prompt) {
    if (const Sent sent =
            send_to(context, engine::target_of(context.store(), terminal.conversation),
                    {.text = *opening.prompt});
        sent.fate == Fate::held) {
      context.notice(message("prompt_is_held", "the prompt is held: {}.", sent.why_held));
    }
  }
}

}  // namespace

bool names_a_session(Context& context, const std::string& word) {
  constexpr std::size_t short_id_length = 8;
  const std::string name = text::folded(text::one_line(word));
  const bool looks_like_an_id =
      word.size() >= short_id_length &&
      text::lower(word).find_first_not_of("0123456789abcdef-") == std::string::npos;
  return is_terminals_name(context, word) ||
         (!text::contains(name, " ") && names_a_task(context, name)) ||
         store::find_bookmark(context.store(), word) || looks_like_an_id;
}

Terminal open_terminal(Context& context, const TerminalSpec& spec) {
  context.caller.require_outside_run();
  Opening opening = checked_opening(context, spec);
  context.require_config();
  if (spec.in_worktree) {
    move_to_worktree(context, opening.place.conversation);
  }
  reopen_worktree(context, opening.place.conversation);
  store::Store& store = context.store();
  const os::Fd turn = lock_terminals(context);
  bury_dead_terminals(context);
  if (const auto open = terminal_in(store, current_target(store, opening).conversation.id);
      open && open->has_process() && !open->is_adopted) {
    add_to_open_terminal(context, *open, opening);
    return *open;
  }

  Terminal terminal;
  context.edit([&](store::Store& /*same*/) { terminal = claim_session(context, opening); });
  try {
    if (const auto run = run_in(store, terminal.conversation.id)) {
      wait_for_stopped_runs(context, {run->task});
    }
    start_terminal(context, terminal.id, briefing_for(opening.neighbours));
  } catch (const std::exception& error) {
    context.edit_quietly([&](store::Store& same) {
      if (const auto current = same.find_terminal(terminal.id)) {
        drop_terminal(
            same, *current,
            message("terminal_could_not_reopen", "its terminal could not reopen: {}", why(error)));
      }
    });
    throw;
  }
  return store.find_terminal(terminal.id).value_or(terminal);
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

}  // namespace cmdq::app

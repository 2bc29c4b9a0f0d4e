#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/live/chores.hpp"
#include "cli/live/documents.hpp"
#include "cli/live/jump.hpp"
#include "cli/live/opening.hpp"
#include "cli/live/panels.hpp"
#include "cli/named_session.hpp"
#include "cli/prompt_input.hpp"
#include "cli/target_options.hpp"
#include "cli/task_options.hpp"
#include "core/live/terminals.hpp"
#include "core/store/bookmarks.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"

namespace cmdq::cli {
namespace {

constexpr const char* terminal_help = "Its id such as t3, or its name, project, session or '#task'";

// A broker that is down has not noticed those that have ended.
std::vector<Addressee> current_terminals(Context& context) {
  if (!context.store().terminals().empty() && !inside_a_run()) {
    const os::Fd turn = lock_terminals(context);
    bury_dead_terminals(context);
  }
  return all_terminals(context);
}

Terminal named_terminal(Context& context, const std::string& typed) {
  return pick(context, current_terminals(context), typed, "terminal").terminal.value_or(Terminal());
}

bool looks_like_a_session(const std::string& word) {
  constexpr std::size_t short_id_length = 8;
  return word.size() >= short_id_length &&
         text::lower(word).find_first_not_of("0123456789abcdef-") == std::string::npos;
}

// Unset if the word can only be a prompt. A project's name or a title may well be one.
std::optional<NamedSession> session_named_by(Context& context, const std::string& word) {
  store::Store& store = context.store();
  const std::string name = text::folded(text::one_line(word));
  for (const Terminal& terminal : store.terminals()) {
    if (!name.empty() && (name == label(terminal.id) || name == text::folded(terminal.name))) {
      const Terminal only = named_terminal(context, word);
      return NamedSession{.target = live::target_of(store, only.conversation)};
    }
  }
  if (name.starts_with('t') && text::parse_number<unsigned>(name.substr(1))) {
    named_terminal(context, word);  // It has ended, which this says.
  }
  const bool is_one_word = !text::contains(name, " ");
  if ((is_one_word && names_a_task(store, name)) || store::find_bookmark(store, word) ||
      looks_like_a_session(word)) {
    return find_named_session(store, word);
  }
  return std::nullopt;
}

void report_leaving(Context& context, const Terminal& before, WallTime attached_at) {
  current_terminals(context);
  if (const auto terminal = context.store().find_terminal(before.id)) {
    print_quoted(mention(*terminal) +
                 (terminal->phase == Phase::waiting_limit
                      ? ": " + describe_wait(*terminal).english()
                      : " runs on. `cmdq term open " + label(before.id) + "` returns to it."));
    return;
  }
  for (const Event& event : context.store().events()) {
    if (event.at >= attached_at && event.kind == EventKind::interrupted &&
        event.title.english().starts_with("Terminal " + label(before.id) + ' ')) {
      throw Refusal(message("claude_ended", "Claude ended unexpectedly: {}", event.detail));
    }
  }
  print("Terminal " + label(before.id) + " has ended.");
}

void report_start(Context& context, const Terminal& opened) {
  os::poll_until(usual_start, [&] {
    const auto terminal = context.store().find_terminal(opened.id);
    return !terminal || terminal->phase != Phase::starting || is_stuck(*terminal, now()) ||
           !live::is_alive(*terminal);
  });
  current_terminals(context);
  const auto terminal = context.store().find_terminal(opened.id);
  if (!terminal) {
    report_leaving(context, opened, opened.since);
    throw Refusal(message("ended_at_once", "it ended as soon as it had started."));
  }
  const Addressee view = describe(context, *terminal);
  if (context.json) {
    json::print_terminal(view);
    return;
  }
  print_quoted(mention(*terminal) + " runs in the background in " +
               short_path(terminal->conversation.path) + ". `cmdq term open " + label(opened.id) +
               "` goes there.");
  if (!view.reason.empty()) {
    print(view.describe_state().text + ": " + view.reason + ".", Style::yellow);
  }
}

void move_to_worktree(Context& context, Opening& opening) {
  Conversation& conversation = opening.target.conversation;
  if (conversation.session_id || conversation.id != ConversationId{} ||
      !traits_of(opening.target.home.agent).has_terminals) {
    throw BadInput(
        message("worktree_for_new_session", "only a new Claude session can begin in a worktree."));
  }
  refuse_inside_a_run();
  const Worktree tree =
      worktrees::add_session_worktree(context.store(), context.paths(), conversation.path);
  conversation.path = tree.in_worktree(conversation.path);
  conversation.worktree = tree;
  note("it works on the branch " + tree.branch + ".");
}

int open(Context& context, Arguments& arguments) {
  std::optional<std::string> first;
  Opening opening;
  bool in_background = false;
  bool in_worktree = false;
  arguments.optional("SESSION", "", first,
                     "A '#task', a bookmark, a session or a terminal; or leave it out");
  PromptInput prompt(arguments, "PROMPT");
  const TargetOptions target(arguments);
  arguments.flag("-b,--background", in_background, "Do not attach");
  arguments.optional("--name", "NAME", opening.name, "What to show instead of the title");
  arguments.optional("--model", "MODEL", opening.model, "Such as sonnet or opus");
  arguments.optional("--permission-mode", "MODE", opening.permission_mode,
                     "Instead of Claude's own default, or the task's");
  arguments.flag("--worktree", in_worktree, "Begin in a new git worktree, on a branch of its own");
  arguments.each(
      "--with", "DIR",
      [&](const std::string& word) { opening.neighbours.push_back(parse_directory(word, {})); },
      "Tell it of the session in that project, and of `cmdq tell`");
  arguments.parse();

  if (const auto named =
          first && !target.session ? session_named_by(context, *first) : std::nullopt) {
    if (target.any()) {
      throw BadInput(message("session_has_place",
                             "a session has its own directory and account. Name neither."));
    }
    opening.target = named->target;
    opening.task = named->task ? std::optional(named->task->id) : std::nullopt;
  } else {
    prompt.take(first);
    opening.target = target.resolve(context, std::nullopt);
  }
  opening.prompt = prompt.is_given() ? std::optional(prompt.read()) : std::nullopt;
  if (opening.name) {
    opening.name = checked_terminal_name(*opening.name);
  }
  if (opening.model) {
    opening.model = checked_model(Agent::claude, *opening.model);
  }
  if (opening.permission_mode) {
    opening.permission_mode = checked_mode(Agent::claude, *opening.permission_mode);
  }

  if (in_worktree) {
    move_to_worktree(context, opening);
  }

  const WallTime began = now();
  const TerminalId id = open_terminal(context, opening);
  const Terminal terminal =
      context.store().find_terminal(id).value_or(Terminal{.id = id, .since = began});
  if (in_background || context.json || !can_ask() || !terminal_width()) {
    report_start(context, terminal);
  } else {
    tmux_for(context, terminal).attach(tmux_session(terminal));
    report_leaving(context, terminal, began);
  }
  return exit_ok;
}

int list_terminals(Context& context, Arguments& arguments) {
  arguments.parse();
  const std::vector<Addressee> terminals = current_terminals(context);
  if (context.json) {
    json::print_terminals(terminals);
    return exit_ok;
  }
  if (terminals.empty()) {
    print("No terminals. `cmdq term open` starts one.");
    return exit_ok;
  }
  std::vector<std::vector<Styled>> rows{headings({"ID", "STATE", "PROJECT", "NAME"})};
  for (const Addressee& each : terminals) {
    const Terminal terminal = each.terminal.value_or(Terminal());
    rows.push_back({{label(terminal.id)},
                    each.describe_state(),
                    {text::fit(each.project(), 20)},
                    {(terminal.task ? label(*terminal.task) + ' ' : "") +
                     (terminal.is_adopted ? "[your own] " : "") + each.title}});
    if (!each.reason.empty()) {
      rows.push_back({{}, {}, {}, {"↳ " + each.reason, Style::dim}});
    }
  }
  print_table(rows);
  return exit_ok;
}

int rename(Context& context, Arguments& arguments) {
  std::string typed;
  std::optional<std::string> name;
  arguments.required("TERMINAL", typed, terminal_help);
  arguments.optional("NAME", "", name, "Leave it out or empty to show the title again");
  arguments.parse();
  refuse_inside_a_run();
  Terminal terminal = named_terminal(context, typed);
  context.edit_quietly([&](store::Store& store) {
    const auto current = store.find_terminal(terminal.id);
    if (!current) {
      throw Refusal(message("terminal_just_ended", "that terminal has just ended."));
    }
    terminal = *current;
    terminal.name = checked_terminal_name(name.value_or(""));
    store.save(terminal);
  });
  update_bar(context, terminal);
  if (context.json) {
    json::print_terminal(describe(context, terminal));
  } else {
    print_quoted(label(terminal.id) + " is shown as \"" + shown_name(terminal) + "\".");
  }
  return exit_ok;
}

// They are printed as they were.
int report_ended(const Context& context, const std::vector<Addressee>& terminals,
                 const std::string& outcome) {
  if (context.json) {
    json::print_terminals(terminals);
    return exit_ok;
  }
  for (const Addressee& each : terminals) {
    print_quoted(mention(each.terminal.value_or(Terminal())) + outcome);
  }
  if (terminals.empty()) {
    print("There are none.");
  }
  return exit_ok;
}

// One by name, or all.
std::vector<Addressee> parse_with_terminals(Context& context, Arguments& arguments, bool& all) {
  std::optional<std::string> typed;
  arguments.optional("TERMINAL", "", typed, terminal_help);
  arguments.flag("--all", all, "Every one");
  arguments.parse();
  refuse_inside_a_run();
  if (all == typed.has_value()) {
    throw BadInput(
        message("one_terminal", "name one terminal, or give --all. `cmdq term list` shows them."));
  }
  const std::vector<Addressee> terminals = current_terminals(context);
  return typed ? std::vector{pick(context, terminals, *typed, "terminal")} : terminals;
}

int kill(Context& context, Arguments& arguments) {
  bool all = false;
  std::vector<Addressee> chosen = parse_with_terminals(context, arguments, all);
  const auto is_persons_own = [](const Addressee& each) {
    return each.terminal && each.terminal->is_adopted && each.terminal->has_process();
  };
  if (std::erase_if(chosen, is_persons_own) > 0 && !all) {
    throw Refusal(message("not_our_terminal",
                          "cmdq did not open that session, so it does not end it. `cmdq term "
                          "cancel-resume` has it left alone."));
  }
  if (all && !chosen.empty()) {
    confirm("That ends " + text::count_of(chosen.size(), "terminal") + ", and the work in them.",
            context.yes);
  }
  const os::Fd turn = lock_terminals(context);
  for (const Addressee& each : chosen) {
    end_terminal(context, each.terminal.value_or(Terminal()).id);
  }
  return report_ended(context, chosen, " has ended.");
}

int cancel_resume(Context& context, Arguments& arguments) {
  bool all = false;
  std::vector<Addressee> chosen = parse_with_terminals(context, arguments, all);
  const auto is_not_due = [](const Addressee& each) {
    return !each.terminal || !each.terminal->resets_at;
  };
  if (std::erase_if(chosen, is_not_due) > 0 && !all) {
    throw Refusal(message("terminal_not_waiting", "that terminal is not waiting for a reset."));
  }
  const os::Fd turn = lock_terminals(context);
  for (const Addressee& each : chosen) {
    cancel_continuation(context, each.terminal.value_or(Terminal()).id);
  }
  return report_ended(context, chosen, " will not be continued by cmdq.");
}

int jump(Context& context, Arguments& arguments) {
  std::string typed;
  arguments.required("SESSION", typed, "A project's name, a session or a terminal");
  arguments.parse();
  refuse_inside_an_agent();
  if (context.json || !can_ask()) {
    throw BadInput(message("needs_terminal", "this needs a terminal, and prints no JSON."));
  }
  jump_to(context, pick(context, live_sessions(context), typed, "live session"));
  return exit_ok;
}

int tend(Context& context, Arguments& arguments) {
  arguments.parse();
  refuse_inside_a_run();
  const os::Fd turn = lock_terminals(context);
  do_chores(context);
  return exit_ok;
}

int panel(Context& context, Arguments& arguments) {
  std::string name;
  arguments.required("PANEL", name, "Which key was pressed");
  arguments.parse();
  refuse_inside_an_agent();
  run_panel(context, named_terminal(context, os::env("CMDQ_TERMINAL").value_or("")), name);
  return exit_ok;
}

constexpr std::array term_actions{
    Command{"open", open, "Start a session, reopen one, or go back to one", "cmdq term open '#12'"},
    Command{"list", list_terminals, "List the live terminals, and those that wait for a reset",
            "cmdq term list"},
    Command{"jump", jump, "Go to the pane of a live session, your own too", "cmdq term jump shop"},
    Command{"rename", rename, "Change the name that one is shown by",
            "cmdq term rename t3 checkout"},
    Command{"kill", kill, "End one, or all", "cmdq term kill t3"},
    Command{"cancel-resume", cancel_resume, "Keep one from being continued after a reset",
            "cmdq term cancel-resume t3"},
    Command{"tend", tend, "Called by the broker, not by you", "cmdq term tend"},
    Command{"panel", panel, "Called by a terminal's keys, not by you", "cmdq term panel history"},
};

}  // namespace

int term_command(Context& context, Arguments& arguments) {
  return run_action(context, arguments, term_actions);
}

}  // namespace cmdq::cli

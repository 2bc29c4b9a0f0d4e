#include "app/terminals/panes.hpp"
#include "app/terminals/terminals.hpp"
#include "cli/asking.hpp"
#include "cli/popups.hpp"
#include "cli/print/print.hpp"
#include "cli/text_input.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

constexpr const char* terminal_help = "Its id such as t3, or its name, project, session or '#task'";

int term_open(Invocation& in) {
  app::TerminalSpec spec;
  std::optional<std::string> first;
  bool in_background = false;
  in.optional("SESSION", "", first,
              "A '#task', a bookmark, a session or a terminal; or leave it out");
  TextInput prompt(in, "PROMPT");
  api::declare_target(in, spec.target);
  in.flag("-b,--background", in_background, "Do not attach");
  in.optional("--name", "NAME", spec.name, "What to show instead of the title");
  in.optional("--model", "MODEL", spec.model, "Such as sonnet or opus");
  in.optional("--permission-mode", "MODE", spec.permission_mode,
              "Instead of Claude's own default, or the task's");
  in.flag("--worktree", spec.in_worktree, "Begin in a new git worktree, on a branch of its own");
  in.repeated("--with", "DIR", spec.neighbours,
              "Tell it of the session in that project, and of `cmdq tell`");
  in.parse();
  if (first && !spec.target.session && in.call(app::names_a_session, *first)) {
    spec.session = first;
  } else {
    prompt.take(first);
  }
  spec.prompt = prompt.read_if_given();

  const Terminal terminal = in.call(app::open_terminal, spec);
  if (!in_background && !in.json && can_ask() && in.out.width()) {
    in.out.say(in.call(app::attach_terminal, terminal));
    return exit_ok;
  }
  const app::LiveSession started = in.call(app::await_start, terminal);
  return in.show(started, [&] {
    in.out.say(app::describe_background(started));
    if (!started.reason.empty()) {
      in.out.say(joined({started.describe_state(), started.reason.as_sentence()}, ": "),
                 Style::yellow);
    }
  });
}

int term_list(Invocation& in) {
  in.parse();
  const std::vector<app::LiveSession> terminals = in.call(app::list_terminals);
  Table rows{headings({"ID", "STATE", "PROJECT", "NAME"})};
  for (const app::LiveSession& each : terminals) {
    const Terminal terminal = each.terminal.value_or(Terminal());
    rows.push_back({{label(terminal.id)},
                    {each.describe_state().english(), style_of(each.state)},
                    {text::fit(each.project(), 20)},
                    {(terminal.task ? label(*terminal.task) + ' ' : "") +
                     (terminal.is_adopted ? "[your own] " : "") + each.title}});
    if (!each.reason.empty()) {
      rows.push_back({{}, {}, {}, {"↳ " + in.out.english(each.reason), Style::dim}});
    }
  }
  return in.show(terminals, [&] {
    terminals.empty() ? in.out.advise("No terminals. `cmdq term open` starts one.")
                      : in.out.table(std::move(rows));
  });
}

int term_rename(Invocation& in) {
  std::string which;
  std::optional<std::string> name;
  in.required("TERMINAL", which, terminal_help);
  in.optional("NAME", "", name, "Leave it out or empty to show the title again");
  in.parse();
  const app::LiveSession renamed = in.call(app::rename_terminal, which, name.value_or(""));
  return in.show(renamed, [&] {
    in.out.line(label(renamed.terminal.value_or(Terminal()).id) + " is shown as \"" +
                renamed.title + "\".");
  });
}

// For an operation that takes one terminal by name, or all.
int end_terminals(Invocation& in, decltype(&app::kill_terminals) operation,
                  const std::string& outcome) {
  std::optional<std::string> which;
  bool all = false;
  in.optional("TERMINAL", "", which, terminal_help);
  in.flag("--all", all, "Every one");
  in.parse();
  if (all == which.has_value()) {
    throw BadInput(
        message("one_terminal", "name one terminal, or give --all. `cmdq term list` shows them."));
  }
  const std::vector<app::LiveSession> ended = in.call(operation, which);
  return in.show(ended, [&] {
    for (const app::LiveSession& each : ended) {
      in.out.line(app::mention(each.terminal.value_or(Terminal())) + outcome);
    }
    if (ended.empty()) {
      in.out.line("There are none.");
    }
  });
}

int term_kill(Invocation& in) {
  return end_terminals(in, app::kill_terminals, " has ended.");
}

int term_cancel_resume(Invocation& in) {
  return end_terminals(in, app::cancel_resuming, " will not be continued by cmdq.");
}

int term_jump(Invocation& in) {
  std::string session;
  in.required("SESSION", session, "A project's name, a session or a terminal");
  in.parse();
  if (in.json || !can_ask()) {
    throw BadInput(message("needs_terminal", "this needs a terminal, and prints no JSON."));
  }
  in.call(app::jump_to_session, session);
  return exit_ok;
}

int term_tend(Invocation& in) {
  in.parse();
  in.call(app::tend_terminals);
  return exit_ok;
}

int term_panel(Invocation& in) {
  std::string name;
  in.required("PANEL", name, "Which key was pressed");
  in.parse();
  in.context().caller.require_person();
  run_popup(in, in.call(app::named_terminal, os::env("CMDQ_TERMINAL").value_or("")), name);
  return exit_ok;
}

constexpr std::array term_actions{
    Command{"open", term_open, "Start a session, reopen one, or go back to one",
            "cmdq term open '#12'"},
    Command{"list", term_list, "List the live terminals, and those that wait for a reset",
            "cmdq term list"},
    Command{"jump", term_jump, "Go to the pane of a live session, your own too",
            "cmdq term jump shop"},
    Command{"rename", term_rename, "Change the name that one is shown by",
            "cmdq term rename t3 checkout"},
    Command{"kill", term_kill, "End one, or all", "cmdq term kill t3"},
    Command{"cancel-resume", term_cancel_resume, "Keep one from being continued after a reset",
            "cmdq term cancel-resume t3"},
    Command{"tend", term_tend, "Called by the broker, not by you", "cmdq term tend"},
    Command{"panel", term_panel, "Called by a terminal's keys, not by you",
            "cmdq term panel history"},
};

}  // namespace

int term_command(Invocation& in) {
  return in.run_action(term_actions);
}

}  // namespace cmdq::cli

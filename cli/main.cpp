#include <algorithm>
#include <array>
#include <stdexcept>

#include "cli/codex_queue.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

constexpr std::array commands{
    Command{"add", add_command, "Queue a prompt for a project",
            "cmdq add -C ~/shop --allow 'Bash(npm test:*)' \"Fix the failing tests\""},
    Command{"resume", resume_command, "Queue a prompt for a session that exists already",
            "cmdq resume 7d31f862 \"Now write the tests\" --at 23:30"},
    Command{"status", status_command, "Show the broker, the counts, usage and holds",
            "cmdq status --json"},
    Command{"list", list_command, "List the open tasks and the last 20 finished",
            "cmdq list --status failed -C ~/shop"},
    Command{"show", show_command, "Show one task in full", "cmdq show 12"},
    Command{"result", result_command, "Print a task's final reply", "cmdq result 12 > review.md"},
    Command{"logs", logs_command, "Show what a task's runs did, or the broker's log",
            "cmdq logs 12 --follow"},
    Command{"wait", wait_command, "Wait until tasks have ended or need you",
            "cmdq wait 12 13 --timeout 3600 && git push"},
    Command{"usage", usage_command, "Show the 5-hour and weekly usage, or where it went",
            "cmdq usage --refresh"},
    Command{"plan", plan_command, "Forecast what will be finished by when, and what quota is left",
            "cmdq plan"},
    Command{"digest", digest_command, "Show what needs you and what has finished",
            "cmdq digest --since 22:00"},
    Command{"diff", diff_command, "Show what a task has changed", "cmdq diff 12 --stat"},
    Command{"merge", merge_command, "Bring in the work of a task that ran in a worktree",
            "cmdq merge 12"},
    Command{"inbox", inbox_command, "List what needs you, or show one card in full",
            "cmdq inbox 7"},
    Command{"answer", answer_command, "Answer a card",
            "cmdq answer 7 --deny --text \"Use the staging database\""},
    Command{"mode", mode_command, "Show or choose how a project's sessions are checked",
            "cmdq mode step"},
    Command{"review", review_command, "Review a finished task, and comment on a review",
            "cmdq review task 12"},
    Command{"quiz", quiz_command, "Show a quiz's question, or answer it", "cmdq quiz 7"},
    Command{"progress", progress_command, "Summarize a live session, without disturbing it",
            "cmdq progress shop"},
    Command{"sessions", sessions_command, "List or search a project's sessions",
            "cmdq sessions --all --search 'rate limiter'"},
    Command{"history", history_command,
            "Show or export what was asked in a session, and the replies",
            "cmdq history 7d31f862 --questions 1,3-5 --export notes.pdf"},
    Command{"bookmark", bookmark_command, "Name a session, and keep it when its task is deleted",
            "cmdq bookmark add '#12' checkout"},
    Command{"attachment", attachment_command, "Give a session files, links and memos",
            "cmdq attachment add '#12' spec.pdf"},
    Command{"term", term_command, "Open and manage terminals that outlive the window and a limit",
            "cmdq term open \"Let's design the export\""},
    Command{"tell", tell_command, "List your live sessions, or send one a message",
            "cmdq tell shop \"The API is merged; rebase when you are done\""},
    Command{"held", held_command, "Show and arrange the prompts that /q and tell hold",
            "cmdq held list shop"},
    Command{"snippet", snippet_command, "Save prompts, and run them in a live session",
            "cmdq snippet add review \"Review the diff for bugs\""},
    Command{"notifications", notifications_command, "List the notifications, and mark them read",
            "cmdq notifications"},
    Command{"promote", promote_command, "Move a task from To Do to the end of the queue",
            "cmdq promote 12"},
    Command{"park", park_command, "Move a task back to To Do, stopping it if it runs",
            "cmdq park 12"},
    Command{"edit", edit_command, "Change a task's prompt, options or target",
            "cmdq edit 12 --model opus -p high"},
    Command{"move", move_command, "Reorder a waiting task", "cmdq move 12 --before 9"},
    Command{"schedule", schedule_command, "Set a task's earliest start",
            "cmdq schedule 12 --at 'tomorrow 9:00'"},
    Command{"run", run_command, "Start a task now, out of turn", "cmdq run 12"},
    Command{"chain", chain_command, "Run a task after another, in that one's session",
            "cmdq chain 13 --under 12"},
    Command{"detach", detach_command, "Take a child out of its chain", "cmdq detach 13"},
    Command{"retry", retry_command, "Continue a task in its session, or start it afresh",
            "cmdq retry 12 --allow-denied --remember"},
    Command{"reply", reply_command, "Send your text into the session of a task that has ended",
            "cmdq reply 12 \"Now add a test for that\""},
    Command{"accept", accept_command, "Mark a task that needs you as Done", "cmdq accept 12"},
    Command{"cancel", cancel_command, "Cancel a task, even a running one", "cmdq cancel 12"},
    Command{"rm", rm_command, "Delete a task with its logs and children, even a running one",
            "cmdq rm 12"},
    Command{"clean", clean_command, "Delete the finished tasks and their logs",
            "cmdq clean -C ~/shop"},
    Command{"start", start_command, "Start the broker, and continue interrupted tasks",
            "cmdq start"},
    Command{"stop", stop_command, "End the runs and the broker, until `cmdq start`", "cmdq stop"},
    Command{"restart", restart_command, "Restart the broker from this shell; runs go on",
            "cmdq restart"},
    Command{"pause", pause_command, "Let runs finish, and start no more", "cmdq pause"},
    Command{"unpause", unpause_command, "Start tasks again after `cmdq pause`", "cmdq unpause"},
    Command{"probe", probe_command, "Try a held account now", "cmdq probe"},
    Command{"config", config_command, "Get, set, list or edit the settings",
            "cmdq config set -C ~/shop run.allow 'Bash(npm test:*)' 'Bash(git diff:*)'"},
    Command{"account", account_command, "Name, list or forget the clients' logins",
            "cmdq account set work --agent codex --home ~/.codex-work"},
    Command{"setup", setup_command, "Connect Claude Code: the plugin and the status line",
            "cmdq setup --segment"},
    Command{"uninstall", uninstall_command, "Undo `cmdq setup`, and keep your tasks",
            "cmdq uninstall"},
    Command{"service", service_command, "Start the broker at login, or stop doing so",
            "cmdq service install"},
    Command{"doctor", doctor_command, "Check the set-up, and say how to fix what is wrong",
            "cmdq doctor --notify-test"},
    Command{"demo", demo_command, "Watch cmdq at work on a simulated model; needs no account",
            "cmdq demo"},
    Command{"hook", hook_command, "Called by Claude Code, not by you",
            "cmdq hook permit < request.json"},
};

void print_help() {
  print("cmdq runs Claude Code and Codex tasks while you are away, and continues after limits.\n");
  print("Usage: cmdq COMMAND [OPTIONS], or cmdq alone for the screen\n");
  print_summaries(commands);
  print(
      "\nEvery command takes --json and --help.\n\nExample:\n  cmdq add \"Fix the failing tests\"");
}

[[noreturn]] void become_screen() {
  const os::Path program = os::sibling_program("cmdq-screen");
  os::become(program, {program});
  os::fail("run", program);
}

int run(const std::vector<std::string>& command_line) {
  const bool as_codex_queue = is_codex_queue(command_line.front());
  std::vector<std::string> words(command_line.begin() + 1, command_line.end());
  settle_codex_queue_variables(as_codex_queue);
  if (!words.empty() && words.front() == "--json") {
    std::swap(words.front(), words.at(words.size() > 1 ? 1 : 0));
  }
  if (words.empty() && !as_codex_queue && can_show_screen()) {
    become_screen();
  }
  if (words.empty() || words.front() == "--json") {
    words.insert(words.begin(), "status");
  }
  if (words.size() == 2 && words.front() == "help") {
    words = {words.back(), "--help"};
  }
  if (as_codex_queue) {
    speak_as_codex_queue();
    translate_codex_queue_words(words);
  }
  if (words.size() > 1 && words[0] == "hook" && (words[1] == "event" || words[1] == "statusline")) {
    return hand_over_to_hook(std::move(words));
  }
  const std::string name = text::lower(words.front());
  if (name == "--version") {
    print("cmdq " CMDQ_VERSION);
    return exit_ok;
  }
  if (name == "--help" || name == "-h" || name == "help") {
    print_help();
    return exit_ok;
  }
  const auto* command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    throw std::invalid_argument("there is no command \"" + words.front() +
                                "\". `cmdq --help` lists them.");
  }
  Context context;
  context.as_codex_queue = as_codex_queue;
  context.command_line = command_line;
  return dispatch(context, *command, name, {words.begin() + 1, words.end()});
}

}  // namespace
}  // namespace cmdq::cli

int main(int argc, char** argv) {
  namespace cli = cmdq::cli;
  try {
    return cli::run({argv, argv + argc});
  } catch (const cli::HelpShown&) {
    return cli::exit_ok;
  } catch (const std::invalid_argument& error) {
    cli::note(error.what());
    return cli::exit_bad_input;
  } catch (const std::exception& error) {
    cli::note(error.what());
    return cli::exit_failed;
  }
}

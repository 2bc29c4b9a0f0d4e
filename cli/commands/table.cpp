#include "cli/commands/commands.hpp"

namespace cmdq::cli {
namespace {

constexpr std::array everyday_commands{
    Command{"add", add_command, "Queue a prompt for a project",
            "cmdq add -C ~/shop --allow 'Bash(npm test:*)' \"Fix the failing tests\""},
    Command{"import", import_command,
            "Make tasks of a plan's checklist, of JSON or of GitHub issues",
            "cmdq import plan.md --queue --merge"},
    Command{"list", list_command, "List the open tasks and the last 20 finished",
            "cmdq list --status failed -C ~/shop"},
    Command{"inbox", inbox_command, "List what needs you, or show one card in full",
            "cmdq inbox c7"},
    Command{"digest", digest_command, "Show what needs you and what has finished",
            "cmdq digest --since 22:00"},
    Command{"merge", merge_command,
            "Land the work of tasks in worktrees, if the result passes the check",
            "cmdq merge --all --fix"},
    Command{"web", web_command, "Open cmdq in a browser, or pair a phone", "cmdq web pair"},
};

constexpr std::array planning_commands{
    Command{"resume", resume_command, "Queue a prompt for a session that exists already",
            "cmdq resume 7d31f862 \"Now write the tests\" --at 23:30"},
    Command{"routine", routine_command,
            "List, pause, resume, run or delete what `add --every` made", "cmdq routine list"},
    Command{"plan", plan_command, "Forecast what will be finished by when, and what quota is left",
            "cmdq plan"},
    Command{"promote", promote_command, "Move a task from To Do to the end of the queue",
            "cmdq promote 12"},
    Command{"park", park_command, "Move a task back to To Do, stopping it if it runs",
            "cmdq park 12"},
    Command{"edit", edit_command, "Change a task's prompt, options or target",
            "cmdq edit 12 --model opus -p high"},
    Command{"move", move_command, "Reorder a waiting task", "cmdq move 12 --before 9"},
    Command{"schedule", schedule_command, "Set a task's earliest start",
            "cmdq schedule 12 --at 'tomorrow 9:00'"},
    Command{"chain", chain_command, "Run a task after another, in that one's session",
            "cmdq chain 13 --under 12"},
    Command{"detach", detach_command, "Take a child out of its chain", "cmdq detach 13"},
};

constexpr std::array following_commands{
    Command{"status", status_command, "Show the broker, the counts, usage and holds",
            "cmdq status --json"},
    Command{"show", show_command, "Show one task in full", "cmdq show 12"},
    Command{"result", result_command, "Print a task's final reply", "cmdq result 12 > review.md"},
    Command{"logs", logs_command, "Show what a task's runs did, or the broker's log",
            "cmdq logs 12 --follow"},
    Command{"wait", wait_command, "Wait until tasks have ended or need you",
            "cmdq wait 12 13 --timeout 3600 && git push"},
    Command{"diff", diff_command, "Show what a task has changed", "cmdq diff 12 --stat"},
    Command{"notifications", notifications_command, "List the notifications, and mark them read",
            "cmdq notifications"},
};

constexpr std::array answering_commands{
    Command{"answer", answer_command, "Answer a card",
            "cmdq answer c7 --deny --text \"Use the staging database\""},
    Command{"reply", reply_command, "Send your text into the session of a task that has ended",
            "cmdq reply 12 \"Now add a test for that\""},
    Command{"retry", retry_command, "Continue a task in its session, or start it afresh",
            "cmdq retry 12 --allow-denied --remember"},
    Command{"accept", accept_command, "Mark a task that needs you as Done", "cmdq accept 12"},
    Command{"review", review_command, "Review a finished task, and comment on a review",
            "cmdq review task 12"},
    Command{"quiz", quiz_command, "Show a quiz's question, or answer it", "cmdq quiz c7"},
    Command{"mode", mode_command, "Show or choose how a project's sessions are checked",
            "cmdq mode step"},
};

constexpr std::array keeping_commands{
    Command{"pr", pr_command, "Push a task's work, and open or update its pull request",
            "cmdq pr 12"},
    Command{"discard", discard_command, "Drop a task's work that has not landed",
            "cmdq discard 12"},
    Command{"undo", undo_command, "Take back work that has landed, or was done in your checkout",
            "cmdq undo 12"},
    Command{"restore", restore_command, "Bring back work that was discarded or undone",
            "cmdq restore 12"},
    Command{"cancel", cancel_command, "Cancel a task, even a running one", "cmdq cancel 12"},
    Command{"rm", rm_command, "Delete a task with its logs and children, even a running one",
            "cmdq rm 12"},
    Command{"clean", clean_command, "Delete the finished tasks and their logs",
            "cmdq clean -C ~/shop"},
};

constexpr std::array quota_commands{
    Command{"usage", usage_command, "Show the 5-hour and weekly usage, or where it went",
            "cmdq usage --refresh"},
    Command{"away", away_command, "Say that you will use no quota for a while",
            "cmdq away until mon 09:00"},
    Command{"back", back_command, "End `cmdq away` early", "cmdq back"},
    Command{"probe", probe_command, "Try a held account now", "cmdq probe"},
    Command{"account", account_command, "Name, list or forget the clients' logins",
            "cmdq account set work --agent codex --home ~/.codex-work"},
};

constexpr std::array conversing_commands{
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
    Command{"progress", progress_command, "Summarize a live session, without disturbing it",
            "cmdq progress shop"},
};

constexpr std::array steering_commands{
    Command{"run", run_command, "Start a task now, out of turn", "cmdq run 12"},
    Command{"start", start_command, "Start the broker, and continue interrupted tasks",
            "cmdq start"},
    Command{"stop", stop_command, "End the runs and the broker, until `cmdq start`", "cmdq stop"},
    Command{"restart", restart_command, "Restart the broker from this shell; runs go on",
            "cmdq restart"},
    Command{"pause", pause_command, "Let runs finish, and start no more", "cmdq pause"},
    Command{"unpause", unpause_command, "Start tasks again after `cmdq pause`", "cmdq unpause"},
};

constexpr std::array setting_up_commands{
    Command{"demo", demo_command, "Watch cmdq at work on a simulated model; needs no account",
            "cmdq demo"},
    Command{"setup", setup_command, "Connect Claude Code: the plugin and the status line",
            "cmdq setup --segment"},
    Command{"init", init_command, "Find, try and save a project's check and set-up",
            "cmdq init -C ~/shop"},
    Command{"doctor", doctor_command, "Check the set-up, and say how to fix what is wrong",
            "cmdq doctor --notify-test"},
    Command{"config", config_command, "Get, set, list or edit the settings",
            "cmdq config set -C ~/shop run.allow 'Bash(npm test:*)' 'Bash(git diff:*)'"},
    Command{"service", service_command, "Start the broker at login, or stop doing so",
            "cmdq service install"},
    Command{"update", update_command, "Look for a newer release, and offer to install it",
            "cmdq update --check"},
    Command{"uninstall", uninstall_command, "Undo `cmdq setup` or remove cmdq, and keep your tasks",
            "cmdq uninstall"},
};

constexpr std::array other_commands{
    Command{"completion", completion_command, "Print the completions for bash, zsh or fish",
            "source <(cmdq completion bash)"},
    Command{"manual", manual_command, "Print the manual page", "cmdq manual | man -l -"},
    Command{"report-bug", report_bug_command, "Prepare a bug report or a request, for you to send",
            "cmdq report-bug > report.md"},
    Command{"hook", hook_command, "Called by Claude Code, not by you",
            "cmdq hook permit < request.json"},
};

constexpr std::array goal_table{
    Goal{"Every day", everyday_commands},  Goal{"Plan work", planning_commands},
    Goal{"Follow it", following_commands}, Goal{"Answer", answering_commands},
    Goal{"Keep, drop", keeping_commands},  Goal{"Quota", quota_commands},
    Goal{"Sessions", conversing_commands}, Goal{"The queue", steering_commands},
    Goal{"Set up", setting_up_commands},   Goal{"More", other_commands},
};

}  // namespace

std::span<const Goal> all_goals() {
  return goal_table;
}

std::span<const Command> all_commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> commands;
    for (const Goal& goal : goal_table) {
      commands.insert(commands.end(), goal.commands.begin(), goal.commands.end());
    }
    return commands;
  }();
  return all;
}

}  // namespace cmdq::cli

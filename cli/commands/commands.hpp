#pragma once

#include "app/input.hpp"
#include "app/reports/budget.hpp"
#include "cli/invocation.hpp"
#include "cli/print/print.hpp"

// What every command's file includes.
namespace cmdq::cli {

// table.cpp
struct Goal {
  const char* name;
  std::span<const Command> commands;
};
// The everyday commands come first.
std::span<const Goal> all_goals();
std::span<const Command> all_commands();

// Each is in the file of its name.
using CommandFunction = int(Invocation&);
CommandFunction accept_command, account_command, add_command, answer_command, attachment_command,
    away_command, back_command, cancel_command, chain_command, clean_command, config_command,
    demo_command, detach_command, diff_command, digest_command, discard_command, doctor_command,
    edit_command, held_command, hook_command, inbox_command, init_command, list_command,
    logs_command, merge_command, mode_command, move_command, notifications_command, park_command,
    pause_command, plan_command, pr_command, probe_command, promote_command, reply_command,
    report_bug_command, restart_command, restore_command, result_command, resume_command,
    retry_command, review_command, rm_command, routine_command, run_command, schedule_command,
    service_command, setup_command, show_command, snippet_command, start_command, status_command,
    stop_command, tell_command, term_command, undo_command, uninstall_command, unpause_command,
    update_command, usage_command, wait_command, web_command;
// Only `cmdq-browse` has these. They read transcripts or Markdown, or ask every command for its
// help.
CommandFunction bookmark_command, completion_command, history_command, import_command,
    manual_command, progress_command, quiz_command, sessions_command;
CommandFunction show_habits;  // For `usage --habits`.

// shared.cpp
constexpr const char* session_help = "Its id or the start of that, a bookmark, or a '#task'";
constexpr const char* card_help = "Its number in `cmdq inbox`";
constexpr const char* force_help = "Also move unmerged work in a worktree to the trash";

int show_task(Invocation& in, const app::TaskView& view);
// JSON has the one task; a person sees that its chain went with it.
int show_chain(Invocation& in, const app::TaskView& view);
// JSON has the queue's status; a person reads what has happened.
int show_queue(Invocation& in, const Message& outcome);
int show_sent(Invocation& in, const app::Sent& sent);

// Declares ID… and perhaps --tag, and parses.
app::Selection parse_with_selection(Invocation& in, bool takes_tag = false);
// These exit with 1 if a task was refused.
int show_batch(Invocation& in, const app::Batch& batch);
// Calls `change` for each, the last first if need be. It returns the task's JSON, having printed
// its text.
enum class Order : std::uint8_t { as_named, last_first };
int for_each_selected(Invocation& in, const app::Selection& selection, Order order,
                      const std::function<api::Json(TaskId)>& change);
api::Json told(Invocation& in, const app::TaskView& view);

// routine.cpp
void print_routines(const Printer& out, const std::vector<app::RoutineView>& views);

std::optional<std::size_t> parse_limit(const std::optional<std::string>& word);
// Makes --NAME stand for --account NAME. Call it when all else has been declared.
void take_account_flags(Invocation& in, app::TargetSpec& target);

// --top, --bottom, --before and --after.
struct PlaceOptions {
  bool top = false;
  bool bottom = false;
  std::optional<std::string> before;
  std::optional<std::string> after;

  bool is_one() const {
    return std::ranges::count(std::array{top, bottom, before.has_value(), after.has_value()},
                              true) == 1;
  }
  Side side() const { return top || before ? Side::before : Side::after; }
  const std::optional<std::string>& anchor() const { return before ? before : after; }
};

// snippet.cpp. With `edits`, the person's editor opens on a copy first.
app::Sent send_snippet(Invocation& in, const engine::Target& to, const std::string& words,
                       bool edits);

// add.cpp. All of `add`, for `resume` too, which has declared its session before.
int add_task_from_options(Invocation& in, const std::string* resumed_session);

}  // namespace cmdq::cli

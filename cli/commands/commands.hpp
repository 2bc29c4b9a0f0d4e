#pragma once

#include "cli/arguments.hpp"
#include "cli/context.hpp"
#include "cli/dispatch.hpp"

// Each command declares its options, parses, acts, and returns the exit code. For bad input it
// throws std::invalid_argument, and any other exception means refused or failed.
namespace cmdq::cli {

constexpr int exit_ok = 0;
constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_timed_out = 124;

// table.cpp
std::span<const Command> all_commands();

// add.cpp
int add_command(Context& context, Arguments& arguments);
int resume_command(Context& context, Arguments& arguments);
bool is_an_option_of_add(const std::string& name);

// look.cpp
int list_command(Context& context, Arguments& arguments);
int show_command(Context& context, Arguments& arguments);
int result_command(Context& context, Arguments& arguments);

// status.cpp
int status_command(Context& context, Arguments& arguments);
int usage_command(Context& context, Arguments& arguments);

// work.cpp
int diff_command(Context& context, Arguments& arguments);
int merge_command(Context& context, Arguments& arguments);

// These read transcripts, with simdjson. That is a shared library, which would slow every command,
// so `cmdq` has hand_over.cpp in their place and only `cmdq-browse` has the files of their names.
int sessions_command(Context& context, Arguments& arguments);
int history_command(Context& context, Arguments& arguments);
int bookmark_command(Context& context, Arguments& arguments);
// These read the client's output, likewise, and are in aside.cpp.
int quiz_command(Context& context, Arguments& arguments);
int progress_command(Context& context, Arguments& arguments);

// These ask every command for its help, so they are in `cmdq-browse` too.
int completion_command(Context& context, Arguments& arguments);
int manual_command(Context& context, Arguments& arguments);

// attachment.cpp
int attachment_command(Context& context, Arguments& arguments);

// Each in the file of its name.
int term_command(Context& context, Arguments& arguments);
int tell_command(Context& context, Arguments& arguments);
int held_command(Context& context, Arguments& arguments);
int snippet_command(Context& context, Arguments& arguments);
int review_command(Context& context, Arguments& arguments);
int plan_command(Context& context, Arguments& arguments);
int digest_command(Context& context, Arguments& arguments);
int update_command(Context& context, Arguments& arguments);
int report_bug_command(Context& context, Arguments& arguments);

// inbox.cpp
int inbox_command(Context& context, Arguments& arguments);
int answer_command(Context& context, Arguments& arguments);
int mode_command(Context& context, Arguments& arguments);

// notifications.cpp
int notifications_command(Context& context, Arguments& arguments);

// follow.cpp
int logs_command(Context& context, Arguments& arguments);
int wait_command(Context& context, Arguments& arguments);

// arrange.cpp
int promote_command(Context& context, Arguments& arguments);
int park_command(Context& context, Arguments& arguments);
int move_command(Context& context, Arguments& arguments);
int schedule_command(Context& context, Arguments& arguments);
int run_command(Context& context, Arguments& arguments);
int chain_command(Context& context, Arguments& arguments);
int detach_command(Context& context, Arguments& arguments);

// edit.cpp
int edit_command(Context& context, Arguments& arguments);

// account.cpp
int account_command(Context& context, Arguments& arguments);

// outcome.cpp
int retry_command(Context& context, Arguments& arguments);
int reply_command(Context& context, Arguments& arguments);
int accept_command(Context& context, Arguments& arguments);
int cancel_command(Context& context, Arguments& arguments);

// remove.cpp
int rm_command(Context& context, Arguments& arguments);
int clean_command(Context& context, Arguments& arguments);

// broker.cpp
int start_command(Context& context, Arguments& arguments);
int stop_command(Context& context, Arguments& arguments);
int restart_command(Context& context, Arguments& arguments);
int pause_command(Context& context, Arguments& arguments);
int unpause_command(Context& context, Arguments& arguments);
int probe_command(Context& context, Arguments& arguments);

// config.cpp
int config_command(Context& context, Arguments& arguments);

// setup.cpp
int setup_command(Context& context, Arguments& arguments);
int uninstall_command(Context& context, Arguments& arguments);

// service.cpp
int service_command(Context& context, Arguments& arguments);

// doctor.cpp
int doctor_command(Context& context, Arguments& arguments);

// hook.cpp
// Becomes cmdq-hook, with the words after the first as its arguments.
int hand_over_to_hook(std::vector<std::string> words);
int hook_command(Context& context, Arguments& arguments);

// demo.cpp
int demo_command(Context& context, Arguments& arguments);

}  // namespace cmdq::cli

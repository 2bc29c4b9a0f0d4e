#include "app/accounts/accounts.hpp"
#include "app/sessions/naming.hpp"
#include "app/setup/first_use.hpp"
#include "app/tasks/preparing.hpp"
#include "core/engine/policy.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"

namespace cmdq::app {
namespace {

// Empty unless that is a plain word, after any assignments.
std::string program_in(const std::string& command) {
  for (const std::string& word :
       text::split(text::one_line(command.substr(0, command.find_first_of(";&|\n"))), ' ')) {
    if (word.find_first_of("\"'`$(){}<>\\*?~!#") != std::string::npos) {
      break;
    }
    if (!word.empty() && !text::contains(word, "=")) {
      return word;
    }
  }
  return "";
}

}  // namespace

void check_can_start(Context& context, const std::string& command, const std::string& directory,
                     const config::Settings& settings) {
  constexpr std::size_t max_bytes = 16384;
  if (command.size() > max_bytes || !text::is_utf8(command)) {
    throw BadInput(message("check_too_long",
                           "a check is up to 16 KB of UTF-8. Put a longer one in a script."));
  }
  const std::string search_path =
      agents::with_extra_paths(context.caller.variable("PATH").value_or("/usr/bin:/bin"),
                               engine::client_policy(settings, context.caller.default_agent));
  const auto shell = [&](std::vector<std::string> words) {
    words.insert(words.begin(), "/bin/sh");
    return os::run(
        {.argv = std::move(words), .environment = {{"PATH", search_path}}, .directory = directory});
  };
  if (const os::Finished parsed = shell({"-n", "-c", command}); parsed.code != 0) {
    throw BadInput(
        message("check_unparsable", "the check cannot start: {}", text::one_line(parsed.err)));
  }
  // Only a run can tell which programs its run.env_command brings.
  const std::string program = text::is_blank(settings.env_command) ? program_in(command) : "";
  if (program.empty() || shell({"-c", "command -v -- \"$0\"", program}).code == 0) {
    return;
  }
  if (program.starts_with('/') || !text::contains(program, "/")) {
    throw BadInput(message(
        "check_program_missing",
        "the check cannot start: there is no program {} here. Install it, or correct the check.",
        program));
  }
  context.notice(message("check_script_missing",
                         "the check cannot start until {} is an executable file in the project.",
                         program));
}

void require_reviewer(Context& context, Agent agent) {
  if (!callers_client(context, agent)) {
    throw BadInput(message("reviewer_missing", "the reviewer was not found. {}.",
                           agents::how_to_install(agent)));
  }
}

void check_can_run(Context& context, const TaskSpec& spec, const Task& task) {
  const std::string project = task.conversation.project();
  const config::Settings& settings = context.config().for_path(project);
  const bool is_new = task.id == TaskId{};
  if (const std::string check = engine::check_for(task, settings);
      !check.empty() && (spec.check || is_new)) {
    check_can_start(context, check, project, settings);
  }
  const Worktree* tree = task.conversation.task_worktree();
  if (tree ? tree->state == WorktreeState::planned && !is_new : spec.needs_worktree()) {
    worktrees::require_repository(project);
  }
  if (spec.reviewer && task.options.reviewer) {
    require_reviewer(context, task.options.reviewer->agent);
  }
  if (const auto& fallback = task.options.fallback;
      spec.fallback_agent && fallback && !callers_client(context, fallback->agent)) {
    throw BadInput(message("fallback_missing", "the fallback agent was not found. {}.",
                           agents::how_to_install(fallback->agent)));
  }
}

void notice_delays(Context& context, const Task& task) {
  const Conversation& conversation = task.conversation;
  const Agent agent = conversation.agent;
  if (!agents::find_client(agent, engine::client_policy(context.settings(), agent, task.options),
                           task.options.search_path)) {
    context.notice(message("waits_for_client", "{} was not found, so the task will wait. {}.",
                           title_of(agent), agents::how_to_install(agent)));
  }
  notice_withheld_key(context, task);
  const bool is_used_by_a_run =
      std::ranges::count(context.store().active_runs(), conversation.id, &Run::conversation) > 0;
  if (begins_its_session(task) || !conversation.session_id || is_used_by_a_run) {
    return;
  }
  if (const auto holder = holder_of(context, conversation)) {
    context.notice(message(
        "waits_for_session",
        "that session is open in {}. The task cannot start until that has ended.", *holder));
  }
}

}  // namespace cmdq::app

#include "cli/task_options.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/checks.hpp"
#include "cli/client.hpp"
#include "cli/worktrees.hpp"
#include "core/agents/claude/rules.hpp"
#include "core/language/refusal.hpp"
#include "core/live/policy.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"
#include "core/worktrees/creation.hpp"

namespace cmdq::cli {
namespace {

std::string checked_effort(Agent agent, const std::string& word) {
  const auto efforts = agents::adapter_for(agent).efforts;
  std::string effort = text::lower(text::trim(word));
  if (std::ranges::find(efforts, effort) == efforts.end()) {
    throw BadInput(message("bad_effort", "--effort must be one of {}, not \"{}\"",
                           text::join(efforts, ", "), word));
  }
  return effort;
}

std::string checked_key(Agent /*agent*/, const std::string& word) {
  constexpr std::size_t max_bytes = 200;
  const std::string_view key = text::trim(word);
  if (key.empty() || key.size() > max_bytes || !text::is_utf8(key)) {
    throw BadInput(
        message("bad_task_key", "--key needs a name of up to 200 bytes, such as nightly-tests."));
  }
  return std::string(key);
}

Fallback checked_fallback(const Task& task, const std::string& word) {
  const Agent agent = parse_agent(word);
  if (agent == task.conversation.agent) {
    throw BadInput(message("same_fallback",
                           "the task runs with {} already. --fallback-agent names the other one.",
                           name_of(agent)));
  }
  if (task.targets_session) {
    throw BadInput(message("session_has_agent",
                           "a session belongs to its agent. Leave out --fallback-agent."));
  }
  return {.agent = agent};
}

Priority parse_priority(const std::string& word) {
  if (const auto priority = from_name<Priority>(text::lower(text::trim(word)))) {
    return *priority;
  }
  throw BadInput(
      message("bad_priority", "--priority must be high, normal or low, not \"{}\"", word));
}

}  // namespace

std::string checked_model(Agent /*agent*/, const std::string& word) {
  const std::string_view model = text::trim(word);
  if (model.empty() || model.starts_with('-')) {
    throw BadInput(message("bad_model", "--model needs a model's name, such as sonnet or opus."));
  }
  return std::string(model);
}

std::string checked_mode(Agent agent, const std::string& word) {
  const char* key = traits_of(agent).mode_setting;
  const config::Setting& setting = config::require_setting(key);
  try {
    return std::get<std::string>(setting.parse({word}));
  } catch (const std::invalid_argument&) {
    throw BadInput(message("bad_mode",
                           "for {} the mode must be {}, not \"{}\". --agent picks the agent.",
                           title_of(agent), setting.expected(), word));
  }
}

std::optional<WallTime> parse_start(const std::string& word) {
  const WallTime present = now();
  const WallTime start = std::chrono::floor<Millis>(text::parse_start_time(word, present));
  return start > present ? std::optional(start) : std::nullopt;
}

WallTime parse_since(const std::optional<std::string>& typed, Millis by_default) {
  return typed ? std::chrono::floor<Millis>(text::parse_past_time(*typed, now()))
               : now() - by_default;
}

TaskOptions::TaskOptions(Arguments& arguments, EmptyValue empty) : empty_(empty) {
  arguments.optional("-p,--priority", "LEVEL", priority_, "high, normal or low");
  arguments.optional("--at", "TIME", at_, std::string(start_time_help));
  arguments.optional("--key", "NAME", key_, "Add nothing while an unfinished task has this key");
  arguments.optional("--model", "MODEL", model_, "Such as sonnet or opus");
  arguments.optional("--effort", "LEVEL", effort_, "Such as low, medium or high");
  arguments.optional("--permission-mode,--sandbox", "MODE", permission_mode_,
                     "Instead of run.permission_mode, or of run.codex_sandbox");
  arguments.repeated("--allow", "RULE", allow_, "Grant Claude a tool, as in 'Bash(npm test:*)'");
  arguments.repeated("-i,--image", "FILE", images_, "Send an image; repeat it, or use commas");
  arguments.optional("--check", "CMD", check_,
                     "A shell command that must succeed before it is Done");
  arguments.flag("--no-check", no_check_, "Leave out the project's run.check");
  arguments.flag("--worktree", worktree_, "Run on a branch of its own, in a git worktree");
  arguments.flag("--spare", spare_, "Run only on quota that would lapse");
  arguments.optional("--fallback-agent", "AGENT", fallback_,
                     "Move to claude or codex when a limit holds it");
  if (empty == EmptyValue::clears) {
    arguments.flag("--no-worktree", no_worktree_, "Undo --worktree, before it has begun");
    arguments.flag("--no-spare", no_spare_, "Undo --spare");
    arguments.flag("--refresh-env", refreshes_env_, "Give it this shell's PATH and variables");
  }
}

bool TaskOptions::any() const {
  return model_ || effort_ || priority_ || at_ || key_ || grants_rights() || !images_.empty() ||
         worktree_ || no_worktree_ || spare_ || no_spare_ || fallback_ || refreshes_env_;
}

void TaskOptions::apply_to(Task& task) const {
  const Agent agent = task.conversation.agent;
  const auto clears = [&](const std::string& word) {
    return empty_ == EmptyValue::clears && word.empty();
  };
  const auto set = [&](std::optional<std::string>& field, const std::optional<std::string>& word,
                       std::string (*checked)(Agent, const std::string&)) {
    if (word) {
      field = clears(*word) ? std::nullopt : std::optional(checked(agent, *word));
    }
  };
  set(task.options.model, model_, checked_model);
  set(task.options.effort, effort_, checked_effort);
  set(task.options.permission_mode, permission_mode_, checked_mode);
  set(task.key, key_, checked_key);
  apply_unattended(task);
  if (priority_) {
    task.priority = parse_priority(*priority_);
  }
  if (at_) {
    task.start_at = clears(*at_) ? std::nullopt : parse_start(*at_);
    task.run_now = false;
  }
  for (const std::string& word : images_) {
    if (word.find_first_not_of(", ") == std::string::npos && !clears(word)) {
      throw BadInput(message("no_image_named", "-i needs the name of an image file."));
    }
  }
  if (allow_.size() == 1 && clears(allow_.front())) {
    task.options.allow.clear();
  } else if (!allow_.empty() && traits_of(agent).has_permission_rules) {
    task.options.allow = agents::claude::checked_rules(allow_);
  } else if (!allow_.empty()) {
    throw BadInput(message(
        "codex_has_no_rules",
        "Codex has no permission rules, so leave out --allow. --sandbox says what it may do."));
  }
}

void TaskOptions::apply_unattended(Task& task) const {
  const auto clears = [&](const std::string& word) {
    return empty_ == EmptyValue::clears && word.empty();
  };
  if ((check_ && no_check_) || (worktree_ && no_worktree_) || (spare_ && no_spare_)) {
    throw BadInput(message("option_and_opposite", "give an option or its --no- form, not both."));
  }
  if (check_ && text::is_blank(*check_) && !clears(*check_)) {
    throw BadInput(message("empty_check",
                           "--check needs a command, such as 'npm test'. --no-check runs none."));
  }
  if (check_ || no_check_) {
    task.options.check = check_ && clears(*check_)
                             ? std::nullopt
                             : std::optional(text::replace_all(check_.value_or(""), "\r\n", "\n"));
  }
  task.options.is_spare = spare_ || (task.options.is_spare && !no_spare_);
  if (fallback_) {
    task.options.fallback =
        clears(*fallback_) ? std::nullopt : std::optional(checked_fallback(task, *fallback_));
  }
}

void TaskOptions::apply_in_store(Context& context, Task& task, bool was_in_worktree) const {
  if (auto& fallback = task.options.fallback; fallback && fallback->account.empty()) {
    fallback->account =
        context.store().account_for_home(fallback->agent, client_home(fallback->agent));
  }
  if (no_worktree_) {
    take_out_of_worktree(context, task);
  } else if (worktree_ || was_in_worktree) {
    put_in_worktree(context, task);
  }
}

void TaskOptions::check_can_run(Context& context, const Task& task) const {
  const config::Settings& settings = context.config().for_path(task.conversation.project());
  if (const std::string check = live::check_for(task, settings);
      !check.empty() && (check_ || task.id == TaskId{})) {
    check_can_start(check, task.conversation.project(), settings);
  }
  const Worktree* tree = task.conversation.task_worktree();
  if (tree ? tree->state == WorktreeState::planned && task.id != TaskId{} : worktree_) {
    worktrees::require_repository(task.conversation.project());
  }
  if (fallback_ && task.options.fallback && !client_setup(context, task.options.fallback->agent)) {
    throw BadInput(message("fallback_missing", "the fallback agent was not found. {}.",
                           agents::how_to_install(task.options.fallback->agent)));
  }
}

void record_shell(Task& task) {
  task.options.search_path = os::env("PATH").value_or("/usr/local/bin:/usr/bin:/bin");
  task.options.executable = task.conversation.agent == Agent::codex && !inside_a_run()
                                ? os::env(live::codex_program_variable)
                                : std::nullopt;
}

}  // namespace cmdq::cli

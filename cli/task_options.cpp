#include "cli/task_options.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/agents/claude/rules.hpp"
#include "core/live/policy.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"

namespace cmdq::cli {
namespace {

std::string checked_effort(Agent agent, const std::string& word) {
  const auto efforts = agents::adapter_for(agent).efforts;
  std::string effort = text::lower(text::trim(word));
  if (std::ranges::find(efforts, effort) == efforts.end()) {
    throw std::invalid_argument("--effort must be one of " + text::join(efforts, ", ") +
                                ", not \"" + word + '"');
  }
  return effort;
}

std::string checked_key(Agent /*agent*/, const std::string& word) {
  constexpr std::size_t max_bytes = 200;
  const std::string_view key = text::trim(word);
  if (key.empty() || key.size() > max_bytes || !text::is_utf8(key)) {
    throw std::invalid_argument("--key needs a name of up to 200 bytes, such as nightly-tests.");
  }
  return std::string(key);
}

Priority parse_priority(const std::string& word) {
  if (const auto priority = from_name<Priority>(text::lower(text::trim(word)))) {
    return *priority;
  }
  throw std::invalid_argument("--priority must be high, normal or low, not \"" + word + '"');
}

}  // namespace

std::string checked_model(Agent /*agent*/, const std::string& word) {
  const std::string_view model = text::trim(word);
  if (model.empty() || model.starts_with('-')) {
    throw std::invalid_argument("--model needs a model's name, such as sonnet or opus.");
  }
  return std::string(model);
}

std::string checked_mode(Agent agent, const std::string& word) {
  const char* key = agent == Agent::claude ? "run.permission_mode" : "run.codex_sandbox";
  const config::Setting& setting = config::require_setting(key);
  try {
    return std::get<std::string>(setting.parse({word}));
  } catch (const std::invalid_argument&) {
    throw std::invalid_argument("for " + std::string(title_of(agent)) + " the mode must be " +
                                setting.expected() + ", not \"" + word +
                                "\". --agent picks the agent.");
  }
}

std::optional<WallTime> parse_start(const std::string& word) {
  const WallTime present = now();
  const WallTime start = std::chrono::floor<Millis>(text::parse_start_time(word, present));
  return start > present ? std::optional(start) : std::nullopt;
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
}

bool TaskOptions::any() const {
  return model_ || effort_ || priority_ || at_ || key_ || grants_rights() || !images_.empty();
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
  if (priority_) {
    task.priority = parse_priority(*priority_);
  }
  if (at_) {
    task.start_at = clears(*at_) ? std::nullopt : parse_start(*at_);
    task.run_now = false;
  }
  for (const std::string& word : images_) {
    if (word.find_first_not_of(", ") == std::string::npos && !clears(word)) {
      throw std::invalid_argument("-i needs the name of an image file.");
    }
  }
  if (allow_.size() == 1 && clears(allow_.front())) {
    task.options.allow.clear();
  } else if (!allow_.empty() && agent == Agent::claude) {
    task.options.allow = agents::claude::checked_rules(allow_);
  } else if (!allow_.empty()) {
    throw std::invalid_argument(
        "Codex has no permission rules, so leave out --allow. --sandbox says what it may do.");
  }
}

void record_shell(Task& task) {
  task.options.search_path = os::env("PATH").value_or("/usr/local/bin:/usr/bin:/bin");
  task.options.executable = task.conversation.agent == Agent::codex && !inside_a_run()
                                ? os::env(live::codex_program_variable)
                                : std::nullopt;
}

}  // namespace cmdq::cli

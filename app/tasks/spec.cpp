#include "app/tasks/spec.hpp"

#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "app/landing/job.hpp"
#include "app/tasks/preparing.hpp"
#include "core/agents/adapter.hpp"
#include "core/landing/stacking.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"
#include "core/worktrees/creation.hpp"

namespace cmdq::app {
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

// Only a task that is stored already has options to clear.
bool clears(const Task& task, const std::string& word) {
  return task.id != TaskId{} && word.empty();
}

void apply_rules(const std::vector<std::string>& rules, Task& task) {
  if (rules.size() == 1 && clears(task, rules.front())) {
    task.options.allow.clear();
  } else if (!rules.empty() && traits_of(task.conversation.agent).has_permission_rules) {
    task.options.allow = agents::checked_rules(rules);
  } else if (!rules.empty()) {
    throw BadInput(message(
        "codex_has_no_rules",
        "Codex has no permission rules, so leave out --allow. --sandbox says what it may do."));
  }
}

void apply_check(const TaskSpec& spec, Task& task) {
  if (spec.check && clears(task, *spec.check)) {
    task.options.check.reset();
  } else if (spec.check && text::is_blank(*spec.check)) {
    throw BadInput(message("empty_check",
                           "--check needs a command, such as 'npm test'. --no-check runs none."));
  } else if (spec.check || spec.no_check) {
    task.options.check = text::replace_all(spec.check.value_or(""), "\r\n", "\n");
  }
}

void apply_delivery(const TaskSpec& spec, Task& task) {
  if (spec.merge && spec.pull_request) {
    throw BadInput(
        message("merge_or_pr",
                "work is merged or goes into a pull request. Give one of --merge and --pr."));
  }
  if (spec.merge || spec.pull_request || spec.no_merge || spec.no_worktree) {
    const Delivery unless_merged = spec.pull_request ? Delivery::pull_request : Delivery::keep;
    task.options.delivery = spec.merge ? Delivery::merge : unless_merged;
    task.landing.errand.reset();
  }
  if (spec.no_worktree || (spec.reviewer && clears(task, *spec.reviewer))) {
    task.options.reviewer.reset();
  } else if (spec.reviewer) {
    task.options.reviewer = {parse_agent(*spec.reviewer)};
  }
}

bool means_no_cap(const std::string& word) {
  return text::same_ignoring_case(text::trim(word), "none") || text::trim(word) == "0";
}

std::int64_t parse_max_time(const std::string& word) {
  const auto time = means_no_cap(word) ? Seconds::zero() : text::parse_span(word);
  if (!time || *time > std::chrono::years(1) || (*time == Seconds::zero() && !means_no_cap(word))) {
    throw BadInput(message("bad_max_time",
                           "--max-time must be a length such as 30m or 2h, or none, not \"{}\"",
                           word));
  }
  return time->count();
}

int parse_max_quota(const std::string& word) {
  const auto percent =
      means_no_cap(word)
          ? 0
          : text::parse_number<int>(text::trim(word.substr(0, word.find_last_not_of("% ") + 1)));
  if (!percent || *percent < 0 || *percent > 1000) {
    throw BadInput(message("bad_max_quota",
                           "--max-quota must be a whole percentage of a 5-hour window, such as "
                           "10%, or none, not \"{}\"",
                           word));
  }
  return *percent;
}

void apply_caps(const TaskSpec& spec, Task& task) {
  Caps& caps = task.options.caps;
  if (const auto& word = spec.max_time) {
    caps.time = clears(task, *word) ? std::nullopt : std::optional(parse_max_time(*word));
  }
  if (const auto& word = spec.max_quota) {
    caps.quota = clears(task, *word) ? std::nullopt : std::optional(parse_max_quota(*word));
  }
}

// Its work would otherwise not be in the checkout's files when this task begins.
bool is_out_of_reach(const Task& earlier, const Task& task) {
  const Worktree* tree = earlier.conversation.task_worktree();
  if (tree == nullptr ||
      git::enclosing_repository(task.conversation.project()) != tree->repository) {
    return false;
  }
  const bool lands_by_then =
      earlier.options.delivery == Delivery::merge || earlier.landing.fate == WorkFate::merged;
  const std::string head = os::Path(tree->repository) / ".git/HEAD";
  return !lands_by_then || (tree->target && (!std::filesystem::exists(head) ||
                                             os::read_file(head, 1024) !=
                                                 "ref: " + git::ref_of(*tree->target) + '\n'));
}

void move_alone(Context& context, Task& task, const std::string& path,
                const std::optional<Worktree>& tree) {
  if (task.targets_session) {
    throw BadInput(
        message("session_stays", "a session stays in its own directory. Leave out --worktree."));
  }
  if (context.store().chain_of(task.id).size() > 1) {
    throw BadInput(message("chain_shares_worktree",
                           "the steps of a chain share one worktree or none. Give --worktree to "
                           "its first step when you add that."));
  }
  move_to(task, {.agent = task.conversation.agent,
                 .account = task.conversation.account,
                 .path = path,
                 .worktree = tree});
}

// It runs no git: the worktree is made when the task first runs.
void put_in_worktree(Context& context, Task& task) {
  // In a copy of a store, a task that has not begun can be given a worktree of this one's.
  if (const Worktree* tree = task.conversation.task_worktree();
      tree && tree->state == WorktreeState::planned && !worktrees::is_own(*tree, context.paths())) {
    take_out_of_worktree(context, task);
  }
  if (const std::string path = task.conversation.path; !task.conversation.task_worktree()) {
    const Worktree tree =
        worktrees::plan_task_worktree(context.store(), context.paths(), path, task.id);
    move_alone(context, task, tree.in_worktree(path), tree);
  }
}

bool has_begun_its_work(const Task& task) {
  const Worktree* tree = task.conversation.task_worktree();
  return task.runs > 0 || (tree != nullptr && tree->state != WorktreeState::planned);
}

// Gives it a worktree if it needs one to start from the earlier work, and says whether it has.
bool move_within_reach(Context& context, Task& task) {
  store::Store& store = context.store();
  if (task.conversation.worktree || task.targets_session || task.started_at ||
      store.chain_of(task.id).size() > 1 ||
      std::ranges::none_of(landing::earlier_in_repository(store, task),
                           [&](const Task& earlier) { return is_out_of_reach(earlier, task); })) {
    return false;
  }
  put_in_worktree(context, task);
  store.save(task);
  return true;
}

void require_no_opposites(const TaskSpec& spec) {
  if ((spec.check && spec.no_check) || (spec.needs_worktree() && spec.no_worktree) ||
      ((spec.merge || spec.pull_request) && spec.no_merge) || (spec.spare && spec.no_spare)) {
    throw BadInput(message("option_and_opposite", "give an option or its --no- form, not both."));
  }
}

}  // namespace

void apply_spec(const TaskSpec& spec, Task& task) {
  require_no_opposites(spec);
  const auto set = [&](std::optional<std::string>& field, const std::optional<std::string>& word,
                       std::string (*checked)(Agent, const std::string&)) {
    if (word) {
      field = clears(task, *word) ? std::nullopt
                                  : std::optional(checked(task.conversation.agent, *word));
    }
  };
  set(task.options.model, spec.model, checked_model);
  set(task.options.effort, spec.effort, checked_effort);
  set(task.options.permission_mode, spec.permission_mode, checked_mode);
  set(task.key, spec.key, checked_key);
  apply_check(spec, task);
  apply_rules(spec.allow, task);
  apply_delivery(spec, task);
  apply_caps(spec, task);
  if (!spec.tags.empty()) {
    task.options.tags = parse_tags(spec.tags, task.id != TaskId{});
  }
  task.options.is_spare = spec.spare || (task.options.is_spare && !spec.no_spare);
  if (const auto& word = spec.fallback_agent) {
    task.options.fallback =
        clears(task, *word) ? std::nullopt : std::optional(checked_fallback(task, *word));
  }
  if (spec.priority) {
    task.priority = parse_priority(*spec.priority);
  }
  if (spec.start) {
    task.start_at = clears(task, *spec.start) ? std::nullopt : parse_start(*spec.start);
    task.run_now = false;
  }
  for (const std::string& word : spec.images) {
    if (word.find_first_not_of(", ") == std::string::npos && !clears(task, word)) {
      throw BadInput(message("no_image_named", "-i needs the name of an image file."));
    }
  }
}

void apply_spec_in_store(Context& context, const TaskSpec& spec, Task& task, bool was_in_worktree) {
  if (auto& fallback = task.options.fallback; fallback && fallback->account.empty()) {
    fallback->account = context.store().account_for_home(
        fallback->agent, context.caller.client_home(fallback->agent));
  }
  if (spec.no_worktree) {
    take_out_of_worktree(context, task);
  } else if (spec.needs_worktree() || was_in_worktree) {
    put_in_worktree(context, task);
  }
  if (spec.base) {
    apply_base(context.store(), *spec.base, task);
  }
  if (auto& reviewer = task.options.reviewer; reviewer && reviewer->account.empty()) {
    reviewer = reviewer_for(context, task, reviewer->agent);
  }
}

void apply_links(Context& context, const std::vector<TaskId>& earlier, Task& task) {
  if (has_begun_its_work(task) && !earlier.empty()) {
    refuse(task, message("begun_already", "it has begun, so it can come after no other task."));
  }
  context.store().link(task, earlier);
  if (move_within_reach(context, task)) {
    keep_followers_within_reach(context, task);
  }
  if (task.conversation.task_worktree() == nullptr) {
    return;
  }
  for (const TaskId id : earlier) {
    const Task other = context.store().task(id);
    if (!other.conversation.worktree && !is_finished(other.status) &&
        other.conversation.project() == task.conversation.project()) {
      context.notice(message("earlier_has_no_worktree",
                             "{} works in your checkout, so {} will need you to commit that first. "
                             "With --merge on both, it would not.",
                             label(id), label(task.id)));
    }
  }
}

void keep_followers_within_reach(Context& context, const Task& task) {
  store::Store& store = context.store();
  std::set<TaskId> seen;
  for (std::vector<TaskId> open{task.id};
       !open.empty() && task.conversation.task_worktree() != nullptr;) {
    const TaskId earlier = open.back();
    open.pop_back();
    for (const TaskId id : store.followers_of(earlier)) {
      Task later = store.task(id);
      if (seen.insert(id).second && (move_within_reach(context, later) ||
                                     later.conversation.project() != task.conversation.project())) {
        open.push_back(id);
      }
    }
  }
}

AgentAccount reviewer_for(Context& context, const Task& task, Agent agent) {
  return {agent, agent == task.conversation.agent
                     ? task.conversation.account
                     : context.store().account_for_home(agent, context.caller.client_home(agent))};
}

void take_out_of_worktree(Context& context, Task& task) {
  if (const Worktree* tree = task.conversation.task_worktree()) {
    if (tree->state != WorktreeState::planned) {
      refuse(task, message("stays_in_worktree",
                           "it has begun in its worktree, and stays there. Add another task."));
    }
    const std::string project = task.conversation.project();
    move_alone(context, task, project, context.store().worktree_at(project));
  }
}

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

}  // namespace cmdq::app

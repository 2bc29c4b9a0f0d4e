#include "core/engine/decision_input.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/agents/adapter.hpp"
#include "core/agents/client.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/policy.hpp"
#include "core/git/git.hpp"
#include "core/language/refusal.hpp"
#include "core/text/times.hpp"

namespace cmdq::engine {
namespace {

// Looks up the working tree of each path only once.
class WorkingTrees {
 public:
  explicit WorkingTrees(store::Store& store) : store_(store) {}

  const std::string& of(const Candidate& task) {
    const auto [tree, is_new] = known_.try_emplace(task.path);
    if (is_new) {
      tree->second = working_tree_of(store_, task.path, task.project);
    }
    return tree->second;
  }

 private:
  store::Store& store_;
  std::map<std::string, std::string> known_;
};

void add_asked_about(store::Store& store, const std::vector<const Task*>& asked_about,
                     const std::function<void(Candidate&)>& inspect, DecisionInput& result) {
  std::map<TaskId, std::size_t> places;
  for (const Candidate& task : result.waiting) {
    places.emplace(task.id, places.size());
  }
  std::vector<const Task*> missing;
  std::vector<TaskId> open;
  for (const Task* task : asked_about) {
    if (places.emplace(task->id, places.size()).second) {
      missing.push_back(task);
    }
    if (task->parent || !task->after.empty()) {
      open.push_back(task->id);
    }
  }
  result.waiting.reserve(places.size());
  for (Candidate& task : store.candidates(missing)) {
    inspect(result.waiting.emplace_back(std::move(task)));
  }
  const auto include = [&](TaskId id) {
    if (places.emplace(id, result.waiting.size()).second) {
      inspect(result.waiting.emplace_back(store.candidate(id)));
    }
  };
  // Whether a task needs a person depends on what those before it wait for.
  for (std::set<TaskId> followed(open.begin(), open.end()); !open.empty();) {
    const TaskId id = open.back();
    open.pop_back();
    std::vector<OpenStep> steps = store.open_links(id);
    if (steps.empty()) {
      include(id);
      if (const auto& step = result.waiting[places.at(id)].after) {
        steps.push_back(*step);
      }
    }
    for (const OpenStep& step : steps) {
      result.behind[id].push_back(step);
      if (!step.is_deleted && is_waiting(step.status) && followed.insert(step.id).second) {
        open.push_back(step.id);
      }
    }
  }
}

}  // namespace

// A worktree of cmdq's may not exist yet, and the state directory may itself be in a repository.
std::string working_tree_of(store::Store& store, const std::string& path,
                            const std::string& project) {
  const auto worktree = path == project ? std::nullopt : store.worktree_at(path);
  return worktree ? worktree->root : git::working_tree_of(path).value_or("").string();
}

std::optional<std::string> session_holder(const Account& account, const std::string& session_id,
                                          const std::vector<board::Session>& sessions) {
  std::optional<pid_t> process;
  try {
    const auto open = agents::adapter_for(account.agent)
                          .open_sessions(agents::client_directory(account.agent, account.home));
    process = open.contains(session_id) ? std::optional(open.at(session_id).pid) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // One account's unreadable directory must not stop the whole queue.
  }
  if (!process) {
    return std::nullopt;
  }
  const std::string program(name_of(account.agent));
  if (*process <= 0) {
    return "another " + program;
  }
  std::string pane;
  for (const board::Session& session : sessions) {
    if (const auto& hooked = session.activity;
        hooked && hooked->origin.pid == *process && !hooked->origin.tmux_pane.view().empty()) {
      pane = ", tmux pane " + std::string(hooked->origin.tmux_pane.view());
    }
  }
  return program + " (process " + std::to_string(*process) + pane + ")";
}

std::map<std::string, Standing> standings(store::Store& store, const Surroundings& around) {
  std::map<std::string, Standing> all;
  for (const Account& account : store.accounts()) {
    Standing& standing = all[account.name] = {
        .usage = account.usage,
        .check = account.check,
        .is_billed = client_policy(around.settings, account.agent).api_billing};
    if (around.settings.learns_budget) {
      standing.person.habits = store.learnt(account.name).habits;
    }
    for (const board::Session& session : around.sessions) {
      const auto& hooked = session.activity;
      if (hooked && traits_of(account.agent).has_hooks &&
          hooked->prompted_at + presence > around.now &&
          agents::claude_home(hooked->origin.client_home.view()) == account.home) {
        standing.person.prompted_at =
            std::max(standing.person.prompted_at.value_or(WallTime()), hooked->prompted_at);
      }
    }
  }
  return all;
}

DecisionInput decision_input(store::Store& store, const Surroundings& around,
                             const std::vector<const Task*>& asked_about,
                             const store::SomePaths& only_in) {
  const Switches switches = store.switches();
  DecisionInput result{
      .runs = store.active_runs(),
      .holds = store.holds(),
      .budget = budget_at(around.settings, around.now, switches),
      .figures_last = Seconds(around.settings.usage_check_secs),
      .switches = switches,
      .max_runs = static_cast<std::size_t>(around.settings.max_auto_runs),
      .max_runs_per_path = static_cast<std::size_t>(around.settings.max_runs_per_path)};

  std::map<ConversationId, std::optional<std::string>> holders;
  for (Run& run : result.runs) {
    run.working_tree = working_tree_of(store, run.path, run.project);
    holders[run.conversation] = std::nullopt;  // That process is cmdq's own.
  }
  std::map<ConversationId, TerminalId> claims;
  for (const Terminal& terminal : store.terminals()) {
    claims.emplace(terminal.conversation.id, terminal.id);
    // After /clear that is another, whose later steps still wait for the person to finish.
    if (const auto task = terminal.task ? store.find_task(*terminal.task) : std::nullopt) {
      claims.emplace(task->conversation.id, terminal.id);
    }
  }
  WorkingTrees working_trees(store);
  const auto inspect = [&](Candidate& task) {
    task.working_tree = working_trees.of(task);
    if (const auto claim = claims.find(task.conversation); claim != claims.end()) {
      task.open_in = message("terminal", "terminal {}", label(claim->second));
      task.is_claimed = true;
      return;
    }
    if (task.session_id && !holders.contains(task.conversation)) {
      holders[task.conversation] =
          session_holder(store.account(task.account), *task.session_id, around.sessions);
    }
    if (const auto found = holders.find(task.conversation);
        found != holders.end() && found->second) {
      task.open_in = verbatim(found->second.value_or(""));
    }
  };
  result.waiting = store.contenders(around.now, inspect, only_in);

  if (!asked_about.empty()) {
    add_asked_about(store, asked_about, inspect, result);
  }
  if (!result.waiting.empty()) {
    for (const std::string& path : busy_paths(around.sessions, around.now)) {
      result.busy_paths.insert(git::working_tree_of(path).value_or(path));
    }
  }
  if (!result.waiting.empty() || !result.runs.empty()) {
    result.standings = standings(store, around);
  }
  return result;
}

void run_now(store::Store& store, TaskId id, const Surroundings& around) {
  Chain chain = store.chain_of(id);
  ask_to_run(chain, id);
  store.save(chain);

  const Decision decision = decide(decision_input(store, around), {.wall = around.now});
  if (const auto found = decision.waits.find(id); found != decision.waits.end()) {
    const Wait& wait = found->second;
    const bool is_child = store.candidate(id).after.has_value();
    throw Refusal(message(
        "cannot_start_now", "{} cannot start now: {}{}{}.", label(id),
        is_child ? message("it_comes", "it comes ") : Message(), wait.reason,
        wait.until ? message("until", ", until {}", text::describe_time(*wait.until, around.now))
                   : Message()));
  }
}

}  // namespace cmdq::engine

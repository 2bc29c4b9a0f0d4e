#include "app/accounts/accounts.hpp"
#include "app/input.hpp"
#include "app/sessions/naming.hpp"
#include "app/tasks/preparing.hpp"
#include "core/language/refusal.hpp"
#include "core/store/store.hpp"

namespace cmdq::app {
namespace {

std::optional<engine::Home> named_home(Context& context, const TargetSpec& spec) {
  std::vector<engine::Home> homes;
  for (const std::string& name : spec.accounts) {
    const Account account = named_account(context, name);
    homes.push_back({account.agent, account.home});
  }
  if (spec.codex_home) {
    homes.push_back({Agent::codex, parse_home(context.caller, Agent::codex, *spec.codex_home)});
  }
  if (homes.empty()) {
    return std::nullopt;
  }
  if (std::ranges::adjacent_find(homes, std::not_equal_to()) != homes.end()) {
    throw BadInput(message(
        "one_account", "a task has one account. Give one of --account, --NAME and --codex-home."));
  }
  if (spec.agent && parse_agent(*spec.agent) != homes.front().agent) {
    throw BadInput(message("account_of_other_agent",
                           "that account is for {}. Leave out --agent, or name another account.",
                           name_of(homes.front().agent)));
  }
  return homes.front();
}

engine::Target resolve_session(Context& context, const TargetSpec& spec, const std::string& id) {
  store::Store& store = context.store();
  const auto named = named_home(context, spec);
  std::vector<engine::Home> homes =
      named ? std::vector{*named} : engine::known_homes(store, context.caller.environment);
  std::erase_if(homes, [&](const engine::Home& home) {
    return spec.agent && parse_agent(*spec.agent) != home.agent;
  });
  engine::Target target = engine::find_session(store, homes, id);
  target.conversation.worktree = store.worktree_at(target.conversation.path);
  check_resumable(target);
  if (spec.directory && store.project_of(parse_project(context.caller, *spec.directory)) !=
                            target.conversation.project()) {
    throw BadInput(message("session_has_directory",
                           "a session runs in its own directory, {}. Leave out -C.",
                           target.conversation.path));
  }
  return target;
}

}  // namespace

engine::Target resolve_target(Context& context, const TargetSpec& spec,
                              const std::optional<Conversation>& base) {
  if (spec.session) {
    return resolve_session(context, spec, *spec.session);
  }
  auto home = named_home(context, spec);
  if (!home) {
    const Agent usual = base ? base->agent : context.caller.default_agent;
    const Agent agent = spec.agent ? parse_agent(*spec.agent) : usual;
    home = {agent, base && agent == usual ? context.store().account(base->account).home
                                          : context.caller.client_home(agent)};
  }
  const std::string path = base && !spec.directory
                               ? base->path
                               : parse_project(context.caller, spec.directory.value_or("."));
  return {.home = *home,
          .conversation = {
              .agent = home->agent, .path = path, .worktree = context.store().worktree_at(path)}};
}

}  // namespace cmdq::app

#include "app/setup/first_use.hpp"

#include "app/accounts/accounts.hpp"
#include "core/agents/inquiry.hpp"
#include "core/engine/policy.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

config::Change change_to(std::string_view key, std::string_view value) {
  return config::parse_change(key, {std::string(value)}, std::nullopt);
}

// The changes that record the consent; none if it is on record already.
std::vector<config::Change> consent_to_unchecked(Context& context, Agent agent) {
  if (traits_of(agent).refuses_unchecked_root && ::geteuid() == 0) {
    throw Refusal(message("bypass_as_root",
                          "bypassPermissions is refused for root, as Claude Code itself refuses "
                          "it. Use another user, or acceptEdits with --allow rules."));
  }
  if (engine::has_consent_to_unchecked(context.settings(), agent)) {
    return {};
  }
  context.caller.require_outside_run();
  context.caller.require_terminal();
  context.caller.require_consent(
      message("unchecked_mode", "{} lets a run do anything that you can, and needs your consent.",
              engine::unchecked_mode(agent)));
  return {change_to(std::string(name_of(agent)) + ".bypass_consent", "true")};
}

std::optional<agents::Setup> setup_for(Context& context, const Task& task,
                                       const std::string& home) {
  const config::Settings& settings = context.config().for_path(task.conversation.project());
  return engine::client_setup(
      settings,
      {.agent = task.conversation.agent, .home = home, .directory = task.conversation.project()},
      task.options, agents::sources_in(context.caller.environment_for_runs(), settings.pass_env));
}

void notice_wait(const Context& context, const Blocker& blocker) {
  context.notice(message("task_will_wait", "the task will wait: {}", blocker.explanation()));
}

}  // namespace

bool is_leeway_chosen(Context& context) {
  return context.settings().welcomed ||
         context.config().keys_in_file.contains("run.permission_mode");
}

void choose_leeway(Context& context, Leeway leeway) {
  std::vector<config::Change> changes;
  if (leeway == Leeway::everything) {
    changes = consent_to_unchecked(context, Agent::claude);
  } else if (leeway == Leeway::sandbox) {
    changes.push_back(change_to("run.sandbox", "true"));
  }
  changes.push_back(change_to("run.permission_mode",
                              leeway == Leeway::everything ? config::bypass_mode : "acceptEdits"));
  context.change_config(changes);
}

std::string billing_setting(Agent agent) {
  return std::string(name_of(agent)) + ".api_billing";
}

void choose_billing(Context& context, Agent agent, bool allows) {
  context.change_config({change_to(billing_setting(agent), allows ? "true" : "false")});
}

void require_permissions_settled(Context& context, const Task& task) {
  const Agent agent = task.conversation.agent;
  if (traits_of(agent).has_permission_rules && !task.options.permission_mode &&
      context.caller.takes_questions() && !is_leeway_chosen(context)) {
    throw LeewayIsOpen(message("leeway_open", "nobody has said yet what runs may do."));
  }
  const config::Settings& settings = context.config().for_path(task.conversation.project());
  if (engine::client_policy(settings, agent, task.options).permission_mode !=
      engine::unchecked_mode(agent)) {
    return;
  }
  if (const auto consent = consent_to_unchecked(context, agent); !consent.empty()) {
    context.change_config(consent);
  }
}

void require_billing_settled(Context& context, const Task& task, const std::string& home) {
  const Agent agent = task.conversation.agent;
  if (!context.caller.takes_questions() || !context.caller.is_person() ||
      context.config().keys_in_file.contains(billing_setting(agent))) {
    return;
  }
  const auto setup = setup_for(context, task, home);
  const std::string was_asked = "login-asked " + std::string(name_of(agent)) + ' ' + home;
  if (!setup || (!setup->login.blocker && !remembered(context, was_asked).empty())) {
    return;
  }
  const auto blocker = judge_client(context, *setup);
  if (blocker && agents::wants_api_billing(*blocker)) {
    throw BillingIsOpen(blocker->reason, agent);
  }
  if (!setup->login.blocker) {
    remember(context, was_asked, "yes");
  }
  if (blocker) {
    notice_wait(context, *blocker);
  }
}

void notice_withheld_key(Context& context, const Task& task) {
  if (!context.store().has_account(task.conversation.account)) {
    return;
  }
  const auto setup =
      setup_for(context, task, context.store().account(task.conversation.account).home);
  if (const auto blocker = setup ? setup->login.blocker : std::nullopt;
      blocker && agents::wants_api_billing(*blocker)) {
    notice_wait(context, *blocker);
  }
}

}  // namespace cmdq::app

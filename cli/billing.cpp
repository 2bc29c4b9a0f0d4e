#include "cli/billing.hpp"

#include "cli/client.hpp"
#include "cli/terminal.hpp"
#include "core/agents/inquiry.hpp"
#include "core/live/policy.hpp"

namespace cmdq::cli {
namespace {

std::string billing_key(Agent agent) {
  return std::string(name_of(agent)) + ".api_billing";
}

std::optional<agents::Setup> setup_for(Context& context, const Task& task,
                                       const std::string& home) {
  const config::Settings& settings = context.config().for_path(task.conversation.project());
  return live::client_setup(
      settings,
      {.agent = task.conversation.agent, .home = home, .directory = task.conversation.project()},
      task.options, agents::sources_in(environment_for_broker(), settings.pass_env));
}

// The commands and the broker share the answers that they get.
std::optional<Blocker> judge_client(Context& context, const agents::Setup& setup) {
  const os::Path& neutral = context.paths().state_dir;
  const std::string fingerprint = agents::inquiry_for(setup, neutral).fingerprint;
  auto report = context.store().client_report(fingerprint);
  if (!report || !agents::is_fresh(*report, now())) {
    report = agents::ask_client(setup, neutral, now());
    context.edit_quietly(
        [&](store::Store& store) { store.save(fingerprint, report.value_or(ClientReport())); });
  }
  return agents::judge_report(setup, *report);
}

std::optional<Blocker> ask_client_once(Context& context, const agents::Setup& setup) {
  const std::string name =
      "login-asked " + std::string(name_of(setup.request.agent)) + ' ' + setup.request.home;
  if (!context.store().screen_state(name).empty()) {
    return std::nullopt;
  }
  auto blocker = judge_client(context, setup);
  // A question that the person breaks off has not been asked.
  if (!blocker || !agents::wants_api_billing(*blocker)) {
    context.edit_quietly([&](store::Store& store) { store.save_screen_state(name, "yes"); });
  }
  return blocker;
}

}  // namespace

void agree_on_billing(Context& context, const Task& task, const std::string& home) {
  const Agent agent = task.conversation.agent;
  if (context.yes || !can_ask() || inside_an_agent() ||
      context.config().keys_in_file.contains(billing_key(agent))) {
    return;
  }
  const auto setup = setup_for(context, task, home);
  if (!setup) {
    return;
  }
  const auto blocker =
      setup->login.blocker ? setup->login.blocker : ask_client_once(context, *setup);
  if (!blocker) {
    return;
  }
  if (!agents::wants_api_billing(*blocker)) {
    note("the task will wait: " + blocker->reason.english() + ". " + blocker->advice.english());
    return;
  }
  const std::string choose = "Let runs be billed by the token? [y/N]: ";
  std::string answer = ask(blocker->reason.english() +
                           ".\nRuns work while you are away, and nothing but your provider limits "
                           "that bill.\nIf you say no, such tasks wait. You are asked once; see " +
                           billing_key(agent) + ".\n\n" + choose);
  while (!answer.empty() && answer != "y" && answer != "yes" && answer != "n" && answer != "no") {
    answer = ask(choose);
  }
  context.change_config({config::parse_change(
      billing_key(agent), {answer.starts_with('y') ? "true" : "false"}, std::nullopt)});
}

void require_fit_client(Context& context, const agents::Setup& setup) {
  if (const auto blocker =
          setup.login.blocker ? setup.login.blocker : judge_client(context, setup)) {
    throw Refusal(blocker->explanation());
  }
}

void warn_of_withheld_key(Context& context, const Task& task) {
  if (!context.store().has_account(task.conversation.account)) {
    return;
  }
  const auto setup =
      setup_for(context, task, context.store().account(task.conversation.account).home);
  if (const auto blocker = setup ? setup->login.blocker : std::nullopt;
      blocker && agents::wants_api_billing(*blocker)) {
    note("the task will wait: " + blocker->reason.english() + ". " + blocker->advice.english());
  }
}

}  // namespace cmdq::cli

#include "app/accounts/accounts.hpp"
#include "core/agents/inquiry.hpp"
#include "core/engine/policy.hpp"
#include "core/language/refusal.hpp"

namespace cmdq::app {

std::optional<agents::Setup> callers_client(Context& context, Agent agent) {
  return engine::own_client_setup(
      context.settings(),
      {.agent = agent, .home = context.caller.client_home(agent), .directory = "/"},
      context.caller.environment);
}

void refuse_for_missing(Agent agent) {
  throw Refusal(message("client_missing", "{} was not found. {}.", title_of(agent),
                        agents::how_to_install(agent)));
}

std::optional<Blocker> judge_client(Context& context, const agents::Setup& setup) {
  if (setup.login.blocker) {
    return setup.login.blocker;
  }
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

}  // namespace cmdq::app

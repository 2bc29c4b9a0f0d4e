#include "core/engine/shells.hpp"

#include <algorithm>

#include "core/agents/login.hpp"
#include "core/agents/variables.hpp"
#include "core/os/secret_holder.hpp"

namespace cmdq::engine {

Shell capture_shell(const os::Paths& paths, const std::string& project,
                    const config::Settings& settings, const os::Environment& environment) {
  Shell shell = agents::describe_shell(environment, settings.pass_env);
  if (const auto secrets = agents::secrets_to_pass(environment, settings.pass_env);
      !secrets.empty()) {
    shell.receipt = os::deposit_secrets(paths, project, secrets);
  }
  return shell;
}

agents::Sources sources_for(const os::Paths& paths, const std::string& project,
                            const std::optional<Shell>& shell, const config::Settings& settings,
                            const os::Environment& account) {
  agents::Sources sources{.shell = shell.value_or(Shell()), .account = account};
  if (!shell) {
    sources.shell = agents::describe_shell(sources.account, settings.pass_env);
    const bool has_provider = std::ranges::any_of(
        agents::login_variables(Agent::claude).providers,
        [&](const std::string& name) { return sources.account.contains(name); });
    std::erase_if(sources.shell.variables, [&](const auto& variable) {
      // A cloud's profile may be another project's, unless it belongs to the provider of the model.
      return agents::is_for_tools(variable.first) &&
             !(has_provider && agents::configures_a_provider(variable.first));
    });
    std::erase_if(sources.shell.secrets, [&](const std::string& name) {
      return agents::is_for_tools(name) && std::ranges::count(settings.pass_env, name) == 0;
    });
  } else if (!shell->receipt.empty()) {
    sources.passed = os::fetch_secrets(paths, project, shell->receipt);
  }
  return sources;
}

void follow_corrected_address(store::Store& store) {
  const agents::LoginVariables& names = agents::login_variables(Agent::claude);
  const std::string& variable = names.addresses.front();
  const auto address_of = [&](const Shell& shell) {
    const bool has_key = std::ranges::any_of(
        names.keys, [&](const std::string& key) { return shell.secrets.contains(key); });
    return !has_key && shell.variables.contains(variable) ? shell.variables.at(variable) : "";
  };
  const std::string address = address_of(agents::describe_shell(os::current_environment(), {}));
  const std::string before = store.replace_brokers_address(address);
  const auto is_outage = [](const Hold& hold) { return hold.obstacle.kind == HoldKind::outage; };
  if (os::env(agents::started_variable) || address.empty() || before.empty() || address == before ||
      std::ranges::none_of(store.holds(), is_outage)) {
    return;
  }
  store.change_shells([&](Shell& shell) {
    const bool follows = address_of(shell) == before;
    if (follows) {
      shell.variables[variable] = address;
    }
    return follows;
  });
}

}  // namespace cmdq::engine

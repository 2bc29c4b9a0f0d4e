#include "core/agents/environment.hpp"

#include <algorithm>

#include "core/agents/variables.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

bool is_gone(const std::string& name, const std::string& value) {
  std::error_code unreadable;
  return is_short_lived(name) && !std::filesystem::exists(value, unreadable);
}

bool has_in_either_case(const os::Environment& environment, const std::string& name) {
  return std::ranges::any_of(environment, [&](const auto& variable) {
    return text::same_ignoring_case(variable.first, name);
  });
}

// A proxy with a password is the account's, and so is the list of hosts that bypass it.
void add_accounts_proxies(os::Environment& run, const os::Environment& account) {
  if (std::ranges::none_of(account, [](const auto& variable) {
        return is_proxy(variable.first) && has_password(variable.second);
      })) {
    return;
  }
  const os::Environment own = run;
  for (const auto& [name, value] : account) {
    if (is_proxy(name) && !has_in_either_case(own, name)) {
      run.emplace(name, value);
    }
  }
}

// Its other secrets are logins, which only give_login() hands out.
Names secrets_for_runs(const Sources& sources, const Policy& policy) {
  Names names;
  std::ranges::copy_if(sources.shell.secrets, std::back_inserter(names),
                       [&](const std::string& name) {
                         return is_known(name) || std::ranges::count(policy.pass_env, name) > 0;
                       });
  return names;
}

}  // namespace

Sources sources_in(const os::Environment& environment, const std::vector<std::string>& pass_env) {
  return {.shell = describe_shell(environment, pass_env),
          .passed = secrets_to_pass(environment, pass_env),
          .account = environment};
}

os::Environment project_environment(const Sources& sources, const Policy& policy,
                                    const std::string& search_path) {
  os::Environment run = sources.shell.variables;
  std::erase_if(run, [](const auto& variable) { return is_gone(variable.first, variable.second); });
  for (const std::string& name : secrets_for_runs(sources, policy)) {
    // The broker's proxy is the account's, so that `restart` can change its password.
    const bool is_the_accounts =
        is_proxy(name) && sources.account.contains(name) && has_password(sources.account.at(name));
    if (sources.passed.contains(name) && !is_the_accounts) {
      run[name] = sources.passed.at(name);
    }
  }
  for (const auto& [name, value] : sources.account) {
    if (belongs_to_the_machine(name) || is_short_lived(name) || is_privacy_switch(name)) {
      run.emplace(name, value);
    }
  }
  add_accounts_proxies(run, sources.account);
  run["PATH"] = with_extra_paths(search_path, policy);
  return run;
}

std::vector<std::string> lost_variables(const Sources& sources, const Policy& policy,
                                        const os::Environment& run) {
  Names lost = secrets_for_runs(sources, policy);
  std::erase_if(lost, [&](const std::string& name) { return run.contains(name); });
  return lost;
}

Blocker lost_blocker(const std::vector<std::string>& lost, const std::string& task) {
  return {.reason = message("variables_lost", "it has lost {}, which cmdq never stores",
                            text::join(lost, ", ")),
          .advice =
              message("refresh_variables",
                      "Run `cmdq edit {} --refresh-env` in a shell that has it. To get it back "
                      "after every reboot, have run.env_command supply it, as in `direnv exec .`.",
                      task)};
}

}  // namespace cmdq::agents

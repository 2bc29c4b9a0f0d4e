#include "core/agents/environment.hpp"

namespace cmdq::agents {
namespace {

void pass_on(const os::Environment& from, const std::vector<std::string>& names,
             os::Environment& to) {
  for (const std::string& name : names) {
    if (const auto found = from.find(name); found != from.end()) {
      to.insert_or_assign(name, found->second);
    }
  }
}

os::Environment common_environment(const os::Environment& broker) {
  os::Environment run;
  pass_on(broker, {"HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "SSH_AUTH_SOCK"}, run);
  pass_on(broker, {"LANG", "LANGUAGE", "TZ"}, run);
  pass_on(broker,
          {"CMDQ_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
           "XDG_RUNTIME_DIR"},
          run);
  pass_on(broker,
          {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy",
           "all_proxy", "no_proxy"},
          run);
  pass_on(broker,
          {"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE",
           "REQUESTS_CA_BUNDLE"},
          run);
  for (const auto& [name, value] : broker) {
    if (name.starts_with("LC_")) {
      run.emplace(name, value);
    }
  }
  return run;
}

}  // namespace

os::Environment environment_for(const ClientVariables& client, const Setup& setup,
                                const std::string& search_path) {
  os::Environment run = common_environment(setup.broker);
  for (const auto& names :
       {client.settings, {client.token}, client.billing, setup.policy.pass_env}) {
    pass_on(setup.broker, names, run);
  }

  // A credential belongs to the account that the broker's own environment selects.
  const bool is_brokers_account = setup.home == home_in(client.agent, setup.broker);
  if (!is_brokers_account) {
    run.erase(client.token);
  }
  if (!is_brokers_account || !setup.policy.api_billing) {
    for (const std::string& name : client.billing) {
      run.erase(name);
    }
  }

  run.erase(home_variable(client.agent));
  if (!setup.home.empty()) {
    run[home_variable(client.agent)] = setup.home;
  }
  run["PATH"] = with_extra_paths(search_path, setup.policy);
  return run;
}

os::Environment environment_for_commands(const Policy& policy, const std::string& search_path) {
  const os::Environment broker = os::current_environment();
  os::Environment run = common_environment(broker);
  pass_on(broker, policy.pass_env, run);
  run["PATH"] = with_extra_paths(search_path, policy);
  return run;
}

std::string search_path_in(const Setup& setup) {
  return setup.broker.contains("PATH") ? setup.broker.at("PATH") : "";
}

}  // namespace cmdq::agents

#include "core/agents/login.hpp"

#include <algorithm>

#include "core/agents/claude/login_settings.hpp"
#include "core/agents/client.hpp"
#include "core/agents/variables.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

std::string value_in(const os::Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

// Those of the names that are set. To the clients an empty value, or a switch that is off, is none.
Names set_in(const os::Environment& environment, Names names) {
  std::erase_if(names, [&](const std::string& name) {
    const std::string value = text::lower(value_in(environment, name));
    return value.empty() || value == "0" || value == "false";
  });
  return names;
}

void append(Names& names, const Names& more) {
  for (const std::string& name : more) {
    if (std::ranges::find(names, name) == names.end()) {
      names.push_back(name);
    }
  }
}

bool has_a_key_header(const std::string& headers) {
  const std::string lines = '\n' + text::lower(headers);
  return text::contains(lines, "\nx-api-key") || text::contains(lines, "\nauthorization");
}

class LoginGiver {
 public:
  LoginGiver(const LoginRequest& request, const os::Environment& account, os::Environment& run)
      : request_(request),
        names_(login_variables(request.agent)),
        account_(account),
        run_(run),
        settings_(request.agent == Agent::claude
                      ? claude::login_settings(request.home, request.directory)
                      : claude::LoginSettings()),
        is_brokers_account_(request.home == home_in(request.agent, account)) {}

  Login give() && {
    run_.erase(home_variable(request_.agent));
    if (!request_.home.empty()) {
      run_[home_variable(request_.agent)] = request_.home;
    }
    const bool brings_a_key = !set_in(run_, names_.keys).empty();
    choose_route();
    login_.is_the_brokers =
        is_on_brokers_route() && !project_has_a_say() && !(brings_a_key && request_.api_billing);
    if (is_brokers_account_) {
      lend_credentials(brings_a_key);
    }
    if (!login_.blocker) {
      login_.blocker = request_.api_billing ? find_missing_key() : withhold_keys();
    }
    if (!login_.blocker && !custom_address().empty() && request_.had.contains(names_.headers) &&
        !run_.contains(names_.headers)) {
      login_.blocker = key_missing(verbatim(custom_address()), names_.headers);
    }
    run_.erase(token_checksum_variable);
    return std::move(login_);
  }

 private:
  // The addresses and providers that an environment selects.
  os::Environment route_in(const os::Environment& environment) const {
    os::Environment route;
    for (const Names* names : {&names_.addresses, &names_.providers}) {
      for (const std::string& name : set_in(environment, *names)) {
        const std::string& value = environment.at(name);
        route[name] = value.substr(0, value.find_last_not_of('/') + 1);
      }
    }
    return route;
  }

  bool is_on_brokers_route() const { return route_in(run_) == route_in(account_); }
  bool project_redirects() const { return !set_in(settings_.of_project, names_.addresses).empty(); }

  // Whether its settings can be why a request fails.
  bool project_has_a_say() const {
    return project_redirects() ||
           (request_.api_billing && !keys_in(settings_.of_project).empty()) ||
           std::ranges::any_of(settings_.of_project, [&](const auto& variable) {
             const std::string& name = variable.first;
             return is_proxy(name) || names_a_certificate(name) || name == names_.token ||
                    name == names_.headers || (request_.api_billing && selects_a_service(name));
           });
  }
  bool was_started_in_passing() const {
    return value_in(account_, started_variable) == started_in_passing;
  }

  Names had(Names names) const {
    std::erase_if(names, [&](const std::string& name) { return !request_.had.contains(name); });
    return names;
  }

  void take_from_account(const Names& names) {
    for (const std::string& name : set_in(account_, names)) {
      run_.emplace(name, account_.at(name));
    }
  }

  void choose_route() {
    // An address with a password in it has not been stored.
    for (const std::string& name : had(names_.addresses)) {
      if (is_brokers_account_ && has_password(value_in(account_, name))) {
        take_from_account({name});
      } else if (!run_.contains(name)) {
        login_.blocker = key_missing(message("its_address", "its address"), name);
      }
    }
    const bool broker_pays =
        !set_in(account_, names_.keys).empty() || !set_in(account_, names_.providers).empty();
    if (was_started_in_passing() || !route_in(run_).empty() || !had(names_.keys).empty() ||
        (broker_pays && (!is_brokers_account_ || request_.had.contains(names_.token)))) {
      return;
    }
    take_from_account(names_.addresses);
    take_from_account(names_.providers);
    follows_the_broker_ = true;
    for (const auto& [name, value] : account_) {
      if (configures_a_provider(name) && !set_in(account_, names_.providers).empty()) {
        run_.emplace(name, value);
      }
    }
  }

  void lend_credentials(bool brings_a_key) {
    const bool had_another_token_for_its_address =
        request_.had.contains(names_.token) && !custom_address().empty() &&
        !is_on_brokers_route() &&
        value_in(run_, token_checksum_variable) !=
            checksum_of_token(value_in(account_, names_.token));
    if (!had_another_token_for_its_address) {
      take_from_account({names_.token});
    } else if (!run_.contains(names_.token) && had(names_.keys).empty()) {
      login_.blocker = key_missing(verbatim(custom_address()), names_.token);
    }
    take_from_account(names_.other_secrets);
    if (!is_on_brokers_route()) {
      return;
    }
    // Where a project's settings name an address, it gets only what its own shell would have sent.
    const auto lend = [&](const Names& names) {
      take_from_account(project_redirects() || was_started_in_passing() ? had(names) : names);
    };
    lend({names_.headers});
    if (!brings_a_key) {
      lend(names_.keys);
    }
    // A cloud's keys outrank a profile, so the broker's would bill another cloud account.
    if (request_.api_billing && !set_in(in_force(), names_.providers).empty() &&
        value_in(run_, "AWS_PROFILE") == value_in(account_, "AWS_PROFILE")) {
      take_from_account(follows_the_broker_ && !set_in(run_, names_.providers).empty()
                            ? names_.provider_keys
                            : had(names_.provider_keys));
    }
  }

  // The client's settings outrank its environment.
  os::Environment in_force(bool with_project = true) const {
    os::Environment all = with_project ? settings_.of_project : os::Environment();
    all.insert(settings_.of_user.begin(), settings_.of_user.end());
    all.insert(run_.begin(), run_.end());
    return all;
  }

  std::string own_address_variable() const {
    return names_.addresses.empty() ? "" : names_.addresses.front();
  }

  // Empty if the client would go to its maker's own service.
  std::string custom_address() const {
    const std::string host = host_in(value_in(in_force(), own_address_variable()));
    return host == "api.anthropic.com" ? "" : host;
  }

  Names keys_in(const os::Environment& environment) const {
    Names keys = set_in(environment, names_.keys);
    append(keys, set_in(environment, {claude::key_helper}));
    return keys;
  }

  std::optional<Blocker> find_missing_key() const {
    const os::Environment all = in_force();
    if (!set_in(all, names_.providers).empty()) {
      // Without them the provider would look for a default profile, which may be another's.
      for (const std::string& name : had(names_.provider_keys)) {
        if (!all.contains(name)) {
          return key_missing(message("its_provider", "its provider"), name);
        }
      }
    } else if (const Names expected = had(names_.keys);
               !custom_address().empty() && !expected.empty() && keys_in(all).empty()) {
      return key_missing(verbatim(custom_address()), expected.front());
    }
    return std::nullopt;
  }

  // A shell that has the subscription's token beside an address has chosen that pair. A key in a
  // project's settings, or in the broker's environment, was then not meant for that address.
  bool has_chosen_the_subscription() const {
    return request_.had.contains(names_.token) &&
           value_in(settings_.of_project, own_address_variable()).empty();
  }

  // Each key that the person's own client would send to the address in force.
  Names keys_for_the_address() const {
    Names keys = had(names_.keys);
    append(keys, keys_in(settings_.of_user));
    if (!has_chosen_the_subscription()) {
      append(keys, keys_in(settings_.of_project));
      if (is_on_brokers_route() && !project_redirects()) {
        append(keys, keys_in(account_));
      }
    }
    if (has_a_key_header(value_in(in_force(), names_.headers))) {
      append(keys, {names_.headers});
    }
    return keys;
  }

  // Withholding a provider's switch would also drop the address that was given for that provider.
  std::optional<Blocker> find_providers_address() const {
    const os::Environment all = in_force(!has_chosen_the_subscription());
    const Names providers = set_in(all, names_.providers);
    for (const std::string& name : set_in(all, names_.addresses)) {
      if (!providers.empty() && name != own_address_variable()) {
        return key_withheld(request_.agent, host_in(all.at(name)), providers.front());
      }
    }
    return std::nullopt;
  }

  std::optional<Blocker> withhold_keys() {
    const Names keys = keys_for_the_address();
    auto blocker = custom_address().empty() || keys.empty()
                       ? find_providers_address()
                       : key_withheld(request_.agent, custom_address(), keys.front());
    // One that the client's settings give it cannot be taken away.
    if (!blocker && (has_a_key_header(value_in(settings_.of_user, names_.headers)) ||
                     has_a_key_header(value_in(settings_.of_project, names_.headers)))) {
      blocker =
          Blocker{.reason = message(
                      "key_in_settings",
                      "Claude's settings have an API key in {}, and claude.api_billing is off",
                      names_.headers),
                  .advice = how_to_opt_in(request_.agent)};
    }
    login_.withheld = keys;
    append(login_.withheld, keys_in(in_force()));
    append(login_.withheld, set_in(in_force(), names_.providers));
    take_away(login_.withheld);
    return blocker;
  }

  void take_away(const Names& names) {
    // A provider has names of its own for the models, which the subscription would not know.
    if (!set_in(run_, names_.providers).empty()) {
      std::erase_if(run_, [](const auto& variable) { return names_a_model(variable.first); });
    }
    for (const Names* part : {&names, &names_.keys, &names_.providers}) {
      for (const std::string& name : *part) {
        run_.erase(name);
      }
    }
  }

  const LoginRequest& request_;
  const LoginVariables& names_;
  const os::Environment& account_;
  os::Environment& run_;
  claude::LoginSettings settings_;
  bool is_brokers_account_;
  bool follows_the_broker_ = false;
  Login login_;
};

}  // namespace

Login give_login(const LoginRequest& request, const os::Environment& account,
                 os::Environment& run) {
  return LoginGiver(request, account, run).give();
}

os::Environment login_part_of(Agent agent, const os::Environment& account) {
  const Names names = login_variables(agent).all();
  os::Environment part = account;
  std::erase_if(part, [&](const auto& variable) {
    const std::string& name = variable.first;
    return name != home_variable(agent) && name != started_variable &&
           !configures_a_provider(name) && std::ranges::find(names, name) == names.end();
  });
  return part;
}

std::string host_in(const std::string& address) {
  std::string_view rest = text::trim(address);
  if (const std::size_t at = rest.rfind('@'); at != std::string_view::npos) {
    rest.remove_prefix(at + 1);
  } else if (const std::size_t scheme = rest.find("://"); scheme != std::string_view::npos) {
    rest.remove_prefix(scheme + 3);
  }
  return text::lower(rest.substr(0, rest.find_first_of("/?#")));
}

Message how_to_opt_in(Agent agent) {
  return message("opt_in_to_billing",
                 "To pay by the token, run `cmdq config set {}.api_billing true`.", name_of(agent));
}

Blocker key_withheld(Agent agent, const std::string& address, const std::string& key) {
  return {.reason = message("key_withheld",
                            "{} needs {}, which is kept from runs while {}.api_billing is off",
                            address, key, name_of(agent)),
          .advice = message("no_other_login", "{} cmdq sends no other login to that address.",
                            how_to_opt_in(agent))};
}

Blocker key_missing(const Message& address, const std::string& key) {
  return {.reason = message("key_missing", "{} needs {}, which the broker does not have for it",
                            address, key),
          .advice = message("restart_with_key",
                            "Run `cmdq restart` from a shell that has it. If it is this project's "
                            "alone, name it in run.pass_env and run `cmdq edit ID --refresh-env` "
                            "there, or have run.env_command supply it.")};
}

}  // namespace cmdq::agents

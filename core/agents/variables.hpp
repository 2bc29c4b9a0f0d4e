#pragma once

#include <string>
#include <vector>

#include "core/os/process.hpp"
#include "core/queue/agent.hpp"
#include "core/queue/shell.hpp"

// The environment variables that cmdq knows, and whose each one is: the project's, the account's or
// the machine's. A variable that is not listed here reaches a run only through run.pass_env.
namespace cmdq::agents {

using Names = std::vector<std::string>;

// The variables that decide where a client sends its requests, and who pays for them.
struct LoginVariables {
  std::string token;    // A subscription's login.
  Names keys;           // Secrets that are billed by the token.
  Names providers;      // Each selects a provider or a profile that is billed by the token.
  Names provider_keys;  // Secrets that only those providers use.
  Names addresses;      // The first is for the client's own service, and the rest for providers.
  std::string headers;  // Further headers for that address, which often hold a gateway's own key.
  Names other_secrets;  // They have no bearing on the bill or the address.

  Names all() const;
};
const LoginVariables& login_variables(Agent agent);

// It is in one of the lists of toolchains, clouds, proxies and the like, whatever its value.
bool is_known(const std::string& name);

// Whether it is stored with a task: a known variable whose value holds no password.
bool is_stored(const std::string& name, const std::string& value);
// Whether an address or a list of options has a password or a token in it.
bool has_password(const std::string& value);

// These say where the user's files and the queue are, so every run has the broker's.
bool belongs_to_the_machine(const std::string& name);
// These name a file that may go when its shell does.
bool is_short_lived(const std::string& name);
bool is_proxy(const std::string& name);
bool names_a_certificate(const std::string& name);
// Each of these only turns something off, such as telemetry.
bool is_privacy_switch(const std::string& name);
// A region, a cloud profile or a model's name, which a provider needs beside its switch.
bool configures_a_provider(const std::string& name);
bool names_a_model(const std::string& name);
// A client's address, or the switch for one of its providers.
bool selects_a_service(const std::string& name);
// The project's tools read it, rather than a client or the network's libraries.
bool is_for_tools(const std::string& name);

// The values of the run.pass_env variables that must not be stored.
os::Environment secrets_to_pass(const os::Environment& shell, const Names& pass_env);
// Without a receipt.
Shell describe_shell(const os::Environment& shell, const Names& pass_env);

// Among a stored shell's variables, this one holds a checksum of the token that it had beside an
// address. That is too short to tell the token, and enough to tell it from another.
constexpr const char* token_checksum_variable = "CMDQ_TOKEN_CHECKSUM";
std::string checksum_of_token(const std::string& token);

// The names of those that are set and would have runs billed by the token.
Names billed_variables_in(const os::Environment& environment, Agent agent);

}  // namespace cmdq::agents

#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/os/process.hpp"
#include "core/queue/agent.hpp"
#include "core/queue/blocker.hpp"

// Which address a client is sent to, and with which credential.
//
//  1. A task goes to the address and the provider of the shell that added it. If that shell named
//     none and had no login of another kind, it goes to the broker's.
//  2. The broker's credentials go only to the broker's own account. Its keys go only to its own
//     address, and its token never stands in for another that a shell had for another address.
//  3. A broker that was started in passing has merely some project's shell. It then gives a task no
//     address, and only the keys that the task's own shell had too.
//  4. Without api_billing, whatever is billed by the token is withheld.
//  5. If a custom address lacks its credential, the client would send the subscription's login
//     there instead. So then it is not started at all.
namespace cmdq::agents {

// How a broker came by its environment. `restart` and the service leave this variable unset.
constexpr const char* started_variable = "CMDQ_STARTED";
constexpr const char* started_by_start = "by start";
constexpr const char* started_in_passing = "in passing";

struct LoginRequest {
  Agent agent = Agent::claude;
  std::string home;  // The account's; empty for the default.
  bool api_billing = false;
  std::set<std::string> had;  // The secrets that the task's shell had, by name.
  os::Path directory;         // Where the client starts, and finds a project's settings.
};

struct Login {
  std::optional<Blocker> blocker;
  std::vector<std::string> withheld;  // By rule 4.
  bool is_the_brokers = true;         // Otherwise its failure says nothing about the account.
};

// Completes a project's environment for a client. `account` is the broker's environment.
Login give_login(const LoginRequest& request, const os::Environment& account, os::Environment& run);

// All of the broker's environment that give_login() reads.
os::Environment login_part_of(Agent agent, const os::Environment& account);

// Without its path, and any password.
std::string host_in(const std::string& address);
// "To pay by the token, run `cmdq config set claude.api_billing true`."
Message how_to_opt_in(Agent agent);
// For rule 5, when the key is withheld and when it is not to be had.
Blocker key_withheld(Agent agent, const std::string& address, const std::string& key);
Blocker key_missing(const Message& address, const std::string& key);

}  // namespace cmdq::agents

#pragma once

#include "app/context.hpp"
#include "core/agents/adapter.hpp"

// The clients' logins, and their usage.
namespace cmdq::app {

// accounts.cpp
std::vector<Account> list_accounts(Context& context);
// These two return the accounts as they are afterwards.
std::vector<Account> name_account(Context& context, const std::string& name, Agent agent,
                                  const std::string& directory);
std::vector<Account> remove_account(Context& context, const std::string& name);
bool is_account(Context& context, const std::string& name);
Account named_account(Context& context, const std::string& typed);

// usage.cpp. Takes in the sessions' figures. If an account's are still old, a running broker is
// asked to check them, which this does not wait for.
void update_usage(Context& context);
// Has the broker check every account now, and waits for that.
void refresh_usage(Context& context);
// The last check failed, and no figure has come since.
bool is_unreadable(const Account& account);

// clients.cpp. As the caller would start it, in no project. Unset if it cannot be found.
std::optional<agents::Setup> callers_client(Context& context, Agent agent);
[[noreturn]] void refuse_for_missing(Agent agent);
// Why the broker would give it no task, if there is a reason. The answer is shared with the broker.
std::optional<Blocker> judge_client(Context& context, const agents::Setup& setup);

}  // namespace cmdq::app

#include "cli/target_options.hpp"

#include <algorithm>

#include "cli/client.hpp"
#include "cli/named_session.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

TargetOptions::TargetOptions(Arguments& arguments) {
  arguments.optional("-C,--repo", "DIR", directory_, "The project; by default, this directory");
  arguments.optional("--session-id", "SESSION", session,
                     "Run in this session: its id, the start of that, or a bookmark");
  arguments.optional("--agent", "AGENT", agent_, "claude or codex");
  arguments.optional("--account", "NAME", account_,
                     "An account from `cmdq account list`; or write --NAME");
  arguments.optional("--codex-home", "DIR", codex_home_, "Run Codex with this CODEX_HOME");
}

void TargetOptions::accept_account_flags(Context& context, Arguments& arguments) {
  for (const std::string& name : arguments.undeclared_flags()) {
    if (context.store().has_account(text::lower(name))) {
      arguments.take_flag(name);
      account_flags_.push_back(name);
    } else if (from_name<Agent>(name) && !agent_) {
      arguments.take_flag(name);
      agent_ = name;
    } else {
      throw BadInput(message("unknown_option",
                             "--{} is neither an option nor an account. See --help and `cmdq "
                             "account list`, and put text after -- if it begins with a dash.",
                             name));
    }
  }
}

std::optional<live::Home> TargetOptions::named_home(store::Store& store) const {
  std::vector<live::Home> homes;
  const auto add_account = [&](const std::string& name) {
    const Account account = named_account(store, name);
    homes.push_back({account.agent, account.home});
  };
  std::ranges::for_each(account_flags_, add_account);
  if (account_) {
    add_account(*account_);
  }
  if (codex_home_) {
    homes.push_back({Agent::codex, parse_home(Agent::codex, *codex_home_)});
  }
  if (homes.empty()) {
    return std::nullopt;
  }
  if (std::ranges::adjacent_find(homes, std::not_equal_to()) != homes.end()) {
    throw BadInput(message(
        "one_account", "a task has one account. Give one of --account, --NAME and --codex-home."));
  }
  if (agent_ && parse_agent(*agent_) != homes.front().agent) {
    throw BadInput(message("account_of_other_agent",
                           "that account is for {}. Leave out --agent, or name another account.",
                           name_of(homes.front().agent)));
  }
  return homes.front();
}

live::Target TargetOptions::resolve_session(Context& context, const std::string& id) const {
  store::Store& store = context.store();
  const auto named = named_home(store);
  std::vector<live::Home> homes = named ? std::vector{*named} : live::known_homes(store);
  std::erase_if(
      homes, [&](const live::Home& home) { return agent_ && parse_agent(*agent_) != home.agent; });
  live::Target target = live::find_session(store, homes, id);
  check_resumable(target);
  target.conversation.worktree = store.worktree_at(target.conversation.path);
  if (directory_ && parse_directory(*directory_) != target.conversation.path) {
    throw BadInput(message("session_has_directory",
                           "a session runs in its own directory, {}. Leave out -C.",
                           target.conversation.path));
  }
  return target;
}

live::Target TargetOptions::resolve(Context& context,
                                    const std::optional<Conversation>& base) const {
  if (session) {
    return resolve_session(context, *session);
  }
  auto home = named_home(context.store());
  if (!home) {
    const Agent usual = base ? base->agent : context.default_agent();
    const Agent agent = agent_ ? parse_agent(*agent_) : usual;
    home = {agent, base && agent == usual ? context.store().account(base->account).home
                                          : client_home(agent)};
  }
  const std::string path =
      base && !directory_ ? base->path : parse_directory(directory_.value_or("."));
  return {.home = *home,
          .conversation = {
              .agent = home->agent, .path = path, .worktree = context.store().worktree_at(path)}};
}

Account named_account(store::Store& store, const std::string& typed) {
  const std::string name = text::lower(text::trim(typed));
  if (!store.has_account(name)) {
    throw BadInput(message("no_such_account",
                           "there is no account \"{}\". `cmdq account list` shows them, and `cmdq "
                           "account set` names one.",
                           typed));
  }
  return store.account(name);
}

std::string parse_home(Agent agent, const std::string& word) {
  return agents::home_for(
      agent,
      parse_directory(word, message("create_home", "Create it, and log in with {} set to it.",
                                    agents::home_variable(agent))));
}

}  // namespace cmdq::cli

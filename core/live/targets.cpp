#include "core/live/targets.hpp"

#include <stdexcept>

#include "core/agents/adapter.hpp"
#include "core/live/sessions.hpp"
#include "core/text/text.hpp"

namespace cmdq::live {
namespace {

std::map<std::string, Target> matches_for(store::Store& store, const std::vector<Home>& homes,
                                          const std::string& prefix) {
  const auto known = store.conversations_starting_with(prefix);
  std::map<std::string, Target> matches;
  for (const Home& home : homes) {
    // cmdq's own record comes first, so that all tasks for one session share it.
    const auto account = store.find_account(home.agent, home.directory);
    for (const Conversation& conversation : known) {
      if (conversation.account == account) {
        matches.try_emplace(conversation.session_id.value_or(""), Target{home, conversation});
      }
    }
    for (const agents::SavedSession& saved :
         agents::adapter_for(home.agent)
             .find_sessions(agents::client_directory(home.agent, home.directory), prefix)) {
      matches.try_emplace(saved.id, Target{home,
                                           {.agent = home.agent,
                                            .path = resolved(saved.path),
                                            .session_id = saved.id,
                                            .model = saved.model}});
    }
  }
  return matches;
}

}  // namespace

Target find_session(store::Store& store, const std::vector<Home>& homes, const std::string& typed) {
  const std::string prefix = text::lower(text::trim(typed));
  const auto matches =
      prefix.empty() ? std::map<std::string, Target>() : matches_for(store, homes, prefix);
  if (matches.empty()) {
    throw std::invalid_argument(
        "there is no session \"" + typed +
        "\". `cmdq sessions` and `cmdq show ID` give ids; for another account's, add --account.");
  }
  if (matches.size() > 1) {
    throw std::invalid_argument("\"" + typed + "\" begins more than one session's id, such as " +
                                matches.begin()->first + " and " + matches.rbegin()->first +
                                ". Give more of it.");
  }
  const Target& target = matches.begin()->second;
  std::error_code unreadable;
  if (!std::filesystem::is_directory(target.conversation.path, unreadable)) {
    throw std::invalid_argument("a session runs in its own directory, and " +
                                target.conversation.path + " is gone.");
  }
  return target;
}

Conversation conversation_for(store::Store& store, const Target& target) {
  Conversation conversation = target.conversation;
  conversation.account = store.account_for_home(target.home.agent, target.home.directory);
  return conversation;
}

}  // namespace cmdq::live

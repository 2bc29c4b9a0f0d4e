#include "core/engine/targets.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/agents/adapter.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/language/refusal.hpp"
#include "core/store/bookmarks.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::engine {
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

std::vector<Home> known_homes(store::Store& store, const os::Environment& environment) {
  std::vector<Home> homes;
  homes.reserve(all_agents.size());
  for (const Agent agent : all_agents) {
    homes.push_back({agent, agents::home_in(agent, environment)});
  }
  for (const Account& account : store.accounts()) {
    if (const Home home{account.agent, account.home}; std::ranges::count(homes, home) == 0) {
      homes.push_back(home);
    }
  }
  return homes;
}

Target find_session(store::Store& store, const std::vector<Home>& homes, const std::string& typed) {
  if (const auto bookmark = store::find_bookmark(store, typed)) {
    Target target = target_of(store, bookmark->conversation);
    if (std::ranges::count(homes, target.home) == 0) {
      throw BadInput(
          message("bookmark_has_account",
                  "that bookmark's session belongs to the account {}. Name no other, and no agent.",
                  target.conversation.account));
    }
    return target;
  }
  const std::string prefix = text::lower(text::trim(typed));
  const auto matches =
      prefix.empty() ? std::map<std::string, Target>() : matches_for(store, homes, prefix);
  if (matches.empty()) {
    throw BadInput(message("no_such_session",
                           "there is no session \"{}\". `cmdq sessions --all` and `cmdq bookmark "
                           "list` show those that cmdq can see.",
                           typed));
  }
  if (matches.size() > 1) {
    throw BadInput(
        message("ambiguous_session",
                "\"{}\" begins more than one session's id, such as {} and {}. Give more of it.",
                typed, matches.begin()->first, matches.rbegin()->first));
  }
  return matches.begin()->second;
}

Target target_of(store::Store& store, const Conversation& conversation) {
  return {.home = {conversation.agent, store.account(conversation.account).home},
          .conversation = conversation};
}

Target target_of(store::Store& store, const Home& home, const std::string& session_id,
                 const std::string& path) {
  const auto account = store.find_account(home.agent, home.directory);
  for (Conversation& known : store.conversations_starting_with(session_id)) {
    if (known.account == account && known.session_id == session_id) {
      return {.home = home, .conversation = std::move(known)};
    }
  }
  return {.home = home,
          .conversation = {.agent = home.agent, .path = resolved(path), .session_id = session_id}};
}

std::optional<os::Path> find_transcript(const Target& target) {
  const auto& id = target.conversation.session_id;
  if (!id) {
    return std::nullopt;
  }
  const auto files =
      agents::adapter_for(target.home.agent)
          .find_transcripts(agents::client_directory(target.home.agent, target.home.directory),
                            *id);
  return files.contains(*id) ? std::optional(files.at(*id)) : std::nullopt;
}

Conversation conversation_for(store::Store& store, const Target& target) {
  Conversation conversation = target.conversation;
  conversation.account = store.account_for_home(target.home.agent, target.home.directory);
  conversation.worktree = store.worktree_at(conversation.path);
  return conversation;
}

}  // namespace cmdq::engine

#include "core/history/learning.hpp"

#include <unordered_set>

#include "core/agents/adapter.hpp"
#include "core/agents/transcripts.hpp"
#include "core/text/times.hpp"

namespace cmdq::history {
namespace {

// An answer is written a moment after the time that it bears.
constexpr Seconds time_to_be_written{60};

TokenCounts count_own_tokens(store::Store& store, const Account& account, WallTime from,
                             WallTime to) {
  const os::Path directory = agents::client_directory(account.agent, account.home);
  const auto transcripts = agents::transcripts_in(account.agent, directory);
  const auto turns = store.queues_turns(from);
  std::unordered_set<std::string> seen;
  TokenCounts counts;
  for (const auto& [session, file] :
       agents::adapter_for(account.agent).find_transcripts(directory, "")) {
    const auto [first, last] = turns.equal_range(session);
    const std::ranges::subrange own_turns(first, last);
    try {
      for (const agents::Request& request : transcripts->requests(file, from)) {
        const bool is_the_queues = std::ranges::any_of(own_turns, [&](const auto& turn) {
          return turn.second.first <= request.at && request.at <= turn.second.second;
        });
        if (!is_the_queues && request.at < to &&
            (request.id.empty() || seen.insert(request.id).second)) {
          counts[std::chrono::floor<HalfHours>(request.at)] += weight_of(request.tokens);
        }
      }
    } catch (const std::system_error&) {
      continue;  // The client has just deleted it, or it is another user's.
    }
  }
  return counts;
}

}  // namespace

void relearn(store::Store& store, const Account& account, WallTime now) {
  const WallTime before = store.learnt(account.name).at;
  const TokenCounts more = count_own_tokens(
      store, account, std::max<WallTime>(before - time_to_be_written, now - memory),
      now - time_to_be_written);
  auto transaction = store.write();
  if (store.learnt(account.name).at != before || !store.has_account(account.name)) {
    return;  // Another process has counted the same.
  }
  store.add(account.name, more);
  const Evidence evidence = store.evidence(account.name, now - memory);
  store.save(account.name,
             {learn(evidence, now, text::utc_offset), now, last_seen(account.usage).has_value()});
  transaction.commit();
}

bool is_time_to_relearn(store::Store& store, const Account& account, WallTime now) {
  const Learnt& learnt = store.learnt(account.name);
  return std::chrono::abs(now - learnt.at) >= time_to_relearn(learnt.habits) ||
         (!learnt.had_figures && last_seen(account.usage));
}

}  // namespace cmdq::history

#include "core/agents/reader.hpp"

#include <algorithm>

#include "core/agents/claude/stream.hpp"
#include "core/agents/client.hpp"
#include "core/agents/codex/stream.hpp"

namespace cmdq::agents {

void remember(Denial denial, std::vector<Denial>& denials) {
  if (denials.size() < max_remembered_calls && std::ranges::count(denials, denial) == 0) {
    denials.push_back(std::move(denial));
  }
}

std::unique_ptr<Reader> reader_for(const Account& account, WallTime started_at) {
  if (account.agent == Agent::codex) {
    return std::make_unique<codex::Stream>(client_directory(Agent::codex, account.home),
                                           started_at);
  }
  return std::make_unique<claude::Stream>();
}

}  // namespace cmdq::agents

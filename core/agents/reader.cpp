#include "core/agents/reader.hpp"

#include "core/agents/claude/stream.hpp"
#include "core/agents/client.hpp"
#include "core/agents/codex/stream.hpp"

namespace cmdq::agents {

std::unique_ptr<Reader> reader_for(const Account& account, WallTime started_at) {
  if (account.agent == Agent::codex) {
    return std::make_unique<codex::Stream>(client_directory(Agent::codex, account.home),
                                           started_at);
  }
  return std::make_unique<claude::Stream>();
}

}  // namespace cmdq::agents

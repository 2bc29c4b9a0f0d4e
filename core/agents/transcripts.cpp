#include "core/agents/transcripts.hpp"

#include "core/agents/claude/transcripts.hpp"
#include "core/agents/codex/transcripts.hpp"

namespace cmdq::agents {

std::unique_ptr<Transcripts> transcripts_in(Agent agent, const os::Path& directory) {
  return agent == Agent::claude ? claude::transcripts() : codex::transcripts_in(directory);
}

}  // namespace cmdq::agents

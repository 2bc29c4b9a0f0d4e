#include "core/agents/adapter.hpp"

#include "core/agents/claude/command.hpp"
#include "core/agents/claude/readable_log.hpp"
#include "core/agents/claude/session_file.hpp"
#include "core/agents/claude/sessions.hpp"
#include "core/agents/claude/usage_request.hpp"
#include "core/agents/codex/command.hpp"
#include "core/agents/codex/readable_log.hpp"
#include "core/agents/codex/threads.hpp"
#include "core/agents/codex/usage_request.hpp"

namespace cmdq::agents {

const Adapter& adapter_for(Agent agent) {
  static constexpr Adapter for_claude{.efforts = claude::efforts,
                                      .start_task = claude::start_task,
                                      .ask_for_usage = claude::ask_for_usage,
                                      .has_answered = nullptr,
                                      .parse_usage_answer = claude::parse_usage_answer,
                                      .readable_entries = claude::readable_entries,
                                      .is_noisy = false,
                                      .find_transcripts = claude::find_transcripts,
                                      .find_sessions = claude::find_sessions,
                                      .open_sessions = claude::open_sessions,
                                      .resume_words = "claude --resume"};
  static constexpr Adapter for_codex{.efforts = codex::efforts,
                                     .start_task = codex::start_task,
                                     .ask_for_usage = codex::ask_for_usage,
                                     .has_answered = codex::has_answered,
                                     .parse_usage_answer = codex::parse_usage_answer,
                                     .readable_entries = codex::readable_entries,
                                     .is_noisy = true,
                                     .find_transcripts = codex::find_rollouts,
                                     .find_sessions = codex::find_threads,
                                     .open_sessions = codex::open_threads,
                                     .resume_words = "codex resume"};
  return agent == Agent::claude ? for_claude : for_codex;
}

}  // namespace cmdq::agents

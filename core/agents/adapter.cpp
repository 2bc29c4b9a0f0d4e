#include "core/agents/adapter.hpp"

#include <stdexcept>

#include "core/agents/claude/command.hpp"
#include "core/agents/claude/login_question.hpp"
#include "core/agents/claude/login_settings.hpp"
#include "core/agents/claude/readable_log.hpp"
#include "core/agents/claude/sessions.hpp"
#include "core/agents/claude/usage_request.hpp"
#include "core/agents/codex/command.hpp"
#include "core/agents/codex/login_question.hpp"
#include "core/agents/codex/readable_log.hpp"
#include "core/agents/codex/threads.hpp"
#include "core/agents/codex/usage_request.hpp"
#include "core/agents/interactive/session_file.hpp"
#include "core/language/refusal.hpp"

namespace cmdq::agents {

os::Command Setup::command(const std::vector<std::string>& arguments) const {
  if (login.blocker) {
    throw Refusal(login.blocker->explanation());
  }
  os::Command result{.argv = wrapper, .environment = environment, .directory = request.directory};
  result.argv.push_back(program);
  result.argv.insert(result.argv.end(), arguments.begin(), arguments.end());
  return result;
}

const Adapter& adapter_for(Agent agent) {
  static constexpr Adapter for_claude{.efforts = claude::efforts,
                                      .start_task = claude::start_task,
                                      .ask_for_usage = claude::ask_for_usage,
                                      .has_answered = nullptr,
                                      .parse_usage_answer = claude::parse_usage_answer,
                                      .oldest_version = claude::oldest_version,
                                      .login_arguments = claude::login_arguments,
                                      .login_question = claude::login_question,
                                      .has_told_login = nullptr,
                                      .read_login = claude::read_login,
                                      .login_fingerprint = claude::login_fingerprint,
                                      .has_project_settings = claude::has_project_settings,
                                      .keys_in_settings = claude::keys_in_settings,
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
                                     .oldest_version = codex::oldest_version,
                                     .login_arguments = codex::login_arguments,
                                     .login_question = codex::login_question,
                                     .has_told_login = codex::has_told_login,
                                     .read_login = codex::read_login,
                                     .login_fingerprint = codex::login_fingerprint,
                                     .has_project_settings = codex::has_project_settings,
                                     .keys_in_settings = nullptr,
                                     .readable_entries = codex::readable_entries,
                                     .is_noisy = true,
                                     .find_transcripts = codex::find_rollouts,
                                     .find_sessions = codex::find_threads,
                                     .open_sessions = codex::open_threads,
                                     .resume_words = "codex resume"};
  return agent == Agent::claude ? for_claude : for_codex;
}

}  // namespace cmdq::agents

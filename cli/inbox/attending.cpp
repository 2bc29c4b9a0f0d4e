#include "cli/inbox/attending.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/inbox/turns.hpp"
#include "cli/inbox/waiting.hpp"
#include "core/agents/claude/hook_call.hpp"
#include "core/agents/claude/permit.hpp"
#include "core/agents/environment.hpp"
#include "core/live/cards.hpp"
#include "core/live/sessions.hpp"
#include "core/modes/modes.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

namespace claude = agents::claude;

inbox::Card card_for(const claude::HookCall& call) {
  return {.at = now(),
          .session_id = call.session_id,
          .home = os::env("CLAUDE_CONFIG_DIR").value_or(""),
          .path = live::resolved(os::env("CLAUDE_PROJECT_DIR").value_or(call.directory)),
          .client = live::process_with(
              text::parse_number<pid_t>(os::env("CLAUDE_PID").value_or("")).value_or(::getppid()))};
}

std::string ask_person(Context& context, const claude::HookCall& call, inbox::Card card,
                       Seconds patience) {
  const claude::Request request = request_in(call, context.paths());
  card.kind = request.kind;
  card.summary = verbatim(request.summary);
  card.call = call.digest;
  card.subagent = call.subagent;
  const auto verdict = await_answer(context, card, request.content, patience);
  return verdict ? decision_for(call, *verdict) : "";
}

// The tool has run, or the turn is over, so the session's own dialog has been answered.
void close_overtaken_cards(Context& context, const claude::HookCall& call) {
  for (const inbox::Card& card : context.store().cards_of_sessions()) {
    if (is_prompt(card.kind) && card.session_id == call.session_id &&
        card.subagent == call.subagent && (call.tool.empty() || card.call == call.digest)) {
      context.edit_quietly(
          [&](store::Store& store) { store.close(card.id, inbox::no_longer_awaited); });
    }
  }
}

}  // namespace

std::string attend_session(Context& context, const std::string& payload, Seconds deadline,
                           bool was_mid_turn) {
  const claude::HookCall call = claude::parse_hook_call(payload);
  if (call.event == "PermissionRequest") {
    return ask_person(context, call, card_for(call), deadline);
  }
  try {
    if (call.event == "UserPromptSubmit") {
      begin_turn(context, card_for(call), call.prompt_id, was_mid_turn);
    } else {
      close_overtaken_cards(context, call);
      if (call.tool.empty()) {
        end_turn(context, card_for(call));
      }
    }
    return "";
  } catch (const NoSnapshot& error) {
    return claude::notice_for_person(std::string("this session's turns are not reviewed: ") +
                                     error.what());
  }
}

std::string attend_run(Context& context, const std::string& payload) {
  std::string by_rule =
      claude::answer_permission_request(payload, os::env(claude::rules_variable).value_or(""));
  if (!by_rule.empty() || !modes::is_screen_open(context.paths())) {
    return by_rule;
  }
  const std::vector<Run> runs = context.store().live_runs();
  const auto own = std::ranges::find(runs, os::env(agents::run_variable), [](const Run& run) {
    return std::optional(std::to_string(number(run.id)));
  });
  const Seconds patience(context.config().global.inbox_wait_secs);
  if (own == runs.end() || patience == Seconds::zero()) {
    return "";
  }
  const claude::HookCall call = claude::parse_hook_call(payload);
  inbox::Card card = card_for(call);
  card.task = own->task;
  return ask_person(context, call, card, patience);
}

}  // namespace cmdq::cli

#include "app/inbox/hook_events.hpp"

#include "app/inbox/turns.hpp"
#include "app/inbox/waiting.hpp"
#include "core/agents/environment.hpp"
#include "core/agents/interactive/hook_call.hpp"
#include "core/agents/interactive/permit.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/stale_cards.hpp"
#include "core/modes/modes.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

inbox::Card card_for(const Context& context, const agents::HookCall& call) {
  return {.at = now(),
          .session_id = call.session_id,
          .home = context.caller.variable("CLAUDE_CONFIG_DIR").value_or(""),
          .path = engine::resolved(
              context.caller.variable("CLAUDE_PROJECT_DIR").value_or(call.directory)),
          .client = engine::process_with(
              text::parse_number<pid_t>(context.caller.variable("CLAUDE_PID").value_or(""))
                  .value_or(::getppid()))};
}

// What the person said when they refused this very call, earlier in its turn.
std::optional<inbox::Verdict> earlier_refusal(store::Store& store, const inbox::Card& card,
                                              const inbox::Text& asked) {
  for (const inbox::Card& refused : store.refused_permissions(card.session_id.value_or(""))) {
    const auto then = std::get<inbox::Text>(store.content_of(refused));
    if (!asked.turn.empty() && then.turn == asked.turn && then.text == asked.text &&
        refused.summary.english() == card.summary.english()) {
      return refused.verdict;
    }
  }
  return std::nullopt;
}

std::string ask_person(Context& context, const agents::HookCall& call, inbox::Card card,
                       Seconds patience) {
  agents::HookRequest request = request_in(call, context.paths());
  card.kind = request.kind;
  card.summary = verbatim(request.summary);
  card.call = call.digest;
  card.subagent = call.subagent;
  std::optional<inbox::Verdict> verdict;
  if (card.kind == inbox::Kind::permission) {
    auto& asked = std::get<inbox::Text>(request.content);
    asked.turn = context.caller.variable(agents::run_variable).value_or(call.prompt_id);
    verdict = earlier_refusal(context.store(), card, asked);
  }
  verdict = verdict ? verdict : await_answer(context, card, request.content, patience);
  return verdict ? decision_for(call, *verdict, card.task.has_value()) : "";
}

// The tool has run, or the turn is over, so the session's own dialog has been answered.
void close_overtaken_cards(Context& context, const agents::HookCall& call) {
  for (const inbox::Card& card : context.store().cards_of_sessions()) {
    if (is_prompt(card.kind) && card.session_id == call.session_id &&
        card.subagent == call.subagent && (call.tool.empty() || card.call == call.digest)) {
      context.edit_quietly(
          [&](store::Store& store) { store.close(card.id, inbox::no_longer_awaited()); });
    }
  }
}

}  // namespace

std::string handle_session_event(Context& context, const std::string& payload, Seconds deadline,
                                 bool was_mid_turn) {
  const agents::HookCall call = agents::parse_hook_call(payload);
  if (call.event == "PermissionRequest") {
    return ask_person(context, call, card_for(context, call), deadline);
  }
  try {
    if (call.event == "UserPromptSubmit") {
      begin_turn(context, card_for(context, call), call.prompt_id, was_mid_turn);
    } else {
      close_overtaken_cards(context, call);
      if (call.tool.empty()) {
        end_turn(context, card_for(context, call));
      }
    }
    return "";
  } catch (const NoSnapshot& error) {
    return agents::notice_for_person(std::string("this session's turns are not reviewed: ") +
                                     error.what());
  }
}

std::string handle_run_permission(Context& context, const std::string& payload) {
  std::string by_rule = agents::answer_permission_request(
      payload, context.caller.variable(agents::rules_variable).value_or(""));
  if (!by_rule.empty() || !modes::is_screen_open(context.paths())) {
    return by_rule;
  }
  const std::vector<Run> runs = context.store().active_runs();
  const auto own = std::ranges::find(
      runs, context.caller.variable(agents::run_variable),
      [](const Run& run) { return std::optional(std::to_string(number(run.id))); });
  const Seconds patience(context.settings().inbox_wait_secs);
  if (own == runs.end() || patience == Seconds::zero()) {
    return "";
  }
  const agents::HookCall call = agents::parse_hook_call(payload);
  inbox::Card card = card_for(context, call);
  card.task = own->task;
  return ask_person(context, call, card, patience);
}

}  // namespace cmdq::app

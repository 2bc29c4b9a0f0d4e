#include "core/queue/fallback.hpp"

#include <utility>

namespace cmdq {
namespace {

// A task that may only read must not come to write. Any other mode follows the settings.
std::optional<std::string> counterpart_of(const std::string& mode) {
  if (mode == "read-only") {
    return "plan";
  }
  return mode == "plan" || mode == "default" || mode == "manual" || mode == "dontAsk"
             ? std::optional("read-only")
             : std::nullopt;
}

std::string section(const std::string& tag, const std::string& body) {
  constexpr std::size_t max_bytes = std::size_t{64} << 10U;
  const std::string end = body.size() > max_bytes ? "\n[cut short]" : "";
  return body.empty()
             ? ""
             : "\n<" + tag + ">\n" + body.substr(0, max_bytes) + end + "\n</" + tag + ">\n";
}

}  // namespace

bool follows_a_move(const Task& step) {
  return !step.prompt_delivered && !is_finished(step.status);
}

void fall_back(Task& task, const Fallback& to, const std::string& usual_mode, bool is_first,
               WallTime now) {
  RunOptions& options = task.options;
  Handover handover{.at = now,
                    .from = task.conversation,
                    .options = options,
                    .had_begun = task.prompt_delivered,
                    .follow_up = task.follow_up,
                    .is_pending = is_first};
  const auto last_asked = task.follow_up ? task.follow_up : task.last_follow_up;
  const std::string last_words = task.last_words;
  Conversation moved = task.conversation.anew();
  moved.agent = to.agent;
  moved.account = to.account;
  move_to(task, std::move(moved));
  task.follow_up = last_asked;
  task.last_words = last_words;
  task.handover = std::move(handover);
  options = options.for_any_agent();
  options.permission_mode =
      counterpart_of(task.handover->options.permission_mode.value_or(usual_mode));
}

void undo_fallback(Task& task, const Conversation& old) {
  if (auto handover = std::exchange(task.handover, std::nullopt)) {
    RunOptions& options = task.options;
    options.fallback = {task.conversation.agent, task.conversation.account};
    options.model = handover->options.model;
    options.effort = handover->options.effort;
    options.permission_mode = handover->options.permission_mode;
    options.executable = handover->options.executable;
    options.allow = handover->options.allow;
    task.conversation = old;
    task.owns_path = handover->had_begun;
    task.last_follow_up = task.last_follow_up ? task.last_follow_up : task.follow_up;
    task.prompt_delivered = handover->had_begun;
    task.follow_up = std::move(handover->follow_up);
  }
}

bool is_in_handover_notes(const Task& step, const Task& task) {
  constexpr int steps_told = 5;
  return step.step < task.step && step.step + steps_told >= task.step;
}

std::string handover_notes(const Chain& chain, const Task& task, const std::string& diff) {
  std::string notes;
  for (const Task& step : chain) {
    if (is_in_handover_notes(step, task)) {
      notes += section("earlier-request", step.prompt) +
               section("follow-ups-to-it", step.answered_replies) +
               section("its-reply", step.response.value_or(""));
    }
  }
  notes += section("follow-ups-already-answered", task.answered_replies) +
           section("last-reply", task.last_words) + section("diff-so-far", diff);
  const std::string cause =
      task.handover && task.handover->is_pending
          ? "Another agent has worked here until it met a usage limit."
          : "An earlier session has worked here until it outgrew the context window.";
  return notes.empty() ? ""
                       : cause +
                             " Its changes are in the files already. Take over the request that "
                             "follows these notes, and do not redo finished work.\n" +
                             notes;
}

}  // namespace cmdq

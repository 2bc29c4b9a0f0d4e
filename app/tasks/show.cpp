#include "app/landing/landing.hpp"
#include "app/tasks/preparing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/engine/policy.hpp"
#include "core/git/git.hpp"
#include "core/queue/delivery.hpp"

namespace cmdq::app {
namespace {

template <class Subject>
bool accepts(Subject copy, const std::function<void(std::type_identity_t<Subject>&)>& rule) {
  try {
    rule(copy);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

Task stored_task(Context& context, TaskId id) {
  return context.store().task(id);
}

TaskDetails details_of(Context& context, TaskId id) {
  notice_landings(context);
  const TaskView view = view_of(context, id);
  const Task& task = view.task;
  TaskFeed feed(id);
  if (task.status == Status::running) {
    feed.catch_up(context);
  }
  return {.view = view,
          .chain = context.store().chain_of(id),
          .attached = context.store().attachments_of(task.conversation.id),
          .check =
              task.check.has_passed
                  ? task.check.command
                  : engine::check_for(task, context.config().for_path(task.conversation.project())),
          .variables = variables_of(context, task),
          .spent = sum_of(context.store().spending_of(id)),
          .live = feed.liveness()};
}

TaskView result_of(Context& context, TaskId id) {
  TaskView view = view_of(context, id);
  const Task& task = view.task;
  const Message state = message("task_is", "{} is {}", label(id), view.headline());
  if (!task.response || (task.status != Status::done && task.status != Status::needs_input)) {
    throw Refusal(message("no_result",
                          "{}. It has no result; `cmdq logs {}` shows what it has done.", state,
                          number(id)));
  }
  if (task.status != Status::done) {
    context.notice(joined({state, view.next_step.advice}, ". "));
  }
  return view;
}

std::optional<Possibilities> possibilities_for(Context& context, TaskId id) {
  store::Store& store = context.store();
  const auto snapshot = store.read();
  if (!store.status_of(id)) {
    return std::nullopt;
  }
  Chain chain = store.chain_of(id);
  const Task& task = step_of(chain, id);
  const Candidate candidate = store.candidate(id);
  const bool is_held = std::ranges::any_of(store.holds(), [&](const Hold& hold) {
    return !hold.is_due(now()) && hold.binds(task.conversation.account, candidate.model);
  });
  const bool has_work_in_git =
      task.runs > 0 && git::enclosing_repository(task.conversation.project());
  const bool has_changes = task.footprint != Footprint::none;
  const bool is_in_worktree = task.conversation.task_worktree() != nullptr;
  const bool has_stopped = task.status != Status::running;
  const auto state = work_state_of(task);
  return Possibilities{
      .task = task,
      .chain_length = chain.size(),
      .can_promote = accepts(chain, [id](Chain& copy) { promote(copy, id); }),
      .can_run = !(is_waiting(task.status) && candidate.after) && !is_held &&
                 accepts(chain, [id](Chain& copy) { ask_to_run(copy, id); }),
      .can_park = accepts(chain, [id](Chain& copy) { park(copy, id, now()); }),
      .can_detach = task.parent && accepts(task, [&](Task& copy) { leave(copy, chain.front()); }),
      .can_edit = accepts(task, check_editable),
      .can_reply = accepts(task, [](Task& copy) { reply(copy, ""); }),
      .can_accept = accepts(task, [](Task& copy) { accept(copy, now()); }),
      .can_cancel =
          task.status != Status::todo && accepts(task, [](Task& copy) { cancel(copy, now()); }),
      .can_retry = accepts(task, [](Task& copy) { retry(copy, {}); }),
      .can_start_afresh = accepts(task, [](Task& copy) { retry(copy, {.fresh = true}); }),
      .can_allow_denied = has_grantable_denial(task) &&
                          accepts(task, [](Task& copy) { retry(copy, {.allow_denied = true}); }),
      .can_review =
          has_work_in_git && (is_finished(task.status) || task.status == Status::needs_input),
      .can_diff = has_work_in_git && has_changes,
      .can_merge =
          state == WorkState::ready || state == WorkState::in_review || only_has_to_land(task),
      .can_discard =
          is_in_worktree && has_stopped && task.runs > 0 && task.landing.fate == WorkFate::open,
      .can_undo = is_in_worktree ? state == WorkState::merged
                                 : has_stopped && has_work_in_git && has_changes && !state,
      .can_restore = state == WorkState::discarded || state == WorkState::undone,
      .can_follow_up = state == WorkState::in_review,
      .can_open_terminal = traits_of(task.conversation.agent).has_terminals &&
                           !(has_unsent_text(task) && candidate.after)};
}

}  // namespace cmdq::app

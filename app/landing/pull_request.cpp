#include "core/landing/pull_request.hpp"

#include "app/landing/job.hpp"
#include "app/landing/landing.hpp"
#include "core/queue/delivery.hpp"
#include "core/queue/edits.hpp"
#include "core/worktrees/offering.hpp"

namespace cmdq::app {

WorkMoved open_pull_request(Context& context, TaskId id, bool is_forced) {
  context.caller.require_outside_run();
  context.require_config();
  worktrees::check_mergeable(context.store().task(id), {.is_forced = is_forced});
  const worktrees::Offer offer = diff_task(context, id, {}).offer;
  const Task task = context.store().task(id);
  for (const Message& omission : omissions_of(offer)) {
    context.notice(omission);
  }
  const auto request = landing::publish(job_for(context, task), id, {.is_forced = is_forced});
  if (!request) {
    refuse(task, message("remote_has_it", "the remote's {} has all of its work already.",
                         offer.into.value_or("")));
  }
  context.edit_quietly([&](store::Store& store) {
    if (Task stored = store.task(id); is_stuck_on_its_way(stored)) {
      conclude(stored, Status::done, {}, now());
      store.save(stored);
    }
  });
  const bool is_new = task.landing.pull_request.value_or(PullRequest()).url.empty();
  return {view_of(context, id), offer.diff.files,
          is_new ? message("opened", "Opened {}", request->url)
                 : message("updated", "Updated {}", request->url)};
}

WorkMoved follow_up_pull_request(Context& context, TaskId id) {
  context.caller.require_outside_run();
  const Task task = context.store().task(id);
  const landing::FollowUp found = landing::read_feedback(context.store(), task);
  if (!found.ignored.empty()) {
    context.notice(message("comments_ignored", "left out the comments of {}, without write access.",
                           first_few(found.ignored)));
  }
  if (found.count == 0) {
    return {
        view_of(context, id),
        {},
        message("no_feedback", "{} has no new failed check or comment.", found.pull_request.url)};
  }
  context.edit([&](store::Store& store) {
    landing::share_pull_request(store, worktrees::worktree_of(task), {id}, found.pull_request);
    Task stored = store.task(id);
    keep_account(stored);
    reply(stored, found.request);
    stored.landing.errand = {Delivery::pull_request};
    store.save(stored);
  });
  return {view_of(context, id),
          {},
          message("feedback_queued",
                  "Queued {} with the feedback ({}). What it changes is pushed to {}", label(id),
                  found.count, found.pull_request.url)};
}

}  // namespace cmdq::app

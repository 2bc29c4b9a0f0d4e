#include "app/inbox/inbox.hpp"
#include "app/input.hpp"
#include "app/landing/landing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/engine/task_changes.hpp"
#include "core/inbox/review.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

inbox::Card make_review(Context& context, const Task& task) {
  if (!is_finished(task.status) && task.status != Status::needs_input) {
    refuse(task, message("review_after_end", "it can be reviewed once it has ended."));
  }
  const WallTime reviewed_at = context.store().last_review_of(task.id).value_or(WallTime());
  const bool has_run_since =
      std::ranges::any_of(context.store().runs_of(task.id),
                          [&](const store::PastRun& run) { return run.started_at >= reviewed_at; });
  const auto [root, change, diff] = engine::change_of(context.store(), context.paths(), task,
                                                      has_run_since ? reviewed_at : WallTime());
  const inbox::Changes changes{
      .root = root, .before = change.before, .after = change.after, .diff = diff.files};
  if (changes.diff.empty()) {
    throw Refusal(message("nothing_to_review", "{} changed no files{}.", label(task.id),
                          has_run_since && reviewed_at != WallTime()
                              ? message("since_review", " since its last review")
                              : Message()));
  }
  inbox::Card card{.kind = inbox::Kind::review,
                   .at = now(),
                   .session_id = task.conversation.session_id,
                   .path = task.conversation.path,
                   .task = task.id,
                   .summary = summarize(changes)};
  context.edit_quietly([&](store::Store& store) { store.insert(card, changes); });
  return card;
}

}  // namespace

CardView review_task(Context& context, TaskId id) {
  context.caller.require_outside_run();
  const Task task = context.store().task(id);
  const std::vector<CardView> reviews = list_reviews(context);
  const auto open =
      std::ranges::find(reviews, id, [](const CardView& each) { return each.card.task; });
  const inbox::Card card = open == reviews.end() ? make_review(context, task) : open->card;
  if (task.finished_at > card.at) {
    context.notice(
        message("ran_since_review",
                "{} has run again since this review. Answer it, and the next one shows the rest.",
                label(id)));
  }
  return {card, card.summary, context.store().content_of(card)};
}

std::vector<CardView> list_reviews(Context& context) {
  std::vector<CardView> views;
  for (const inbox::Card& card : context.store().cards_of_sessions()) {
    if (card.kind == inbox::Kind::review) {
      views.push_back({card, card.summary});
    }
  }
  return views;
}

void apply_edit(inbox::Changes& changes, const ReviewEdit& edit) {
  if (const auto* added = std::get_if<AddComment>(&edit)) {
    check_text(added->text);
    inbox::Comment comment = inbox::parse_place(changes, added->place);
    comment.is_on_removed = added->is_on_removed;
    comment.text = added->text;
    add_comment(changes, std::move(comment));
  } else if (const auto* removed = std::get_if<RemoveComment>(&edit)) {
    const int number = text::parse_number<int>(text::trim(removed->number)).value_or(0);
    if (number < 1 || number > std::ssize(changes.comments)) {
      throw BadInput(message("no_such_comment", "there is no comment {}.", removed->number));
    }
    changes.comments.erase(changes.comments.begin() + number - 1);
  } else {
    toggle_tick(changes, std::get<ToggleTick>(edit).file);
  }
}

TaskView send_comments(Context& context, TaskId id, const inbox::Changes& commented) {
  if (commented.comments.empty()) {
    throw BadInput(message("no_comment", "there is no comment to send."));
  }
  const std::string path = context.store().task(id).conversation.path;
  inbox::Changes changes = commented;
  changes.root = git::working_tree_of(path).value_or(path);
  return reply_to_task(context, id, review_message(changes, "", path));
}

TaskView comment_on_diff(Context& context, TaskId id, const std::vector<AddComment>& comments) {
  inbox::Changes changes{.diff = diff_task(context, id, std::nullopt).offer.diff.files};
  for (const AddComment& comment : comments) {
    apply_edit(changes, comment);
  }
  return send_comments(context, id, changes);
}

CardView edit_review(Context& context, inbox::CardId id, const ReviewEdit& edit) {
  context.caller.require_person();
  const inbox::Card card = find_card(context, id);
  return {card, card.summary,
          edit_changes(context, card, [&](inbox::Changes& changes) { apply_edit(changes, edit); })};
}

}  // namespace cmdq::app

#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"

namespace cmdq::cli {
namespace {

int change_review(Invocation& in, const std::string& card, const app::ReviewEdit& edit) {
  const app::CardView view = in.call(app::edit_review, app::parse_card_id(card), edit);
  return in.show(view, [&] {
    const auto changes = std::get<inbox::Changes>(view.content.value_or(inbox::Changes()));
    in.out.line(counted(changes.comments.size(), "comment").english() + " to send; " +
                std::to_string(changes.ticked.size()) + " of " +
                counted(changes.diff.size(), "file").english() + " ticked off.");
  });
}

int review_comment(Invocation& in) {
  std::string card;
  app::AddComment comment;
  in.required("CARD", card, card_help);
  in.required("PLACE", comment.place, "FILE, FILE:12 or FILE:12-14");
  const TextInput input(in, "TEXT");
  in.flag("--removed", comment.is_on_removed, "The numbers are those of removed lines");
  in.parse();
  comment.text = input.read();
  return change_review(in, card, comment);
}

int review_uncomment(Invocation& in) {
  std::string card;
  app::RemoveComment removal;
  in.required("CARD", card, card_help);
  in.required("N", removal.number, "As numbered by `cmdq inbox CARD`");
  in.parse();
  return change_review(in, card, removal);
}

int review_tick(Invocation& in) {
  std::string card;
  app::ToggleTick tick;
  in.required("CARD", card, card_help);
  in.required("FILE", tick.file, "As the review names it");
  in.parse();
  return change_review(in, card, tick);
}

int review_task(Invocation& in) {
  const app::CardView view = in.call(app::review_task, in.parse_with_task_id());
  return in.show(view, [&] { print_card(in.out, view); });
}

int review_list(Invocation& in) {
  in.parse();
  const std::vector<app::CardView> views = in.call(app::list_reviews);
  return in.show(views, [&] { print_cards(in.out, views); });
}

constexpr std::array review_actions{
    Command{"task", review_task, "Make a review of what a finished task changed",
            "cmdq review task 12"},
    Command{"list", review_list, "List the open reviews", "cmdq review list"},
    Command{"comment", review_comment, "Comment on a file, a line or a range",
            "cmdq review comment 7 src/cart.js:12-14 \"Handle an empty cart\""},
    Command{"uncomment", review_uncomment, "Take a comment back", "cmdq review uncomment 7 1"},
    Command{"tick", review_tick, "Tick off a file, or undo that", "cmdq review tick 7 src/cart.js"},
};

}  // namespace

int review_command(Invocation& in) {
  return in.run_action(review_actions);
}

}  // namespace cmdq::cli

#include "core/inbox/review.hpp"

#include <array>

#include "cli/commands/commands.hpp"
#include "cli/dispatch.hpp"
#include "cli/inbox/card_view.hpp"
#include "cli/inbox/named_card.hpp"
#include "cli/prompt_input.hpp"
#include "cli/terminal.hpp"
#include "core/live/task_changes.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using inbox::Changes;

int change_review(Context& context, const std::string& typed,
                  const std::function<void(Changes&)>& change) {
  refuse_inside_an_agent();
  const inbox::Card card = named_card(context, typed);
  const Changes changes = edit_changes(context, card, change);
  if (context.json) {
    print_card(context, card, changes);
  } else {
    print(text::count_of(changes.comments.size(), "comment") + " to send; " +
          std::to_string(changes.ticked.size()) + " of " +
          text::count_of(changes.diff.size(), "file") + " ticked off.");
  }
  return exit_ok;
}

int comment(Context& context, Arguments& arguments) {
  std::string card;
  std::string place;
  bool is_on_removed = false;
  arguments.required("CARD", card, card_help);
  arguments.required("PLACE", place, "FILE, FILE:12 or FILE:12-14");
  const PromptInput input(arguments, "TEXT");
  arguments.flag("--removed", is_on_removed, "The numbers are those of removed lines");
  arguments.parse();
  const std::string words = input.read();
  return change_review(context, card, [&](Changes& changes) {
    inbox::Comment added = inbox::parse_place(changes, place);
    added.is_on_removed = is_on_removed;
    added.text = words;
    add_comment(changes, std::move(added));
  });
}

int uncomment(Context& context, Arguments& arguments) {
  std::string card;
  std::string typed;
  arguments.required("CARD", card, card_help);
  arguments.required("N", typed, "As numbered by `cmdq inbox CARD`");
  arguments.parse();
  return change_review(context, card, [&](Changes& changes) {
    const int number = text::parse_number<int>(text::trim(typed)).value_or(0);
    if (number < 1 || number > std::ssize(changes.comments)) {
      throw BadInput(message("no_such_comment", "there is no comment {}.", typed));
    }
    changes.comments.erase(changes.comments.begin() + number - 1);
  });
}

int tick(Context& context, Arguments& arguments) {
  std::string card;
  std::string file;
  arguments.required("CARD", card, card_help);
  arguments.required("FILE", file, "As the review names it");
  arguments.parse();
  return change_review(context, card, [&](Changes& changes) { toggle_tick(changes, file); });
}

inbox::Card make_review(Context& context, const Task& task) {
  if (!is_finished(task.status) && task.status != Status::needs_input) {
    refuse(task, message("review_after_end", "it can be reviewed once it has ended."));
  }
  const WallTime reviewed_at = context.store().last_review_of(task.id).value_or(WallTime());
  const bool has_run_since =
      std::ranges::any_of(context.store().runs_of(task.id),
                          [&](const store::PastRun& run) { return run.started_at >= reviewed_at; });
  const auto [root, change, diff] = live::change_of(context.store(), context.paths(), task,
                                                    has_run_since ? reviewed_at : WallTime());
  const Changes changes{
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
                   .summary = verbatim(summarize(changes))};
  context.edit_quietly([&](store::Store& store) { store.insert(card, changes); });
  return card;
}

int task(Context& context, Arguments& arguments) {
  const TaskId id = arguments.parse_with_task_id();
  refuse_inside_a_run();
  const std::vector<inbox::Card> cards = context.store().cards_of_sessions();
  const auto open = std::ranges::find_if(cards, [id](const inbox::Card& card) {
    return card.task == id && card.kind == inbox::Kind::review;
  });
  const inbox::Card card =
      open == cards.end() ? make_review(context, context.store().task(id)) : *open;
  if (context.store().task(id).finished_at > card.at) {
    note(label(id) +
         " has run again since this review. Answer it, and the next one shows the rest.");
  }
  print_card(context, card, context.store().content_of(card));
  return exit_ok;
}

int list_reviews(Context& context, Arguments& arguments) {
  arguments.parse();
  std::vector<inbox::Card> cards = context.store().cards_of_sessions();
  std::erase_if(cards, [](const inbox::Card& card) { return card.kind != inbox::Kind::review; });
  print_cards(context, cards);
  return exit_ok;
}

constexpr std::array review_actions{
    Command{"task", task, "Make a review of what a finished task changed", "cmdq review task 12"},
    Command{"list", list_reviews, "List the open reviews", "cmdq review list"},
    Command{"comment", comment, "Comment on a file, a line or a range",
            "cmdq review comment 7 src/cart.js:12-14 \"Handle an empty cart\""},
    Command{"uncomment", uncomment, "Take a comment back", "cmdq review uncomment 7 1"},
    Command{"tick", tick, "Tick off a file, or undo that", "cmdq review tick 7 src/cart.js"},
};

}  // namespace

int review_command(Context& context, Arguments& arguments) {
  return run_action(context, arguments, review_actions);
}

}  // namespace cmdq::cli

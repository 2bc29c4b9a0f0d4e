#pragma once

#include "app/context.hpp"
#include "app/tasks/view.hpp"
#include "core/engine/targets.hpp"
#include "core/inbox/questions.hpp"
#include "core/modes/modes.hpp"
#include "core/queue/next_step.hpp"
#include "core/queue/terminal.hpp"

// What needs a person, and their answers.
namespace cmdq::app {

// cards.cpp
struct CardView {
  inbox::Card card;
  Message summary;  // In a list, that of an agent's message has the message too.
  std::optional<inbox::Content> content;  // A list leaves it out.
  NextStep next_step;                     // For the card of a task.
  std::string project;                    // What its path stands for.
};
// The open ones. Those that an agent waits for come first, and then the oldest.
std::vector<CardView> list_cards(Context& context);
// Those of sessions and reviews, without the cards of tasks, which may be many. It only reads.
std::vector<inbox::Card> cards_of_sessions(Context& context);
// It may be closed. Unset if it is long gone. It only reads.
std::optional<CardView> peek_at_card(Context& context, inbox::CardId id);
// A review that a person is shown counts as read, so that no later round is merged into it.
CardView show_card(Context& context, inbox::CardId id);
// "c7" or "7".
inbox::CardId parse_card_id(const std::string& typed);
// It may be closed.
inbox::Card find_card(Context& context, inbox::CardId id);

// answer.cpp
struct Response {
  bool allows = false;
  bool denies = false;
  std::vector<inbox::Reply> replies;  // Choices and words, in the order given.
  bool is_for_always = false;         // What it allows stays allowed in the project.
};
struct Answered {
  inbox::Card card;
  Message outcome;
};
// Closes the card and acts on it, in one transaction. A quiz's questions go to take_quiz() instead.
Answered answer_card(Context& context, inbox::CardId id, Response response);
// The ways to answer it, as commands.
Message how_to_answer(const inbox::Card& card);

// steering.cpp. Both act on the card's task or, if it has none, on its live session.
Message change_model_at(Context& context, inbox::CardId id, const std::string& model);
Message ask_for_pull_request_at(Context& context, inbox::CardId id);

// reviews.cpp. Returns its open review, and makes one if there is none.
CardView review_task(Context& context, TaskId id);
std::vector<CardView> list_reviews(Context& context);

struct AddComment {
  std::string place;  // FILE, FILE:12 or FILE:12-14.
  bool is_on_removed = false;
  std::string text;
};
struct RemoveComment {
  std::string number;  // Counted from 1.
};
struct ToggleTick {
  std::string file;
};
using ReviewEdit = std::variant<AddComment, RemoveComment, ToggleTick>;
void apply_edit(inbox::Changes& changes, const ReviewEdit& edit);
CardView edit_review(Context& context, inbox::CardId id, const ReviewEdit& edit);

// Sends comments on a task's diff into its session, as one reply.
TaskView send_comments(Context& context, TaskId id, const inbox::Changes& commented);
TaskView comment_on_diff(Context& context, TaskId id, const std::vector<AddComment>& comments);

// modes.cpp
struct ProjectMode {
  std::string project;
  std::optional<modes::Mode> chosen;
  std::optional<modes::Mode> in_force;
};
// With a word, such as "step" or "auto", it first makes that the project's mode.
ProjectMode project_mode(Context& context, const std::string& directory,
                         const std::optional<std::string>& word);
std::optional<modes::Mode> chosen_mode(Context& context, const std::string& project);
// Writes the modes into the file that the hook reads, and returns its text.
std::string publish_modes(Context& context);

// For operations. One edit to an open review or quiz, which then counts as read. Returns the
// result.
inbox::Changes edit_changes(Context& context, const inbox::Card& card,
                            const std::function<void(inbox::Changes&)>& change);
// Throws, saying why, if it has closed by now. Inside a write transaction, that makes one of two
// answers the winner.
void require_open(store::Store& store, inbox::CardId id);
// After a /clear, that is the session which its client has now.
engine::Target session_of(Context& context, const inbox::Card& card);

}  // namespace cmdq::app

#include "cli/inbox/aside.hpp"

#include "cli/commands/commands.hpp"
#include "cli/inbox/answering.hpp"
#include "cli/inbox/card_view.hpp"
#include "cli/inbox/named_card.hpp"
#include "cli/json_parts.hpp"
#include "cli/live/addressee.hpp"
#include "cli/named_session.hpp"
#include "cli/prompt_input.hpp"
#include "cli/terminal.hpp"
#include "core/inbox/quiz.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using inbox::Changes;

Changes write_questions(Context& context, const inbox::Card& card, const Changes& changes) {
  const git::Diff hunks = inbox::hunks_for_quiz(changes.diff);
  const auto quiz =
      inbox::read_questions(ask_aside(context, session_of(context, card),
                                      inbox::ask_for_questions(hunks), Knowledge::question_only),
                            hunks);
  return edit_changes(context, card, [&](Changes& current) {
    current.quiz = current.quiz.empty() ? quiz : current.quiz;
  });
}

Changes grade(Context& context, const inbox::Card& card, const Changes& changes,
              const std::string& answer) {
  const std::size_t index = first_open_question(changes.quiz);
  const std::string reply =
      ask_aside(context, session_of(context, card), ask_for_grade(changes.quiz.at(index), answer),
                Knowledge::question_only);
  Changes graded = edit_changes(context, card, [&](Changes& current) {
    if (first_open_question(current.quiz) != index) {
      throw Refusal(message("question_answered", "that question has been answered meanwhile."));
    }
    record_grade(current.quiz[index], answer, reply);
    if (first_open_question(current.quiz) == current.quiz.size()) {
      context.store().close(card.id, "the quiz is finished");
    }
  });
  if (const inbox::QuizQuestion& question = graded.quiz[index]; !context.json) {
    print_quoted(std::string(title_of(question.attempts.back().grade)) + ": " +
                 question.attempts.back().reason +
                 (question.explanation.empty() ? "" : "\n\n" + question.explanation));
  }
  return graded;
}

void print_next_question(const inbox::Card& card, const Changes& changes) {
  const std::size_t index = first_open_question(changes.quiz);
  if (index == changes.quiz.size()) {
    print("\nThe quiz is finished.");
    return;
  }
  print_file_diff(changes.quiz[index].hunk);
  print_quoted("\nQuestion " + std::to_string(index + 1) + " of " +
               std::to_string(changes.quiz.size()) + ": " + changes.quiz[index].text);
  print(
      "`cmdq answer " + std::to_string(number(card.id)) + " --text ANSWER` has your answer graded.",
      Style::dim);
}

}  // namespace

int quiz_command(Context& context, Arguments& arguments) {
  std::string typed;
  arguments.required("CARD", typed, card_help);
  const PromptInput input(arguments, "ANSWER");
  arguments.parse();
  refuse_inside_an_agent();
  const inbox::Card card = named_card(context, typed);
  if (card.kind != inbox::Kind::quiz) {
    throw BadInput(message("not_a_quiz", "{} is no quiz. {}", label(card.id), how_to_answer(card)));
  }

  Changes changes = edit_changes(context, card, [](Changes& /*only_read*/) {});
  const bool is_early = changes.quiz.empty() && input.is_given();
  if (changes.quiz.empty()) {
    changes = write_questions(context, card, changes);
  } else if (input.is_given()) {
    changes = grade(context, card, changes, input.read());
  }
  context.json ? print_card(context, context.store().find_card(card.id).value_or(card), changes)
               : print_next_question(card, changes);
  if (is_early) {
    throw Refusal(
        message("question_is_new",
                "the question has only now been written, so that answer was not counted."));
  }
  return exit_ok;
}

int progress_command(Context& context, Arguments& arguments) {
  std::string typed;
  arguments.required("SESSION", typed, "A project's name, a session or a terminal");
  arguments.parse();
  const live::Target target = pick(context, live_sessions(context), typed, "live session").target;
  if (!live::find_transcript(target)) {
    throw Refusal(message("nothing_asked_there", "nothing has been asked in that session yet."));
  }
  const std::string summary =
      ask_aside(context, target,
                "This is a side question; do not go on with the work. Summarize the progress of "
                "this session in a few lines, in the user's language: the goal, what is done, what "
                "is under way, and what needs the user.",
                Knowledge::whole_session);
  context.json ? json::print_document({{"session_id", session_id_of(target)}, {"summary", summary}})
               : print_quoted(summary);
  return exit_ok;
}

}  // namespace cmdq::cli

#include "core/inbox/quiz.hpp"

#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"

namespace cmdq::cli {
namespace {

void print_quiz_step(const Printer& out, const app::QuizStep& step) {
  if (const auto& question = step.graded) {
    out.line(std::string(title_of(question->attempts.back().grade)) + ": " +
             question->attempts.back().reason +
             (question->explanation.empty() ? "" : "\n\n" + question->explanation));
  }
  const auto quiz = std::get<inbox::Changes>(step.view.content.value_or(inbox::Changes())).quiz;
  const std::size_t index = first_open_question(quiz);
  if (index == quiz.size()) {
    out.line("\nThe quiz is finished.");
    return;
  }
  print_file_diff(out, quiz[index].hunk);
  out.line("\nQuestion " + std::to_string(index + 1) + " of " + std::to_string(quiz.size()) + ": " +
           quiz[index].text);
  out.advise("`cmdq answer " + label(step.view.card.id) + " --text ANSWER` has your answer graded.",
             Style::dim);
}

}  // namespace

int quiz_command(Invocation& in) {
  std::string card;
  in.required("CARD", card, card_help);
  const TextInput answer(in, "ANSWER");
  in.parse();
  const app::QuizStep step =
      in.call(app::take_quiz, app::parse_card_id(card), answer.read_if_given());
  in.show(step, [&] { print_quiz_step(in.out, step); });
  if (answer.is_given() && !step.graded) {
    throw Refusal(
        message("question_is_new",
                "the question has only now been written, so that answer was not counted."));
  }
  return exit_ok;
}

}  // namespace cmdq::cli

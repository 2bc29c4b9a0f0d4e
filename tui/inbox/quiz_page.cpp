#include "app/transcripts/transcripts.hpp"
#include "core/inbox/quiz.hpp"
#include "tui/inbox/page.hpp"
#include "tui/reader.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {
namespace {

class QuizPage : public Page {
 public:
  using Page::Page;

  // The question stays in view, and the hunk scrolls below it.
  Lines rows(Size room) override {
    const inbox::QuizQuestion* question = open_question();
    Line text{{question == nullptr ? ui().say(shown().card.summary) : question->text, Tone::plain,
               Face::bold}};
    if (*is_busy_) {
      text.emplace_back('\n' + ui().say("Asking the model…"), Tone::warning);
    } else if (question == nullptr) {
      text.emplace_back(
          '\n' + ui().say("Enter has the model write a few questions about these changes."),
          Tone::dim);
    } else if (!question->attempts.empty()) {
      const inbox::Attempt& last = question->attempts.back();
      text.emplace_back('\n' + ui().say(inbox::title_of(last.grade)) + " (" +
                            std::to_string(question->attempts.size()) + '/' +
                            std::to_string(inbox::misses_allowed) + "): " + last.reason,
                        Tone::warning);
    }
    int start = 0;
    Lines rows = window_on(wrapped(text + Line{"\n"}, room.width), start, room.height * 2 / 3);
    height_ = room.height - static_cast<int>(rows.size());
    if (question != nullptr) {
      std::ranges::move(window_on(file_diff_lines(ui(), question->hunk, room.width), top_, height_),
                        std::back_inserter(rows));
    }
    return rows;
  }

  Offers offers() override {
    if (*is_busy_) {
      return {};
    }
    const Offer drop = unlisted(answering("n", "", {.denies = true}));
    if (open_question() == nullptr) {
      return {{"enter", ui().say("Begin"), [this] { asking()(""); }}, drop};
    }
    return {{"enter", ui().say("Answer"), [this] { write_answer(""); }},
            {"ctrl+x", "", drop.run, false}};
  }

  // People answer a question by typing, without waiting for a box.
  bool takes_text() const override { return *is_busy_ || open_question() != nullptr; }

  void take(const Key& key) override {
    if (!key.character().empty() && open_question() != nullptr && !*is_busy_) {
      write_answer(key.character());
    }
    top_ += rows_to_move(key, height_ - 1, 1000).value_or(0);
  }

  std::string position() const override {
    return quiz().empty() ? ""
                          : std::to_string(first_open_question(quiz()) + 1) + '/' +
                                std::to_string(quiz().size());
  }

 private:
  const std::vector<inbox::QuizQuestion>& quiz() const {
    return std::get<inbox::Changes>(shown().content).quiz;
  }

  void write_answer(const std::string& start) {
    ask_for(ui(),
            {.title = ui().say("Answer"),
             .hint = open_question()->text,
             .initial = *unsent_ + start,
             .kind = Answer::text},
            asking());
  }

  const inbox::QuizQuestion* open_question() const {
    const std::size_t index = first_open_question(quiz());
    return index < quiz().size() ? &quiz()[index] : nullptr;
  }

  // A question that is settled leaves the page, so its grade is shown apart.
  static void tell_grade(Ui& ui, const inbox::QuizQuestion& question) {
    const std::string grade = ui.say(inbox::title_of(question.attempts.back().grade)) + ": " +
                              question.attempts.back().reason;
    question.explanation.empty()
        ? ui.tell(grade)
        : open_reader(ui, question.text, grade + "\n\n" + question.explanation, Format::markdown);
  }

  std::function<void(const std::string&)> asking() const {
    return [&ui = ui(), id = shown().card.id, rehearse = shown().rehearse, is_busy = is_busy_,
            unsent = unsent_](const std::string& typed) {
      if (rehearse) {
        rehearse(nullptr);
        return;
      }
      *is_busy = true;
      *unsent = typed;
      Call step = call(app::take_quiz, id, typed.empty() ? std::nullopt : std::optional(typed))
                      .then([&ui, is_busy, unsent](const app::QuizStep& taken) {
                        *is_busy = false;
                        unsent->clear();
                        if (taken.graded && is_settled(*taken.graded)) {
                          tell_grade(ui, *taken.graded);
                        }
                      });
      step.if_refused = [is_busy] { *is_busy = false; };
      step.may_be_cut_off = true;
      ui.run(step);
    };
  }

  // The model's reply may come after the page has gone.
  std::shared_ptr<bool> is_busy_ = std::make_shared<bool>(false);
  std::shared_ptr<std::string> unsent_ = std::make_shared<std::string>();
  int height_ = 0;
  int top_ = 0;
};

}  // namespace

std::unique_ptr<Page> quiz_page(Ui& ui, const Shown& shown) {
  return std::make_unique<QuizPage>(ui, shown);
}

}  // namespace cmdq::tui

#include "cli/tui/inbox/page.hpp"
#include "cli/tui/reader.hpp"
#include "cli/tui/scroll.hpp"
#include "core/inbox/quiz.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

class QuizPage : public Page {
 public:
  using Page::Page;

  // The question stays in view, and the hunk scrolls below it.
  ftxui::Elements rows(Painter& painter, Size room) override {
    const inbox::QuizQuestion* question = open_question();
    Line text{{question == nullptr ? shown().card.summary.english() : question->text, Tone::plain,
               Face::bold}};
    if (*is_busy_) {
      text.emplace_back('\n' + desk().say("Asking the model…"), Tone::warning);
    } else if (question == nullptr) {
      text.emplace_back(
          '\n' + desk().say("Enter has the model write a few questions about these changes."),
          Tone::dim);
    } else if (!question->attempts.empty()) {
      const inbox::Attempt& last = question->attempts.back();
      text.emplace_back('\n' + desk().say(inbox::title_of(last.grade)) + " (" +
                            std::to_string(question->attempts.size()) + '/' +
                            std::to_string(inbox::misses_allowed) + "): " + last.reason,
                        Tone::warning);
    }
    int start = 0;
    ftxui::Elements rows =
        window_on(painter, wrapped(text + Line{"\n"}, room.width), start, room.height * 2 / 3);
    height_ = room.height - static_cast<int>(rows.size());
    if (question != nullptr) {
      std::ranges::move(
          window_on(painter, file_diff_lines(desk(), question->hunk, room.width), top_, height_),
          std::back_inserter(rows));
    }
    return rows;
  }

  Offers offers() override {
    if (*is_busy_) {
      return {};
    }
    const Offer drop = unlisted(answering("n", "", {"--deny"}));
    if (open_question() == nullptr) {
      return {{"enter", desk().say("Begin"), [this] { asking()(""); }}, drop};
    }
    return {{"enter", desk().say("Answer"),
             [this] {
               ask_for(desk(),
                       {.title = desk().say("Answer"),
                        .hint = open_question()->text,
                        .initial = *unsent_,
                        .kind = Answer::text},
                       asking());
             }},
            drop};
  }

  void take(const Key& key) override { top_ += rows_to_move(key, height_ - 1, 1000).value_or(0); }

  std::string position() const override {
    return quiz().empty() ? ""
                          : std::to_string(first_open_question(quiz()) + 1) + '/' +
                                std::to_string(quiz().size());
  }

 private:
  const std::vector<inbox::QuizQuestion>& quiz() const {
    return std::get<inbox::Changes>(shown().content).quiz;
  }

  const inbox::QuizQuestion* open_question() const {
    const std::size_t index = first_open_question(quiz());
    return index < quiz().size() ? &quiz()[index] : nullptr;
  }

  // A question that is settled leaves the page, so its grade is shown apart.
  static void tell_grade(Desk& desk, const inbox::Card& card, std::size_t index) {
    const auto changes = std::get<inbox::Changes>(desk.store().content_of(card));
    if (index < changes.quiz.size() && is_settled(changes.quiz[index])) {
      const inbox::QuizQuestion& question = changes.quiz[index];
      const std::string grade = desk.say(inbox::title_of(question.attempts.back().grade)) + ": " +
                                question.attempts.back().reason;
      question.explanation.empty()
          ? desk.tell(grade)
          : open_reader(desk, question.text, grade + "\n\n" + question.explanation,
                        Format::markdown);
    }
  }

  std::function<void(const std::string&)> asking() const {
    return [&desk = desk(), card = shown().card, id = shown().id(),
            index = first_open_question(quiz()), is_busy = is_busy_,
            unsent = unsent_](const std::string& typed) {
      *is_busy = true;
      *unsent = typed;
      desk.run({.words = typed.empty() ? Words{"quiz", id} : Words{"quiz", id, "-"},
                .input = typed,
                .then =
                    [&desk, card, index, is_busy, unsent](const std::string& /*output*/) {
                      *is_busy = false;
                      unsent->clear();
                      tell_grade(desk, card, index);
                    },
                .if_refused = [is_busy] { *is_busy = false; }});
    };
  }

  // The model's reply may come after the page has gone.
  std::shared_ptr<bool> is_busy_ = std::make_shared<bool>(false);
  std::shared_ptr<std::string> unsent_ = std::make_shared<std::string>();
  int height_ = 0;
  int top_ = 0;
};

}  // namespace

std::unique_ptr<Page> quiz_page(Desk& desk, const Shown& shown) {
  return std::make_unique<QuizPage>(desk, shown);
}

}  // namespace cmdq::cli::tui

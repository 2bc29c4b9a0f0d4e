#include <stdexcept>

#include "core/text/text.hpp"
#include "tui/inbox/page.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {
namespace {

// How far the person has got. A dialog for their own words may outlive the page.
struct Progress {
  std::size_t question = 0;
  int row = 0;
  std::set<int> ticked;
  std::vector<inbox::Reply> replies;  // To the earlier questions.
};

class QuestionPage : public Page {
 public:
  using Page::Page;

  Lines rows(Size room) override {
    Lines lines = wrapped({{question().text + '\n', Tone::plain, Face::bold}}, room.width);
    for (int row = 0; row < row_count(); ++row) {
      const int first = static_cast<int>(lines.size());
      for (const Line& line : wrapped(text_of(row), room.width - 2)) {
        lines.push_back(Line{{row == progress_->row ? "▌ " : "  ", Tone::accent}} + line);
      }
      if (row == progress_->row) {
        top_ = std::min(first, static_cast<int>(lines.size()) - room.height);
      }
    }
    return window_on(lines, top_, room.height);
  }

  Offers offers() override {
    Offers all{{"enter", ui().say("Choose"), [this] { choose_row(progress_->row); }}, refusing()};
    if (progress_->question > 0) {
      all.push_back({"backspace", ui().say("Start over"), [this] { *progress_ = {}; }});
    }
    for (int row = 0; row < std::min(option_count() + 1, 9); ++row) {
      all.push_back(unlisted({std::to_string(row + 1), "", [this, row] { choose_row(row); }}));
    }
    return all;
  }

  void take(const Key& key) override {
    progress_->row = std::clamp(progress_->row + rows_to_move(key, 5, row_count()).value_or(0), 0,
                                row_count() - 1);
  }

  std::string position() const override {
    return questions().size() > 1
               ? std::to_string(progress_->question + 1) + '/' + std::to_string(questions().size())
               : "";
  }

 private:
  const inbox::Questions& questions() const { return std::get<inbox::Questions>(shown().content); }
  const inbox::Question& question() const { return questions().at(progress_->question); }
  int option_count() const { return static_cast<int>(question().options.size()); }
  // After the options comes one for the person's own words and, if it takes several, one to go on.
  int row_count() const { return option_count() + (question().takes_several ? 2 : 1); }

  Line text_of(int row) const {
    if (row > option_count()) {
      return {{ui().say("Done"), Tone::accent, Face::bold}};
    }
    const Span number{std::to_string(row + 1) + ". ", Tone::accent};
    if (row == option_count()) {
      return {number, ui().say("In your own words…")};
    }
    const inbox::Option& option = question().options[static_cast<std::size_t>(row)];
    const char* box = progress_->ticked.contains(row) ? "[x] " : "[ ] ";
    return {number,
            question().takes_several ? box : "",
            option.label,
            {"  " + option.description, Tone::dim}};
  }

  // Among several questions, a reply names the one that it is for.
  std::string prefix() const {
    return questions().size() > 1 ? std::to_string(progress_->question + 1) + '=' : "";
  }

  inbox::Reply choice_of(int row) const {
    return {prefix() + question().options[static_cast<std::size_t>(row)].label, true};
  }

  // Takes the reply to this question, if there is one besides what is ticked.
  std::function<void(const std::optional<inbox::Reply>&)> going_on() const {
    std::vector<inbox::Reply> given = progress_->replies;
    std::ranges::transform(progress_->ticked, std::back_inserter(given),
                           [this](int row) { return choice_of(row); });
    return [&ui = ui(), progress = progress_, given, count = questions().size(),
            call_for = answer()](const std::optional<inbox::Reply>& last) {
      std::vector<inbox::Reply> all = given;
      if (last) {
        all.push_back(*last);
      }
      if (progress->question + 1 < count) {
        *progress = {.question = progress->question + 1, .replies = all};
      } else {
        ui.run(call_for({.replies = all}));
      }
    };
  }

  void choose_row(int row) {
    progress_->row = row;
    if (row == option_count()) {
      ask_for(ui(), {.title = text::one_line(question().text), .kind = Answer::text},
              [&ui = ui(), go_on = going_on(), start = prefix()](const std::string& typed) {
                if (text::is_blank(typed)) {
                  throw std::invalid_argument(ui.say("Type an answer first."));
                }
                go_on(inbox::Reply{start + typed});
              });
    } else if (!question().takes_several) {
      going_on()(choice_of(row));
    } else if (row < option_count()) {
      progress_->ticked.contains(row) ? void(progress_->ticked.erase(row))
                                      : void(progress_->ticked.insert(row));
    } else if (progress_->ticked.empty()) {
      ui().tell(ui().say("Choose at least one."), Tone::warning);
    } else {
      going_on()({});
    }
  }

  std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  int top_ = 0;
};

}  // namespace

std::unique_ptr<Page> question_page(Ui& ui, const Shown& shown) {
  return std::make_unique<QuestionPage>(ui, shown);
}

}  // namespace cmdq::tui

#include "app/tasks/view.hpp"
#include "core/text/text.hpp"
#include "tui/inbox/page.hpp"
#include "tui/markdown_lines.hpp"
#include "tui/scroll.hpp"
#include "tui/task_actions.hpp"

namespace cmdq::tui {
namespace {

using inbox::Kind;

// A card that is read from top to bottom: a permission, an edit, a plan, a message or a task.
class TextPage : public Page {
 public:
  using Page::Page;

  Lines rows(Size room) override {
    if (std::exchange(width_, room.width) != room.width) {
      lines_ = lay_out();
    }
    height_ = room.height;
    Lines rows = window_on(lines_, top_, height_);
    has_shown_end_ = has_shown_end_ || top_ + height_ >= count();
    return rows;
  }

  Offers offers() override {
    switch (shown().card.kind) {
      case Kind::task:
        return task_offers();
      case Kind::tell:
        return {
            once_read(answering("y", ui().say("Send"), {.allows = true})),
            writing("e",
                    {.title = ui().say("Edit and send"), .initial = body(), .kind = Answer::text},
                    {}),
            answering("n", ui().say("Drop"), {.denies = true})};
      case Kind::plan:
        return {answering("y", ui().say("Approve"), {.allows = true}), refusing()};
      case Kind::edit:
        return {answering("y", ui().say("Allow"), {.allows = true}), refusing()};
      default:
        break;
    }
    Offers all{once_read(answering("y", ui().say("Allow"), {.allows = true})), refusing()};
    if (!std::get<inbox::Text>(shown().content).rules.empty() && has_shown_end_) {
      all.insert(all.begin() + 1,
                 answering("a", ui().say("Always in this project"), {.is_for_always = true}));
    }
    return all;
  }

  void take(const Key& key) override {
    top_ += rows_to_move(key, height_ - 1, count()).value_or(0);
  }

  std::string position() const override {
    return count() > height_ ? std::to_string(top_ + height_) + '/' + std::to_string(count()) : "";
  }

 private:
  int count() const { return static_cast<int>(lines_.size()); }
  const std::string& body() const { return std::get<inbox::Text>(shown().content).text; }

  // Blank lines could otherwise push the end of a command out of sight.
  Offer once_read(Offer offer) {
    return has_shown_end_ ? std::move(offer)
                          : Offer{offer.key, ui().say("Read on"), [this] { top_ += height_ - 1; }};
  }

  Lines lay_out() const {
    const inbox::Card& card = shown().card;
    if (card.kind == Kind::edit) {
      return file_diff_lines(ui(), std::get<git::FileDiff>(shown().content), width_);
    }
    if (card.kind == Kind::plan) {
      return markdown_lines(body(), width_);
    }
    if (card.kind == Kind::task) {
      return task_lines();
    }
    const bool is_command = card.kind == Kind::permission;
    const Words& rules = std::get<inbox::Text>(shown().content).rules;
    return wrapped(
        {{text::revealed(ui().say(card.summary)) + "\n\n", is_command ? Tone::code : Tone::dim,
          Face::bold},
         {text::revealed(body()), is_command ? Tone::dim : Tone::plain},
         {rules.empty()
              ? ""
              : "\n\n" + ui().say("Always would allow: {}",
                                  text::one_line(text::revealed(text::join(rules, ", ")))),
          Tone::dim}},
        width_);
  }

  Lines task_lines() const {
    const auto views = app::views_of(ui().context(), {shown().card.task.value_or(TaskId{})});
    if (views.empty()) {
      return {};
    }
    const Task& task = views.front().task;
    Line text{{text::opening_line(task.prompt, 300) + "\n\n", Tone::plain, Face::bold},
              {ui().say(cmdq::title_of(task)) + ": " + text::revealed(ui().say(task.reason)) + '\n',
               Tone::warning}};
    for (const Denial& denial : task.denials) {
      text.emplace_back("  " + denial.tool + ": " + text::revealed(denial.subject) + '\n',
                        Tone::code);
    }
    Lines lines = wrapped(text, width_);
    append(lines, markdown_lines(task.response.value_or(""), width_));
    return lines;
  }

  Offers task_offers() {
    const TaskId id = shown().card.task.value_or(TaskId{});
    const bool was_denied = shown().next_step.move == Move::allow_denied;
    Offers all{
        once_read(answering("y", was_denied ? ui().say("Allow and continue") : ui().say("Retry"),
                            {.allows = true})),
        answering("n", ui().say("Dismiss"), {.denies = true})};
    if (was_denied && has_shown_end_) {
      all.insert(all.begin() + 1,
                 answering("a", ui().say("Always in this project"), {.is_for_always = true}));
    }
    for (Offer& offer : offers_for_task(ui(), id)) {
      const auto is_it = [&](Action action) { return offer.key == ui().key_of(action); };
      if ((was_denied && is_it(Action::retry)) ||
          std::ranges::any_of(
              std::array{Action::reply, Action::accept, Action::log, Action::terminal}, is_it)) {
        offer.key = is_it(Action::reply) ? "enter" : offer.key;
        all.push_back(std::move(offer));
      }
    }
    return all;
  }

  Lines lines_;
  int width_ = 0;
  int height_ = 0;
  int top_ = 0;
  bool has_shown_end_ = false;
};

}  // namespace

std::unique_ptr<Page> text_page(Ui& ui, const Shown& shown) {
  return std::make_unique<TextPage>(ui, shown);
}

}  // namespace cmdq::tui

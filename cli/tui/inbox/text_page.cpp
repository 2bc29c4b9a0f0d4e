#include <algorithm>

#include "cli/task_view.hpp"
#include "cli/tui/card_actions.hpp"
#include "cli/tui/inbox/page.hpp"
#include "cli/tui/markdown_lines.hpp"
#include "cli/tui/scroll.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

using inbox::Kind;

// A card that is read from top to bottom: a permission, an edit, a plan, a message or a task.
class TextPage : public Page {
 public:
  using Page::Page;

  ftxui::Elements rows(Painter& painter, Size room) override {
    if (std::exchange(width_, room.width) != room.width) {
      lines_ = lay_out();
    }
    height_ = room.height;
    ftxui::Elements rows = window_on(painter, lines_, top_, height_);
    has_shown_end_ = has_shown_end_ || top_ + height_ >= count();
    return rows;
  }

  Offers offers() override {
    switch (shown().card.kind) {
      case Kind::task:
        return task_offers();
      case Kind::tell:
        return {
            once_read(answering("y", desk().say("Send"), {"--allow"})),
            writing("e",
                    {.title = desk().say("Edit and send"), .initial = body(), .kind = Answer::text},
                    {}),
            answering("n", desk().say("Drop"), {"--deny"})};
      case Kind::plan:
        return {answering("y", desk().say("Approve"), {"--allow"}), refusing()};
      case Kind::edit:
        return {answering("y", desk().say("Allow"), {"--allow"}), refusing()};
      default:
        return {once_read(answering("y", desk().say("Allow"), {"--allow"})), refusing()};
    }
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
    return has_shown_end_
               ? std::move(offer)
               : Offer{offer.key, desk().say("Read on"), [this] { top_ += height_ - 1; }};
  }

  Lines lay_out() const {
    const inbox::Card& card = shown().card;
    if (card.kind == Kind::edit) {
      return file_diff_lines(desk(), std::get<git::FileDiff>(shown().content), width_);
    }
    if (card.kind == Kind::plan) {
      return markdown_lines(body(), width_);
    }
    if (card.kind == Kind::task) {
      return task_lines();
    }
    const bool is_command = card.kind == Kind::permission;
    return wrapped({{text::revealed(card.summary.english()) + "\n\n",
                     is_command ? Tone::code : Tone::dim, Face::bold},
                    {text::revealed(body()), is_command ? Tone::dim : Tone::plain}},
                   width_);
  }

  Lines task_lines() const {
    const auto task = desk().store().find_task(shown().card.task.value_or(TaskId{}));
    if (!task) {
      return {};
    }
    Line text{{text::opening_line(task->prompt, 300) + "\n\n", Tone::plain, Face::bold},
              {desk().language().say(cmdq::title_of(*task)) + ": " +
                   text::revealed(desk().language().say(task->reason)) + '\n',
               Tone::warning}};
    for (const Denial& denial : task->denials) {
      text.emplace_back("  " + denial.tool + ": " + text::revealed(denial.subject) + '\n',
                        Tone::code);
    }
    Lines lines = wrapped(text, width_);
    append(lines, markdown_lines(task->response.value_or(""), width_));
    return lines;
  }

  Offers task_offers() {
    const TaskId id = shown().card.task.value_or(TaskId{});
    const bool was_denied = !desk().store().find_task(id).value_or(Task()).denials.empty();
    Offers all{
        once_read(answering(
            "y", was_denied ? desk().say("Allow and continue") : desk().say("Retry"), {"--allow"})),
        answering("n", desk().say("Dismiss"), {"--deny"})};
    for (Offer& offer : card_offers(desk(), id)) {
      const auto is_it = [&](Action action) { return offer.key == desk().key_of(action); };
      if ((was_denied && is_it(Action::retry)) ||
          std::ranges::any_of(
              std::array{Action::reply, Action::accept, Action::log, Action::terminal}, is_it)) {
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

std::unique_ptr<Page> text_page(Desk& desk, const Shown& shown) {
  return std::make_unique<TextPage>(desk, shown);
}

}  // namespace cmdq::cli::tui

#include "tui/dialogs.hpp"

#include "core/queue/chain.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "tui/list_panel.hpp"
#include "tui/scroll.hpp"
#include "tui/suggestions.hpp"
#include "tui/text_editor.hpp"

namespace cmdq::tui {
namespace {

class TextDialog : public Layer {
 public:
  using Accept = std::function<void(const std::string& text, const Handler& close)>;

  TextDialog(Ui& ui, Request request, Accept accept)
      : ui_(ui),
        request_(std::move(request)),
        accept_(std::move(accept)),
        editor_(request_.initial) {
    suggest();
  }

  Offers offers() override {
    Offers all{{"enter", ui_.say("OK"), [this] { accept_(editor_.text(), close); }}};
    if (request_.kind == Answer::text) {
      all.push_back({"alt+enter", ui_.say("New line"), [this] { editor_.insert("\n"); }});
    }
    if (suggestions_.is_open()) {
      all.push_back({"tab", ui_.say("Complete"), [this] { complete(); }});
    }
    all.push_back({"esc", ui_.say("Back"), [this] { leave(); }});
    return all;
  }

  bool takes_text() const override { return true; }

  void take(const Key& key) override {
    start_over_for(key.character());
    if (!suggestions_.take(key) && editor_.take(key)) {
      suggest();
    }
  }

  void paste(const std::string& text) override {
    start_over_for(text);
    editor_.insert(request_.kind == Answer::text ? text : text::one_line(text));
    suggest();
  }

  Element draw(Painter& painter, Size room) override {
    const int width = std::min(room.width - 8, 90);
    Lines lines = editor_.rows(width - 4, std::max(room.height - 12, 1), true);
    lines.resize(std::max<std::size_t>(lines.size(), request_.kind == Answer::text ? 4 : 1));
    if (!request_.hint.empty()) {
      std::ranges::copy(wrapped({{request_.hint, Tone::dim}}, width - 4),
                        std::back_inserter(lines));
    }
    if (request_.kind == Answer::folder || request_.kind == Answer::file) {
      const std::size_t height = lines.size() + Suggestions::max_rows;
      std::ranges::copy(suggestions_.rows(ui_.language(), width - 4, [this] { complete(); }),
                        std::back_inserter(lines));
      lines.resize(height);
    }
    ftxui::Elements rows;
    for (const Line& line : lines) {
      rows.push_back(painter.line(Line{gap(1)} + line));
    }
    return painter.box({{request_.title, Tone::accent, Face::bold}}, std::move(rows),
                       {width, static_cast<int>(lines.size()) + 2}, true);
  }

  Handler close;

 private:
  // A whole path that is typed over the one that was proposed takes its place.
  void start_over_for(const std::string& typed) {
    const bool is_whole =
        typed.starts_with('~') ||
        (typed.starts_with('/') && (typed.size() > 1 || request_.initial.ends_with('/')));
    if ((request_.kind == Answer::folder || request_.kind == Answer::file) && is_whole &&
        editor_.text() == request_.initial && !std::exchange(has_started_over_, true)) {
      editor_.clear();
    }
  }

  void leave() {
    const bool has_work = request_.kind == Answer::text && editor_.text() != request_.initial;
    has_work ? ask_yes_or_no(ui_, ui_.say("Discard what you have typed?"), close) : close();
  }

  void suggest() {
    if (request_.kind == Answer::folder || request_.kind == Answer::file) {
      suggestions_.offer(complete_path(ui_.context().caller, request_.base, editor_.text(),
                                       request_.kind == Answer::folder));
    }
  }

  void complete() {
    editor_ = TextEditor(suggestions_.chosen().front().value);
    suggest();
  }

  Ui& ui_;
  Request request_;
  Accept accept_;
  TextEditor editor_;
  Suggestions suggestions_;
  bool has_started_over_ = false;
};

void open_text_dialog(Ui& ui, const Request& request, TextDialog::Accept accept) {
  const auto dialog = std::make_shared<TextDialog>(ui, request, std::move(accept));
  dialog->close = [weak = std::weak_ptr(dialog)] {
    if (const auto open = weak.lock()) {
      open->is_closed = true;
    }
  };
  ui.open(dialog);
}

// A text, and keys that answer it.
class Notice : public Layer {
 public:
  explicit Notice(Ui& its_ui) : ui(its_ui) {}

  Element draw(Painter& painter, Size room) override {
    const int width =
        std::min(panel_size(room).width, std::ranges::count(text, '\n') > 2 ? 100 : 64);
    const Lines all = wrapped({text + '\n'}, width - 4);
    height_ = std::max(room.height - 3, 1);
    Lines lines = window_on(all, top_, height_);
    has_more_ = top_ + height_ < std::ssize(all);
    lines.push_back(flowed(describe(offers()), width - 4).front());
    return painter.box({{"cmdq", Tone::accent, Face::bold}}, lines,
                       {width, static_cast<int>(lines.size()) + 2}, true);
  }

  // Nobody agrees to what is still out of sight.
  Offers offers() override {
    Offers all = answers;
    if (has_more_ && !on_key) {
      all.front() = {all.front().key, ui.say("Read on"), [this] { top_ += height_; }};
    }
    return all;
  }
  bool takes_text() const override { return true; }

  void take(const Key& key) override {
    if (on_key) {
      is_closed = true;
      on_key(key.name);
    }
    top_ += rows_to_move(key, height_, 100'000).value_or(0);
  }

  Ui& ui;
  std::string text;
  Offers answers;
  std::function<void(const std::string&)> on_key;

 private:
  int top_ = 0;
  int height_ = 0;
  bool has_more_ = false;
};

Handler after_closing(Ui& ui, Handler then) {
  return [&ui, then = std::move(then)] {
    ui.close_front();
    if (then) {
      then();
    }
  };
}

}  // namespace

void choose(Ui& ui, const std::string& title, std::vector<Choice> choices, const std::string& intro,
            const std::string& selected) {
  std::vector<Row> rows;
  rows.reserve(choices.size());
  for (Choice& choice : choices) {
    rows.push_back(
        {.id = choice.label,
         .left = {choice.label},
         .note = choice.note,
         .offers = {{"enter", ui.say("Choose"), after_closing(ui, std::move(choice.run))}}});
  }
  open_list(ui, {.title = title,
                 .intro = intro,
                 .load = [rows] { return rows; },
                 .selected = selected,
                 .is_small = true,
                 .is_live = false});
}

void ask_yes_or_no(Ui& ui, const std::string& question, Handler if_yes, Handler if_no) {
  const auto notice = std::make_shared<Notice>(ui);
  const Handler no = after_closing(ui, std::move(if_no));
  notice->text = question;
  notice->answers = {{"y", ui.say("Yes"), after_closing(ui, std::move(if_yes))},
                     {"n", ui.say("No"), no},
                     unlisted({"esc", "", no})};
  ui.open(notice);
}

void ask_for(Ui& ui, const Request& request, std::function<void(const std::string&)> accept) {
  open_text_dialog(ui, request,
                   [accept = std::move(accept)](const std::string& text, const Handler& close) {
                     accept(text);
                     close();
                   });
}

void ask_and_run(Ui& ui, const Request& request, std::function<Call(const std::string&)> call_for) {
  open_text_dialog(
      ui, request,
      [&ui, call_for = std::move(call_for)](const std::string& text, const Handler& close) {
        Call call = call_for(text);
        call.wait = Wait::until_done;
        call.then = [close, then = std::move(call.then)] {
          close();
          if (then) {
            then();
          }
        };
        ui.run(std::move(call));
      });
}

void ask_for_key(Ui& ui, const std::string& title, std::function<void(const std::string&)> accept) {
  const auto notice = std::make_shared<Notice>(ui);
  notice->text = title;
  notice->answers = {{"esc", ui.say("Back"), after_closing(ui, {})}};
  notice->on_key = std::move(accept);
  ui.open(notice);
}

}  // namespace cmdq::tui

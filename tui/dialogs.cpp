#include "tui/dialogs.hpp"

#include "core/queue/chain.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "tui/list_panel.hpp"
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
    if (!suggestions_.take(key) && editor_.take(key)) {
      suggest();
    }
  }

  void paste(const std::string& text) override {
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
      std::ranges::copy(suggestions_.rows(width - 4, [this] { complete(); }),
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
  void leave() {
    const bool has_work = request_.kind == Answer::text && editor_.text() != request_.initial;
    has_work ? ask_yes_or_no(ui_, ui_.say("Discard what you have typed?"), close) : close();
  }

  void suggest() {
    if (request_.kind == Answer::folder || request_.kind == Answer::file) {
      suggestions_.offer(
          complete_path(request_.base, editor_.text(), request_.kind == Answer::folder));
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
  Element draw(Painter& painter, Size room) override {
    const int width = std::min(panel_size(room).width, 64);
    ftxui::Elements rows;
    for (const Line& line : wrapped({text + '\n'}, width - 4)) {
      rows.push_back(painter.line(Line{gap(1)} + line));
    }
    rows.push_back(painter.line(Line{gap(1)} + flowed(describe(answers), width - 4).front()));
    const int height = static_cast<int>(rows.size()) + 2;
    return painter.box({{"cmdq", Tone::accent, Face::bold}}, std::move(rows), {width, height},
                       true);
  }

  Offers offers() override { return answers; }
  bool takes_text() const override { return true; }

  void take(const Key& key) override {
    if (on_key) {
      is_closed = true;
      on_key(key.name);
    }
  }

  std::string text;
  Offers answers;
  std::function<void(const std::string&)> on_key;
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
  const auto notice = std::make_shared<Notice>();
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
  const auto notice = std::make_shared<Notice>();
  notice->text = title;
  notice->answers = {{"esc", ui.say("Back"), after_closing(ui, {})}};
  notice->on_key = std::move(accept);
  ui.open(notice);
}

}  // namespace cmdq::tui

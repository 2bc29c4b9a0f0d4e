#include "cli/tui/reader.hpp"

#include <algorithm>

#include "cli/tui/list_panel.hpp"
#include "cli/tui/markdown_lines.hpp"
#include "cli/tui/scroll.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

class Reader : public Layer {
 public:
  Reader(Desk& desk, std::string title, std::string text, Format format, Offers more)
      : desk_(desk),
        title_(std::move(title)),
        text_(std::move(text)),
        format_(format),
        more_(std::move(more)) {}

  Reader(Desk& desk, TaskId task)
      : Reader(desk, desk.say("Log of {}", label(task)), "", Format::raw, {}) {
    follows_end_ = true;
    job_ = desk.jobs.follow({"logs", label(task), "--follow"},
                            [this](std::string_view bytes) { append(bytes); });
  }

  ~Reader() override { desk_.jobs.stop(job_); }

  Offers offers() override {
    Offers all = more_;
    if (job_ == 0) {
      all.push_back(desk_.offer(
          Action::response,
          [this] {
            format_ = format_ == Format::raw ? Format::markdown : Format::raw;
            width_ = 0;
          },
          format_ == Format::raw ? desk_.say("Markdown") : desk_.say("Raw")));
    }
    all.push_back(desk_.offer(Action::copy, [this] { desk_.copy(text_); }));
    all.push_back({"esc", desk_.say("Back"), [this] { is_closed = true; }});
    all.push_back(unlisted(desk_.offer(Action::quit, [this] { is_closed = true; })));
    all.push_back(unlisted(desk_.offer(Action::down, [this] { scroll(1); })));
    all.push_back(unlisted(desk_.offer(Action::up, [this] { scroll(-1); })));
    return all;
  }

  void take(const Key& key) override {
    if (const auto rows = rows_to_move(key.name == "space" ? Key{"pagedown"} : key, height_ - 1,
                                       static_cast<int>(lines_.size()))) {
      scroll(*rows);
    }
  }

  Element draw(Painter& painter, Size room) override {
    const Size size = panel_size(room);
    height_ = size.height - 2;
    if (std::exchange(width_, size.width - 4) != size.width - 4) {
      lines_ = format_ == Format::raw ? wrapped({text_}, width_) : markdown_lines(text_, width_);
    }
    top_ = follows_end_ ? last_top() : std::min(top_, last_top());
    const int end = std::min(top_ + height_, static_cast<int>(lines_.size()));
    ftxui::Elements rows;
    for (int index = top_; index < end; ++index) {
      rows.push_back(
          painter.line(Line{gap(1)} + clipped(lines_[static_cast<std::size_t>(index)], width_)));
    }
    Line title{{title_, Tone::accent, Face::bold}};
    if (last_top() > 0) {
      title.emplace_back("  " + std::to_string(end) + '/' + std::to_string(lines_.size()),
                         Tone::dim);
    }
    return painter.with(painter.box(title, std::move(rows), size, true),
                        {.scroll = [this](int by) { scroll(3 * by); }});
  }

 private:
  int last_top() const { return std::max(static_cast<int>(lines_.size()) - height_, 0); }

  void scroll(int by) {
    top_ = std::clamp(top_ + by, 0, last_top());
    follows_end_ = job_ != 0 && top_ == last_top();
  }

  // Only the end of a long log is kept.
  void append(std::string_view bytes) {
    constexpr std::size_t kept_bytes = std::size_t{128} << 10U;
    text_ += bytes;
    if (text_.size() > 2 * kept_bytes) {
      text_.erase(0, text::first_bytes(text_, text_.size() - kept_bytes).size());
    }
    width_ = 0;
  }

  Desk& desk_;
  std::string title_;
  std::string text_;
  Format format_;
  Offers more_;
  pid_t job_ = 0;
  bool follows_end_ = false;
  Lines lines_;
  int width_ = 0;  // That `lines_` were laid out for.
  int height_ = 0;
  int top_ = 0;
};

}  // namespace

void open_reader(Desk& desk, const std::string& title, std::string text, Format format,
                 Offers more) {
  desk.open(std::make_shared<Reader>(desk, title, std::move(text), format, std::move(more)));
}

void open_output(Desk& desk, const std::string& title, const Words& words) {
  desk.run({.words = words,
            .then =
                [&desk, title](const std::string& output) {
                  if (!output.empty()) {
                    open_reader(desk, title, output, Format::raw);
                  }
                },
            .must_finish = true});
}

void open_log(Desk& desk, TaskId task) {
  desk.open(std::make_shared<Reader>(desk, task));
}

}  // namespace cmdq::cli::tui

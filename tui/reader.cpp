#include "tui/reader.hpp"

#include "cli/print/print.hpp"
#include "core/text/text.hpp"
#include "tui/inbox/page.hpp"
#include "tui/list_panel.hpp"
#include "tui/markdown_lines.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {
namespace {

// Only the end of a long log is kept.
void keep_end_of(std::string& log) {
  constexpr std::size_t kept_bytes = std::size_t{128} << 10U;
  if (log.size() > 2 * kept_bytes) {
    log.erase(0, text::first_bytes(log, log.size() - kept_bytes).size());
  }
}

class Reader : public Layer {
 public:
  Reader(Ui& ui, std::string title, std::string text, Format format, Offers more)
      : ui_(ui),
        title_(std::move(title)),
        text_(std::move(text)),
        format_(format),
        more_(std::move(more)) {}

  Offers offers() override {
    Offers all = more_;
    if (!is_growing_) {
      all.push_back(ui_.offer(
          Action::response,
          [this] {
            format_ = format_ == Format::raw ? Format::markdown : Format::raw;
            width_ = 0;
          },
          format_ == Format::raw ? ui_.say("Markdown") : ui_.say("Raw")));
    }
    all.push_back(ui_.offer(Action::copy, [this] { ui_.copy(text_); }));
    all.push_back({"esc", ui_.say("Back"), [this] { is_closed = true; }});
    all.push_back(unlisted(ui_.offer(Action::quit, [this] { is_closed = true; })));
    all.push_back(unlisted(ui_.offer(Action::down, [this] { scroll(1); })));
    all.push_back(unlisted(ui_.offer(Action::up, [this] { scroll(-1); })));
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

  void append(const std::string& more) {
    follows_end_ = follows_end_ || !std::exchange(is_growing_, true);
    keep_end_of(text_.append(more));
    width_ = more.empty() ? width_ : 0;
  }

 private:
  int last_top() const { return std::max(static_cast<int>(lines_.size()) - height_, 0); }

  void scroll(int by) {
    top_ = std::clamp(top_ + by, 0, last_top());
    follows_end_ = is_growing_ && top_ == last_top();
  }

  Ui& ui_;
  std::string title_;
  std::string text_;
  Format format_;
  Offers more_;
  bool is_growing_ = false;
  bool follows_end_ = false;
  Lines lines_;
  int width_ = 0;  // That `lines_` were laid out for.
  int height_ = 0;
  int top_ = 0;
};

struct LogPiece {
  std::string text;
  bool is_last = false;
};

LogPiece read_on(app::Context& context, const std::shared_ptr<app::TaskLog>& log, TaskId task,
                 const language::Language& language) {
  LogPiece piece{.is_last = !app::advances_alone(context, task)};
  const cli::Printer out(language, piece.text);
  app::LogListener listener = cli::log_printer(out);
  listener.on_entry = [&piece, print = listener.on_entry](int run, const agents::LogEntry& entry) {
    print(run, entry);
    keep_end_of(piece.text);
  };
  log->catch_up(context, listener);
  return piece;
}

class LogReader : public Reader, public std::enable_shared_from_this<LogReader> {
 public:
  LogReader(Ui& ui, TaskId task)
      : Reader(ui, ui.say("Log of {}", label(task)), "", Format::raw, {}),
        ui_(ui),
        task_(task),
        log_(std::make_shared<app::TaskLog>(task)) {}

  std::optional<Millis> poll_step() const override {
    return has_ended_ ? std::nullopt : std::optional(Millis(250));
  }

  void refresh() override {
    if (std::exchange(is_reading_, true)) {
      return;
    }
    Call reading = call(read_on, log_, task_, ui_.language())
                       .then(
                           [self = shared_from_this()](const LogPiece& piece) {
                             self->append(piece.text);
                             self->has_ended_ = piece.is_last;
                             self->is_reading_ = false;
                           },
                           Wait::not_at_all);
    reading.if_refused = [self = shared_from_this()] { self->is_reading_ = false; };
    reading.may_be_cut_off = true;
    ui_.run(reading);
  }

 private:
  Ui& ui_;
  TaskId task_;
  std::shared_ptr<app::TaskLog> log_;  // Only the worker uses it, and there is one at a time.
  bool is_reading_ = false;
  bool has_ended_ = false;
};

template <class Report>
void open_report(Ui& ui, const std::string& title, const TypedCall<Report>& making,
                 void (*print)(const cli::Printer&, const Report&)) {
  ui.run(making.then(
      [&ui, title, print](const Report& report) {
        std::string text;
        print(cli::Printer(ui.language(), text), report);
        open_reader(ui, title, text, Format::raw);
      },
      Wait::until_done));
}

}  // namespace

void open_reader(Ui& ui, const std::string& title, std::string text, Format format, Offers more) {
  ui.open(std::make_shared<Reader>(ui, title, std::move(text), format, std::move(more)));
}

void open_digest(Ui& ui) {
  open_report(ui, ui.say("Digest"),
              call(app::make_digest, std::nullopt, std::nullopt, std::nullopt), cli::print_digest);
}

void open_plan(Ui& ui) {
  open_report(ui, ui.say("Plan"), call(app::make_plan), cli::print_plan);
}

void open_log(Ui& ui, TaskId task) {
  const auto reader = std::make_shared<LogReader>(ui, task);
  ui.open(reader);
  reader->refresh();
}

}  // namespace cmdq::tui

#include "tui/reader.hpp"

#include "app/tasks/tasks.hpp"
#include "cli/print/print.hpp"
#include "cli/print/timeline.hpp"
#include "tui/conversation_lines.hpp"
#include "tui/markdown_lines.hpp"
#include "tui/pager.hpp"
#include "tui/task_entry.hpp"

namespace cmdq::tui {
namespace {

class Reader : public Pager {
 public:
  Reader(Ui& ui, std::string title, std::string text, Format format)
      : Pager(ui, std::move(title)), text_(std::move(text)), format_(format) {}

  Offers offers() override {
    const Handler other_format = [this] {
      format_ = format_ == Format::raw ? Format::markdown : Format::raw;
      lay_out_again();
    };
    Offers all = Pager::offers();
    all.insert(all.begin(),
               {ui().offer(Action::response, other_format,
                           format_ == Format::raw ? ui().say("Markdown") : ui().say("Raw")),
                ui().offer(Action::copy, [this] { ui().copy(text_); })});
    return all;
  }

 private:
  Lines lay_out(int width) override {
    return format_ == Format::raw ? wrapped({text_}, width) : markdown_lines(text_, width);
  }

  std::string text_;
  Format format_;
};

class LogReader : public Pager, public std::enable_shared_from_this<LogReader> {
 public:
  LogReader(Ui& ui, TaskId task)
      : Pager(ui, ui.say("Log of {}", label(task))),
        task_(task),
        feed_(std::make_shared<app::TaskFeed>(task)) {
    follow_end();
  }

  std::optional<Millis> poll_step() const override {
    return has_ended_ ? std::nullopt : std::optional(Millis(250));
  }

  Offers offers() override {
    const Handler unfold = [this] {
      output_ = output_ == Output::folded ? Output::whole : Output::folded;
      lay_out_again();
    };
    const Handler copy = [this] {
      std::string all;
      for (const app::FeedEntry& entry : entries_) {
        all += ui().say(entry.text) + '\n';
      }
      ui().copy(all);
    };
    Offers all = Pager::offers();
    all.insert(all.begin(), {ui().offer(Action::fold, unfold,
                                        output_ == Output::folded ? ui().say("Show tool output")
                                                                  : ui().say("Fold")),
                             ui().offer(Action::copy, copy)});
    return all;
  }

  void refresh() override {
    if (std::exchange(is_reading_, true)) {
      return;
    }
    const auto read_on = [feed = feed_, task = task_](app::Context& context) {
      const bool has_ended = !app::advances_alone(context, task);
      return std::pair(has_ended, feed->catch_up(context));
    };
    Call reading = call(read_on).then(
        [self = shared_from_this()](std::pair<bool, bool> news) {
          self->take_news(news.first, news.second);
        },
        Wait::not_at_all);
    reading.if_refused = [self = shared_from_this()] { self->is_reading_ = false; };
    reading.may_be_cut_off = true;
    ui().run(reading);
  }

 private:
  void take_news(bool has_ended, bool has_grown) {
    has_ended_ = has_ended;
    is_reading_ = false;
    if (has_grown) {
      entries_ = feed_->entries();
      lay_out_again();
    }
  }

  Lines lay_out(int width) override {
    return conversation_lines(ui(), entries_, {width, INT_MAX}, output_);
  }

  TaskId task_;
  std::shared_ptr<app::TaskFeed> feed_;  // It is the worker's while `is_reading_`.
  std::deque<app::FeedEntry> entries_;
  Output output_ = Output::folded;
  bool is_reading_ = false;
  bool has_ended_ = false;
};

class PlanReader : public Pager {
 public:
  PlanReader(Ui& ui, app::Plan plan) : Pager(ui, ui.say("Plan")), plan_(std::move(plan)) {}

 private:
  Lines lay_out(int width) override {
    std::string notes;
    const cli::Printer out(ui().language(), notes);
    cli::print_plan_notes(out, plan_);
    Lines lines =
        plan_.tasks.empty()
            ? Lines{{ui().say(message("nothing_queued", "Nothing is queued."))}}
            : aligned(cli::timeline_table(
                  out, plan_, static_cast<std::size_t>(std::max(width * 9 / 20, 28)), SIZE_MAX));
    append(lines, wrapped({{'\n' + notes, Tone::dim}}, width));
    return lines;
  }

  static Lines aligned(const cli::Table& table) {
    std::vector<int> widths(table.front().size());
    for (const auto& row : table) {
      std::ranges::transform(row, widths, widths.begin(), [](const cli::Styled& cell, int most) {
        return std::max(cells(cell.text), most);
      });
    }
    Lines lines;
    for (const auto& row : table) {
      Line& line = lines.emplace_back();
      for (std::size_t column = 0; column < row.size(); ++column) {
        const cli::Styled& cell = row[column];
        line.emplace_back(cell.text,
                          cell.style == cli::Style::plain ? Tone::plain : tone_of(cell.style));
        line.push_back(gap(column + 1 < row.size() ? widths[column] + 2 - cells(cell.text) : 0));
      }
    }
    return lines;
  }

  app::Plan plan_;
};

}  // namespace

void open_reader(Ui& ui, const std::string& title, std::string text, Format format) {
  ui.open(std::make_shared<Reader>(ui, title, std::move(text), format));
}

void open_plan(Ui& ui) {
  ui.run(
      call(app::make_plan)
          .then([&ui](const app::Plan& plan) { ui.open(std::make_shared<PlanReader>(ui, plan)); },
                Wait::until_done));
}

void open_habits(Ui& ui) {
  ui.run(call(app::list_habits)
             .then(
                 [&ui](const std::vector<app::AccountsHabits>& all) {
                   std::string drawn;
                   cli::print_habits(cli::Printer(ui.language(), drawn), all);
                   open_reader(ui, ui.say("Your habits"), drawn, Format::raw);
                 },
                 Wait::until_done));
}

void open_log(Ui& ui, TaskId task) {
  const auto reader = std::make_shared<LogReader>(ui, task);
  ui.open(reader);
  reader->refresh();
}

}  // namespace cmdq::tui

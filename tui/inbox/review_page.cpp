#include "core/inbox/review.hpp"
#include "core/text/text.hpp"
#include "tui/inbox/page.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {
namespace {

using inbox::Comment;

// One file at a time. The cursor is on one of its rows, or before them on the file as a whole.
class ReviewPage : public Page {
 public:
  ReviewPage(Ui& ui, const Shown& shown)
      : Page(ui, shown), shows_files_(app::remembered(ui.context(), "file_list") != "hidden") {
    go_to_file(next_unticked(0));
  }

  ftxui::Elements rows(Painter& painter, Size room) override {
    height_ = room.height;
    const int list_width = shows_files_ ? std::min(room.width / 4, 32) : 0;
    const int width = room.width - list_width - (shows_files_ ? 2 : 1);
    const Lines diff = lines_in_view(width);
    const int first_file =
        std::clamp(file_ - (height_ / 2), 0, std::max(file_count() - height_, 0));
    ftxui::Elements rows;
    for (int y = 0; y < height_; ++y) {
      const Line list =
          shows_files_ ? file_line(first_file + y, list_width) + Line{{"│", Tone::dim}} : Line();
      rows.push_back(
          painter.line(y < std::ssize(diff) ? list + diff[static_cast<std::size_t>(y)] : list));
    }
    return rows;
  }

  Offers offers() override {
    const std::size_t count = changes().comments.size();
    const Handler next_file = [this] { turn_to(file_ + 1); };
    const Handler previous_file = [this] { turn_to(file_ + file_count() - 1); };
    Offers all{answering("a", ui().say("Approve"), {.allows = true}),
               {"c", ui().say("Comment"), [this] { comment(); }},
               count > 0
                   ? answering("s", ui().say("Send {}", std::to_string(count)), {.denies = true})
                   : remark_offer(),
               {"v", ui().say("Range"),
                [this] { anchor_ = anchor_ ? std::nullopt : std::optional(cursor_); }},
               {"d", ui().say("Tick off"), [this] { tick(); }},
               {"tab", ui().say("Next file"), next_file, file_count() > 1},
               {"f", ui().say("File list"), [this] { toggle_files(); }},
               unlisted({"enter", "", [this] { comment(); }}),
               unlisted({"right", "", next_file}),
               unlisted({"left", "", previous_file}),
               unlisted({"shift+tab", "", previous_file})};
    if (const auto here = comments_at(cursor_, true); !here.empty()) {
      all.push_back({"x", ui().say("Delete comment"), [this, index = here.back()] {
                       ui().run(editing()(app::RemoveComment{std::to_string(index + 1)}));
                     }});
    }
    return all;
  }

  void take(const Key& key) override {
    cursor_ = std::clamp(cursor_ + rows_to_move(key, height_ - 1, row_count()).value_or(0),
                         whole_file, row_count() - 1);
    mark_read();
  }

  std::string position() const override {
    return ui().say(describe_size(changes().diff)) +
           (changes().rounds > 1 ? " · " + ui().say("{} rounds", std::to_string(changes().rounds))
                                 : "");
  }

 private:
  static constexpr int whole_file = -1;

  const inbox::Changes& changes() const { return std::get<inbox::Changes>(shown().content); }
  const git::FileDiff& file_at(int index) const {
    return changes().diff.at(static_cast<std::size_t>(index));
  }
  const git::DiffRow& row_at(int index) const { return rows_.at(static_cast<std::size_t>(index)); }
  int file_count() const { return static_cast<int>(changes().diff.size()); }
  int row_count() const { return static_cast<int>(rows_.size()); }
  bool is_ticked(int index) const {
    return std::ranges::count(changes().ticked, file_at(index).path) > 0;
  }

  int next_unticked(int from) const {
    for (int step = 0; step < file_count(); ++step) {
      if (!is_ticked((from + step) % file_count())) {
        return from + step;
      }
    }
    return file_;
  }

  void go_to_file(int index) {
    file_ = index % file_count();
    rows_ = rows_of(file_at(file_));
    // A minified file would fill many screens with one line.
    constexpr std::size_t longest_row = 1000;
    for (git::DiffRow& row : rows_) {
      if (row.text.size() > longest_row) {
        row.text = std::string(text::first_bytes(row.text, longest_row)) + "…";
      }
    }
    const auto change = std::ranges::find_if(rows_, [](const git::DiffRow& row) {
      return row.kind == git::RowKind::added || row.kind == git::RowKind::removed;
    });
    cursor_ = change == rows_.end() ? whole_file : static_cast<int>(change - rows_.begin());
    top_ = whole_file;
    anchor_.reset();
  }

  void turn_to(int index) {
    go_to_file(index);
    mark_read();
  }

  Offer remark_offer() {
    Offer offer = writing("s",
                          {.title = ui().say("Send"),
                           .hint = ui().say("There is no comment yet. Say what should change."),
                           .kind = Answer::text},
                          {.denies = true});
    offer.run = [this, ask = offer.run] {
      mark_read();
      ask();
    };
    return offer;
  }

  // So that no later round is merged into what the person is reading.
  void mark_read() {
    if (!changes().is_read && !std::exchange(is_marked_, true)) {
      ui().run({.work = call(app::show_card, shown().card.id).work,
                .wait = Wait::not_at_all,
                .is_quiet = true});
    }
  }

  std::function<Call(const app::ReviewEdit&)> editing() const {
    return [id = shown().card.id, rehearse = shown().rehearse](const app::ReviewEdit& edit) {
      return rehearse ? Call{.then = [rehearse, edit] { rehearse(&edit); }}
                      : Call(call(app::edit_review, id, edit));
    };
  }

  void toggle_files() {
    shows_files_ = !shows_files_;
    if (!shown().rehearse) {
      app::remember(ui().context(), "file_list", shows_files_ ? "shown" : "hidden");
    }
  }

  void tick() {
    const bool was_ticked = is_ticked(file_);
    ui().run(editing()(app::ToggleTick{file_at(file_).path}));
    if (!was_ticked) {
      go_to_file(next_unticked(file_ + 1));
    }
  }

  bool is_selected(int index) const {
    const int anchor = anchor_.value_or(cursor_);
    return index >= std::min(anchor, cursor_) && index <= std::max(anchor, cursor_);
  }

  // On the new file's lines, unless the selection has none of those.
  Comment selection() const {
    Comment on_new{.path = file_at(file_).path};
    Comment on_old{.path = on_new.path, .is_on_removed = true};
    const auto widen = [](Comment& comment, int line) {
      comment.first = comment.first == 0 ? line : comment.first;
      comment.last = std::max(comment.last, line);
    };
    for (int index = 0; index < row_count(); ++index) {
      if (is_selected(index)) {
        widen(on_new, row_at(index).new_line);
        widen(on_old, row_at(index).old_line);
      }
    }
    return on_new.first == 0 && on_old.first > 0 ? on_old : on_new;
  }

  void comment() {
    Comment place = selection();
    anchor_.reset();
    mark_read();
    const std::string title = ui().say("Comment on {}", place_of(place));
    const bool is_on_removed = std::exchange(place.is_on_removed, false);
    ask_and_run(
        ui(), {.title = title, .kind = Answer::text},
        [call_for = editing(), where = place_of(place), is_on_removed](const std::string& typed) {
          return call_for(app::AddComment{where, is_on_removed, typed});
        });
  }

  // Those that end on this row or, with `anywhere_in`, that have it among their lines.
  std::vector<std::size_t> comments_at(int index, bool anywhere_in) const {
    std::vector<std::size_t> found;
    for (std::size_t each = 0; each < changes().comments.size(); ++each) {
      const Comment& comment = changes().comments[each];
      const auto is_on = [&](const git::DiffRow& row) { return is_about(comment, row); };
      if (comment.path == file_at(file_).path &&
          (index == whole_file
               ? std::ranges::none_of(rows_, is_on)
               : is_on(row_at(index)) && (anywhere_in || std::none_of(rows_.begin() + index + 1,
                                                                      rows_.end(), is_on)))) {
        found.push_back(each);
      }
    }
    return found;
  }

  Lines lines_of(int index, int width) const {
    Lines lines = index == whole_file ? wrapped(file_heading(ui(), file_at(file_)), width)
                                      : diff_row_lines(row_at(index), width);
    for (const std::size_t each : comments_at(index, false)) {
      const Comment& comment = changes().comments[each];
      const std::string range =
          comment.last > comment.first
              ? std::to_string(comment.first) + '-' + std::to_string(comment.last) + ": "
              : "";
      for (const Line& line : wrapped({{range + comment.text, Tone::warning}}, width - 8)) {
        lines.push_back(Line{gap(6), {"┃ ", Tone::warning}} + line);
      }
    }
    for (Line& line : lines) {
      line.insert(line.begin(), {is_selected(index) ? "▌" : " ", Tone::accent});
    }
    return lines;
  }

  // Only these are laid out, however long the diff is.
  Lines lines_in_view(int width) {
    int first = cursor_;
    for (auto used = std::ssize(lines_of(cursor_, width));
         first > top_ && (used += std::ssize(lines_of(first - 1, width))) <= height_;) {
      --first;
    }
    top_ = first;
    Lines lines;
    for (int index = top_; index < row_count() && std::ssize(lines) < height_; ++index) {
      append(lines, lines_of(index, width));
    }
    return lines;
  }

  Line file_line(int index, int width) {
    if (index >= file_count()) {
      return {gap(width)};
    }
    const std::string& path = file_at(index).path;
    const std::string name = text::one_line(
        text::revealed(cells(path) + 5 > width ? os::Path(path).filename().string() : path));
    const auto count = std::ranges::count(changes().comments, path, &Comment::path);
    return spread(
        {{is_ticked(index) ? "✓ " : "  ", Tone::good},
         {name, is_ticked(index) ? Tone::dim : Tone::plain,
          index == file_ ? Face::marked : Face::regular, [this, index] { turn_to(index); }}},
        {{count > 0 ? std::to_string(count) + ' ' : "", Tone::warning}}, width);
  }

  bool shows_files_;
  bool is_marked_ = false;
  int file_ = 0;
  std::vector<git::DiffRow> rows_;
  int cursor_ = whole_file;
  std::optional<int> anchor_;
  int top_ = whole_file;
  int height_ = 0;
};

}  // namespace

std::unique_ptr<Page> review_page(Ui& ui, const Shown& shown) {
  return std::make_unique<ReviewPage>(ui, shown);
}

}  // namespace cmdq::tui

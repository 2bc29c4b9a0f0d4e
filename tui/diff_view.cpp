#include "tui/diff_view.hpp"

#include "app/landing/landing.hpp"
#include "core/git/diff_styles.hpp"
#include "core/inbox/review.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {
namespace {

using inbox::Comment;

Line file_heading(Ui& ui, const git::FileDiff& file) {
  return {{text::revealed(file.path), Tone::plain, Face::bold},
          {"  +" + std::to_string(file.added), Tone::good},
          {" -" + std::to_string(file.removed), Tone::bad},
          {"  " + ui.say(describe_change(file)), Tone::warning}};
}

// With its number, and wrapped.
Lines diff_row_lines(const std::vector<git::DiffRow>& rows, std::size_t index,
                     const std::string& path, int width) {
  constexpr int gutter = 6;
  constexpr std::array sign_tones{Tone::accent, Tone::plain, Tone::good, Tone::bad, Tone::dim};
  constexpr std::array syntax_tones{Tone::plain, Tone::keyword, Tone::code, Tone::accent,
                                    Tone::dim};
  constexpr std::array line_faces{Face::regular, Face::regular, Face::added, Face::removed,
                                  Face::regular};
  const git::DiffRow& row = rows[index];
  const auto kind = static_cast<std::size_t>(row.kind);
  const bool is_code = row.kind != git::RowKind::heading && row.kind != git::RowKind::note;
  const Face word_face = row.kind == git::RowKind::added ? Face::added_word : Face::removed_word;
  Line text{{text::revealed(is_code ? row.text.substr(0, 1) : row.text), sign_tones.at(kind),
             line_faces.at(kind)}};
  for (const git::Piece& piece :
       is_code ? git::pieces_of(rows, index, path) : std::vector<git::Piece>()) {
    text.emplace_back(text::revealed(piece.text),
                      syntax_tones.at(static_cast<std::size_t>(piece.syntax)),
                      piece.is_changed ? word_face : line_faces.at(kind));
  }
  const int number = row.new_line > 0 ? row.new_line : row.old_line;
  Lines lines = indented(wrapped(text, width - gutter), {gap(gutter)});
  if (const std::string digits = std::to_string(number) + ' '; number > 0) {
    lines.front().front() = {gap(gutter - cells(digits)).text + digits,
                             sign_tones.at(kind) == Tone::plain ? Tone::dim : sign_tones.at(kind)};
  }
  return lines;
}

class DiffPanel : public Layer, public std::enable_shared_from_this<DiffPanel> {
 public:
  DiffPanel(Ui& ui, const app::TaskDiff& diff)
      : ui_(ui),
        folder_(ui.folder()),
        task_(diff.task),
        patch_(diff.offer.diff.patch),
        changes_(std::make_shared<inbox::Changes>(inbox::Changes{.diff = diff.offer.diff.files})),
        view_(ui, *changes_, {[changes = changes_](const app::ReviewEdit& edit) {
                return Call{.then = [changes, edit] { app::apply_edit(*changes, edit); }};
              }}) {}

  std::optional<std::string> folder() const override { return folder_; }
  void take(const Key& key) override { view_.take(key); }

  Offers offers() override {
    const Handler close = [self = shared_from_this()] { self->is_closed = true; };
    const std::string count = std::to_string(changes_->comments.size());
    const Handler leave = changes_->comments.empty() ? close : [this, close] {
      ask_yes_or_no(ui_, ui_.say("Drop the comments that you have not sent?"), close);
    };
    Offers all = view_.offers();
    if (!changes_->comments.empty()) {
      all.insert(all.begin() + 1,
                 {"s", ui_.say("Send {}", count), [this, close] {
                    ui_.run({call(app::send_comments, task_, *changes_).work, close});
                  }});
    }
    all.insert(all.end(), {{"y", ui_.say("Copy"), [this] { ui_.copy(patch_); }},
                           {"esc", ui_.say("Back"), leave},
                           unlisted(ui_.offer(Action::quit, leave)),
                           unlisted(ui_.offer(Action::down, [this] { take({"down"}); })),
                           unlisted(ui_.offer(Action::up, [this] { take({"up"}); }))});
    return all;
  }

  Element draw(Painter& painter, Size room) override {
    const Line title{{ui_.say("Diff of {}", label(task_)), Tone::accent, Face::bold},
                     {"  " + ui_.say(describe_size(changes_->diff)), Tone::dim}};
    return painter.with(
        painter.box(title, view_.rows({room.width - 4, room.height - 2}), room, true),
        {.scroll = [this](int by) { take({by > 0 ? "down" : "up"}); }});
  }

 private:
  Ui& ui_;
  std::string folder_;
  TaskId task_;
  std::string patch_;
  std::shared_ptr<inbox::Changes> changes_;
  DiffView view_;
};

}  // namespace

DiffView::DiffView(Ui& ui, const inbox::Changes& changes, Wiring wiring)
    : ui_(ui),
      changes_(changes),
      wiring_(std::move(wiring)),
      shows_files_(app::remembered(ui.context(), "file_list") != "hidden") {
  go_to_file(next_unticked(0));
}

Lines DiffView::rows(Size room) {
  height_ = room.height;
  const int list_width = shows_files_ ? std::min(room.width / 4, 32) : 0;
  Lines rows = lines_in_view(room.width - list_width - (shows_files_ ? 2 : 1));
  rows.resize(static_cast<std::size_t>(std::max(height_, 0)));
  int file = std::clamp(file_ - (height_ / 2), 0, std::max(file_count() - height_, 0));
  for (Line& row : rows) {
    row = shows_files_ ? file_line(file++, list_width) + Line{{"│", Tone::dim}} + row : row;
  }
  return rows;
}

Offers DiffView::offers() {
  const Handler next_file = [this] { turn_to(file_ + 1); };
  const Handler previous_file = [this] { turn_to(file_ + file_count() - 1); };
  Offers all{{"c", ui_.say("Comment"), [this] { comment(); }},
             {"v", ui_.say("Range"),
              [this] { anchor_ = anchor_ ? std::nullopt : std::optional(cursor_); }},
             {"d", ui_.say("Tick off"), [this] { tick(); }},
             {"tab", ui_.say("Next file"), next_file, file_count() > 1},
             {"f", ui_.say("File list"), [this] { toggle_files(); }},
             unlisted({"enter", "", [this] { comment(); }}),
             unlisted({"right", "", next_file}),
             unlisted({"left", "", previous_file}),
             unlisted({"shift+tab", "", previous_file})};
  if (const auto here = comments_at(cursor_, true); !here.empty()) {
    all.push_back({"x", ui_.say("Delete comment"), [this, index = here.back()] {
                     ui_.run(wiring_.call_for(app::RemoveComment{std::to_string(index + 1)}));
                   }});
  }
  return all;
}

void DiffView::take(const Key& key) {
  cursor_ = std::clamp(cursor_ + rows_to_move(key, height_ - 1, row_count()).value_or(0),
                       whole_file, row_count() - 1);
  wiring_.on_read();
}

bool DiffView::is_ticked(int index) const {
  return std::ranges::count(changes_.ticked, file_at(index).path) > 0;
}

void DiffView::toggle_files() {
  shows_files_ = !shows_files_;
  app::remember(ui_.context(), "file_list", shows_files_ ? "shown" : "hidden");
}

int DiffView::next_unticked(int from) const {
  for (int step = 0; step < file_count(); ++step) {
    if (!is_ticked((from + step) % file_count())) {
      return from + step;
    }
  }
  return file_;
}

void DiffView::go_to_file(int index) {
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

void DiffView::turn_to(int index) {
  go_to_file(index);
  wiring_.on_read();
}

void DiffView::tick() {
  const bool was_ticked = is_ticked(file_);
  ui_.run(wiring_.call_for(app::ToggleTick{file_at(file_).path}));
  if (!was_ticked) {
    go_to_file(next_unticked(file_ + 1));
  }
}

bool DiffView::is_selected(int index) const {
  const int anchor = anchor_.value_or(cursor_);
  return index >= std::min(anchor, cursor_) && index <= std::max(anchor, cursor_);
}

// On the new file's lines, unless the selection has none of those.
Comment DiffView::selection() const {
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

void DiffView::comment() {
  Comment place = selection();
  anchor_.reset();
  wiring_.on_read();
  const std::string title = ui_.say("Comment on {}", place_of(place));
  const bool is_on_removed = std::exchange(place.is_on_removed, false);
  ask_and_run(ui_, {.title = title, .kind = Answer::text},
              [call_for = wiring_.call_for, where = place_of(place),
               is_on_removed](const std::string& typed) {
                return call_for(app::AddComment{where, is_on_removed, typed});
              });
}

// Those that end on this row or, with `anywhere_in`, that have it among their lines.
std::vector<std::size_t> DiffView::comments_at(int index, bool anywhere_in) const {
  std::vector<std::size_t> found;
  for (std::size_t each = 0; each < changes_.comments.size(); ++each) {
    const Comment& comment = changes_.comments[each];
    const auto is_on = [&](const git::DiffRow& row) { return is_about(comment, row); };
    if (comment.path == file_at(file_).path &&
        (index == whole_file
             ? std::ranges::none_of(rows_, is_on)
             : is_on(row_at(index)) &&
                   (anywhere_in || std::none_of(rows_.begin() + index + 1, rows_.end(), is_on)))) {
      found.push_back(each);
    }
  }
  return found;
}

Lines DiffView::lines_of(int index, int width) const {
  Lines lines = index == whole_file ? wrapped(file_heading(ui_, file_at(file_)), width)
                                    : diff_row_lines(rows_, static_cast<std::size_t>(index),
                                                     file_at(file_).path, width);
  for (const std::size_t each : comments_at(index, false)) {
    const Comment& comment = changes_.comments[each];
    const std::string range = comment.last > comment.first ? std::to_string(comment.first) + '-' +
                                                                 std::to_string(comment.last) + ": "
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
Lines DiffView::lines_in_view(int width) {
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

Line DiffView::file_line(int index, int width) {
  if (index >= file_count()) {
    return {gap(width)};
  }
  const std::string& path = file_at(index).path;
  const std::string name = text::one_line(
      text::revealed(cells(path) + 5 > width ? os::Path(path).filename().string() : path));
  const auto count = std::ranges::count(changes_.comments, path, &Comment::path);
  return spread(
      {{is_ticked(index) ? "✓ " : "  ", Tone::good},
       {name, is_ticked(index) ? Tone::dim : Tone::plain,
        index == file_ ? Face::marked : Face::regular, [this, index] { turn_to(index); }}},
      {{count > 0 ? std::to_string(count) + ' ' : "", Tone::warning}}, width);
}

Lines file_diff_lines(Ui& ui, const git::FileDiff& file, int width, std::size_t most) {
  Lines lines = wrapped(file_heading(ui, file), width);
  const std::vector<git::DiffRow> rows = rows_of(file);
  for (std::size_t index = 0; index < rows.size() && lines.size() < most; ++index) {
    append(lines, diff_row_lines(rows, index, file.path, width));
  }
  return lines;
}

void open_diff(Ui& ui, TaskId id) {
  ui.run(call(app::diff_task, id, std::nullopt)
             .then(
                 [&ui](const app::TaskDiff& diff) {
                   if (!diff.offer.diff.files.empty()) {
                     ui.open(std::make_shared<DiffPanel>(ui, diff));
                   }
                   ui.tell_all(diff.caveats);
                 },
                 Wait::until_done));
}

}  // namespace cmdq::tui

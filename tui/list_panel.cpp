#include "tui/list_panel.hpp"

#include "core/text/text.hpp"
#include "tui/scroll.hpp"
#include "tui/text_editor.hpp"

namespace cmdq::tui {
namespace {

class ListPanel : public Layer {
 public:
  ListPanel(Ui& ui, ListSpec spec)
      : ui_(ui), spec_(std::move(spec)), is_searching_(spec_.is_a_finder) {
    load();
  }

  void load() {
    rows_ = spec_.load();
    filter();
  }

  void refresh() override {
    if (spec_.is_live) {
      load();
    }
  }

  Offers offers() override {
    if (spec_.is_a_finder) {
      Offers all = current() == nullptr ? Offers() : current()->offers;
      all.push_back({"esc", ui_.say("Back"), [this] { is_closed = true; }});
      return all;
    }
    if (is_searching_) {
      return {{"enter", ui_.say("Done"), [this] { is_searching_ = false; }},
              {"esc", ui_.say("Clear"), [this] { end_search(); }}};
    }
    Offers all = current() == nullptr ? Offers() : current()->offers;
    all.insert(all.end(), spec_.offers.begin(), spec_.offers.end());
    if (!spec_.is_small) {
      all.push_back(ui_.offer(Action::search, [this] { is_searching_ = true; }));
    }
    all.push_back({"esc", ui_.say("Back"),
                   [this] { search_.empty() ? void(is_closed = true) : end_search(); }});
    all.push_back(unlisted(ui_.offer(Action::quit, [this] { is_closed = true; })));
    all.push_back(unlisted(ui_.offer(Action::down, [this] { step(1); })));
    all.push_back(unlisted(ui_.offer(Action::up, [this] { step(-1); })));
    return all;
  }

  bool takes_text() const override { return is_searching_; }

  void take(const Key& key) override {
    if (const auto rows = rows_to_move(key, 10, static_cast<int>(shown_.size()))) {
      step(*rows);
    } else if (is_searching_ && search_.take(key)) {
      filter();
      step(spec_.is_a_finder ? best_match() - index_ : 0);
    }
  }

  void paste(const std::string& text) override {
    if (is_searching_) {
      search_.insert(text::opening_line(text, 200));
      filter();
    }
  }

  Element draw(Painter& painter, Size room) override {
    Size size = panel_size(room);
    size.width = spec_.is_small ? std::min(size.width, 68) : size.width;
    const int width = size.width - 4;
    Lines above = spec_.intro.empty() ? Lines() : wrapped({spec_.intro + '\n'}, width);
    if (is_searching_ || !search_.empty()) {
      above.push_back(Line{{"/ ", Tone::accent}} +
                      search_.rows(width - 2, 1, is_searching_).front());
    }
    if (shown_.empty()) {
      std::ranges::copy(
          wrapped({{rows_.empty() ? spec_.when_empty : ui_.say("Nothing matches."), Tone::dim}},
                  width),
          std::back_inserter(above));
    }
    const Lines below = note_lines(width);
    const int fixed = static_cast<int>(above.size() + below.size()) + 2;
    const int wanted = fixed + static_cast<int>(rows_.size());
    if (size.width < room.width) {
      size.height = std::min(size.height, spec_.is_small ? wanted : std::max(wanted, 16));
    }

    ftxui::Elements rows;
    const auto add_lines = [&](const Lines& lines) {
      for (const Line& line : lines) {
        rows.push_back(painter.line(Line{gap(1)} + line));
      }
    };
    add_lines(above);
    draw_rows(painter, rows, width, std::max(size.height - fixed, 0));
    add_lines(below);
    return painter.with(
        painter.box({{spec_.title, Tone::accent, Face::bold}}, std::move(rows), size, true),
        {.scroll = [this](int by) { step(by); }});
  }

 private:
  const Row* current() const { return index_ < std::ssize(shown_) ? &rows_[at(index_)] : nullptr; }
  std::size_t at(int index) const { return shown_[static_cast<std::size_t>(index)]; }

  // As many for every row, so that the list does not jump.
  Lines note_lines(int width) const {
    if (std::ranges::all_of(rows_, [](const Row& row) { return row.note.empty(); })) {
      return {};
    }
    Lines lines =
        wrapped({{'\n' + (current() == nullptr ? "" : current()->note), Tone::dim}}, width);
    lines.resize(spec_.is_small ? 4 : 3);
    return lines;
  }

  void draw_rows(Painter& painter, ftxui::Elements& rows, int width, int height) {
    top_ = std::max(std::min({top_, index_ - 1, static_cast<int>(shown_.size()) - height}), 0);
    top_ = std::max(top_, index_ - height + 1);
    for (int index = top_; index < top_ + height; ++index) {
      if (index >= std::ssize(shown_)) {
        rows.push_back(painter.line({}));
        continue;
      }
      const Row& row = rows_[at(index)];
      const bool is_selected = index == index_;
      const Line line = Line{{is_selected ? "▌" : " ", Tone::accent}} +
                        spread(row.left, row.right, width) + Line{gap(1)};
      rows.push_back(
          painter.with(painter.line(line, is_selected ? Emphasis::selected : Emphasis::none),
                       {.click = [this, index] { click(index); }}));
    }
  }

  void click(int index) {
    if (index >= std::ssize(shown_)) {
      return;
    }
    const bool was_selected = index == index_;
    step(index - index_);
    const Offers offers = rows_[at(index)].offers;
    if (const auto enter = std::ranges::find(offers, "enter", &Offer::key);
        (was_selected || spec_.is_small) && enter != offers.end()) {
      enter->run();
    }
  }

  void step(int by) {
    const int last = static_cast<int>(shown_.size()) - 1;
    if (last < 0) {
      index_ = 0;
      return;
    }
    index_ = std::clamp(index_ + by, 0, last);
    if (rows_[at(index_)].is_heading) {
      index_ = std::min(index_ + (by < 0 && index_ > 0 ? -1 : 1), last);
    }
    spec_.selected = rows_[at(index_)].id;
  }

  void filter() {
    const std::string wanted = text::folded(search_.text());
    shown_.clear();
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const Row& row = rows_[index];
      std::string words = row.id + ' ' + row.note;
      for (const Span& span : wanted.empty() ? Line() : row.left + row.right) {
        words += span.text;
      }
      if (wanted.empty() || (!row.is_heading && text::contains(text::folded(words), wanted))) {
        index_ =
            !row.is_heading && row.id == spec_.selected ? static_cast<int>(shown_.size()) : index_;
        shown_.push_back(index);
      }
    }
    step(0);
  }

  // The first whose name begins with what has been typed, or else the first of all.
  int best_match() const {
    const auto found = std::ranges::find_if(shown_, [this](std::size_t row) {
      return text::folded(rows_[row].id).starts_with(text::folded(search_.text()));
    });
    return found == shown_.end() ? 0 : static_cast<int>(found - shown_.begin());
  }

  void end_search() {
    is_searching_ = false;
    search_.clear();
    filter();
  }

  Ui& ui_;
  ListSpec spec_;
  std::vector<Row> rows_;
  std::vector<std::size_t> shown_;
  int index_ = 0;
  int top_ = 0;
  TextEditor search_;
  bool is_searching_ = false;
};

}  // namespace

Handler open_list(Ui& ui, ListSpec spec) {
  const auto panel = std::make_shared<ListPanel>(ui, std::move(spec));
  ui.open(panel);
  return [weak = std::weak_ptr(panel)] {
    if (const auto open = weak.lock()) {
      open->load();
    }
  };
}

Size panel_size(Size room) {
  // A sliver of what is behind would only be noise.
  constexpr int widest = 120;
  return room.width < widest + 12 ? room : Size{widest, room.height - 2};
}

}  // namespace cmdq::tui

#include "tui/pager.hpp"

#include "tui/list_panel.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {

Offers Pager::offers() {
  const Handler close = [this] { is_closed = true; };
  return {{"esc", ui_.say("Back"), close},
          unlisted(ui_.offer(Action::quit, close)),
          unlisted(ui_.offer(Action::down, [this] { scroll(1); })),
          unlisted(ui_.offer(Action::up, [this] { scroll(-1); }))};
}

void Pager::take(const Key& key) {
  if (const auto rows = rows_to_move(key.name == "space" ? Key{"pagedown"} : key, height_ - 1,
                                     static_cast<int>(lines_.size()))) {
    scroll(*rows);
  }
}

Element Pager::draw(Painter& painter, Size room) {
  const Size size = panel_size(room);
  height_ = size.height - 2;
  if (std::exchange(width_, size.width - 4) != size.width - 4) {
    lines_ = lay_out(width_);
  }
  top_ = follows_end_ ? last_top() : top_;
  Lines shown = window_on(lines_, top_, height_);
  for (Line& line : shown) {
    line = clipped(line, width_);
  }
  Line title{{title_, Tone::accent, Face::bold}};
  if (last_top() > 0) {
    title.emplace_back("  " + std::to_string(top_ + height_) + '/' + std::to_string(lines_.size()),
                       Tone::dim);
  }
  return painter.with(painter.box(title, shown, size, true),
                      {.scroll = [this](int by) { scroll(3 * by); }});
}

void Pager::scroll(int by) {
  top_ = std::clamp(top_ + by, 0, last_top());
  follows_end_ = is_growing_ && top_ == last_top();
}

}  // namespace cmdq::tui

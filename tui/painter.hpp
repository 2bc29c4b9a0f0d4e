#pragma once

#include <deque>
#include <ftxui/dom/elements.hpp>

#include "tui/console.hpp"
#include "tui/input.hpp"
#include "tui/lines.hpp"

namespace cmdq::tui {

using ftxui::Element;

// What the mouse can do with a part of the screen.
struct Handlers {
  Handler click;
  std::string cargo;  // What a drag from here carries: a task or a folder.
  std::function<void(const std::string& cargo, int moved_right)> drop;
  std::function<void(int rows)> scroll;
};

enum class Emphasis : std::uint8_t { none, selected };

// Makes one frame's elements in a theme's colours, and remembers where the mouse can act on them.
class Painter {
 public:
  // "dark" or "light".
  void begin_frame(std::string_view theme);
  // Until cover(), all is drawn faintly.
  void fade() { is_faded_ = true; }
  // What was drawn before this call is behind a panel, and takes neither mouse nor cursor.
  void cover();

  Element line(const Line& line, Emphasis emphasis = Emphasis::none);
  Element lines(const Lines& lines);
  // `size` includes the border.
  Element box(const Line& title, ftxui::Elements rows, Size size, bool has_focus);
  // The same for text, which is set off from the border.
  Element box(const Line& title, const Lines& text, Size size, bool has_focus);
  Element with(Element element, Handlers handlers);

  // The frame's rows, with their escape codes.
  std::vector<std::string> render(const Element& root, Size size) const;
  Element backdrop(Element element) const;
  std::optional<Point> cursor() const;

  // A press and a release in one place are a click, and otherwise a drag.
  void handle(const Mouse& mouse);

 private:
  struct Spot {
    ftxui::Box box{.x_min = -1, .x_max = -1, .y_min = -1, .y_max = -1};
    Handlers handlers;
  };

  ftxui::Color colour(Tone tone) const;
  ftxui::Color shade(int dark, int light) const;
  ftxui::Color tint(std::uint32_t dark, std::uint32_t light) const;
  // Of the smallest spot there that has one.
  template <class Part>
  Part part_at(Point point, Part Handlers::* which) const;

  bool is_light_ = false;
  bool has_colour_ = true;
  bool is_faded_ = false;
  std::deque<Spot> spots_;
  std::size_t first_uncovered_ = 0;
  const Spot* cursor_ = nullptr;
  std::optional<Point> pressed_at_;
  std::string cargo_;  // As it was at the press, since the rows may shift during a drag.
};

}  // namespace cmdq::tui

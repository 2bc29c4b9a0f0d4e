#include "tui/painter.hpp"

#include <ftxui/dom/node.hpp>
#include <ftxui/screen/screen.hpp>

#include "core/text/text.hpp"
#include "tui/background.hpp"

namespace cmdq::tui {

namespace {

bool is_set(const std::string& cargo) {
  return !cargo.empty();
}

template <class Signature>
bool is_set(const std::function<Signature>& handler) {
  return handler != nullptr;
}

}  // namespace

void Painter::begin_frame(std::string_view theme) {
  is_light_ = theme == "light";
  has_colour_ = !os::env("NO_COLOR");
  spots_.clear();
  cover();
}

void Painter::cover() {
  first_uncovered_ = spots_.size();
  is_faded_ = false;
  cursor_ = nullptr;
}

ftxui::Color Painter::shade(int dark, int light) const {
  if (!has_colour_) {
    return ftxui::Color::Default;
  }
  return {static_cast<ftxui::Color::Palette256>(is_light_ ? light : dark)};
}

// A terminal with 256 colours gets the nearest.
ftxui::Color Painter::tint(std::uint32_t dark, std::uint32_t light) const {
  const std::uint32_t rgb = is_light_ ? light : dark;
  const auto part = [rgb](unsigned shift) { return static_cast<std::uint8_t>(rgb >> shift); };
  return has_colour_ ? ftxui::Color(part(16), part(8), part(0)) : ftxui::Color::Default;
}

ftxui::Color Painter::colour(Tone tone) const {
  if (is_faded_) {
    return shade(240, 250);
  }
  // Of the 256 colours, in the order of the tones.
  constexpr std::array dark{253, 246, 75, 114, 179, 203, 180, 176};
  constexpr std::array light{235, 242, 25, 28, 130, 160, 94, 90};
  return shade(dark.at(static_cast<std::size_t>(tone)), light.at(static_cast<std::size_t>(tone)));
}

Element Painter::line(const Line& line, Emphasis emphasis) {
  ftxui::Elements parts;
  for (const Span& span : line) {
    Element part =
        ftxui::text(text::replace_all(span.text, "\n", "")) | ftxui::color(colour(span.tone));
    switch (is_faded_ ? Face::regular : span.face) {
      case Face::bold:
        part |= ftxui::bold;
        break;
      case Face::italic:  // FTXUI 5 has none.
        part |= ftxui::underlined;
        break;
      case Face::struck:
        part |= ftxui::strikethrough;
        break;
      case Face::chip:
        part |= ftxui::bgcolor(shade(238, 252));
        break;
      case Face::marked:
        part |= ftxui::inverted;
        break;
      case Face::cursor:
        part = with(std::move(part), {});
        cursor_ = &spots_.back();
        break;
      case Face::added:
        part |= ftxui::bgcolor(tint(0x16301c, 0xe2fbe6));
        break;
      case Face::removed:
        part |= ftxui::bgcolor(tint(0x3c1a1c, 0xffe9e8));
        break;
      case Face::added_word:
        part = part | ftxui::bold | ftxui::bgcolor(tint(0x1f5c2e, 0xa6eab4));
        break;
      case Face::removed_word:
        part = part | ftxui::bold | ftxui::bgcolor(tint(0x772a2e, 0xffbcb8));
        break;
      case Face::regular:
        break;
    }
    parts.push_back(span.on_click ? with(std::move(part), {.click = span.on_click})
                                  : std::move(part));
  }
  parts.push_back(ftxui::text(""));
  Element whole = ftxui::hbox(std::move(parts));
  return emphasis == Emphasis::selected && !is_faded_ ? whole | ftxui::bgcolor(shade(236, 254))
                                                      : whole;
}

Element Painter::lines(const Lines& lines) {
  ftxui::Elements rows;
  for (const Line& each : lines) {
    rows.push_back(line(each));
  }
  return ftxui::vbox(std::move(rows));
}

Element Painter::box(const Line& title, ftxui::Elements rows, Size size, bool has_focus) {
  const Element heading = line(Line{gap(1)} + clipped(title, size.width - 4) + Line{gap(1)});
  return ftxui::window(heading, ftxui::vbox(std::move(rows))) |
         ftxui::color(has_focus ? colour(Tone::accent) : shade(240, 248)) |
         ftxui::size(ftxui::WIDTH, ftxui::EQUAL, size.width) |
         ftxui::size(ftxui::HEIGHT, ftxui::EQUAL, size.height);
}

Element Painter::box(const Line& title, const Lines& text, Size size, bool has_focus) {
  return box(title, ftxui::Elements{lines(indented(text, {gap(1)}))}, size, has_focus);
}

Element Painter::with(Element element, Handlers handlers) {
  spots_.push_back({.handlers = std::move(handlers)});
  return std::move(element) | ftxui::reflect(spots_.back().box);
}

Element Painter::backdrop(Element element) const {
  return std::move(element) | ftxui::bgcolor(shade(234, 231)) | ftxui::clear_under;
}

std::vector<std::string> Painter::render(const Element& root, Size size) const {
  ftxui::Screen screen(size.width, size.height);
  ftxui::Render(screen, backdrop(root));
  // A panel's edge may have cut a wide character in two.
  for (int y = 0; y < size.height; ++y) {
    bool follows_wide = false;
    for (int x = 0; x < size.width; ++x) {
      std::string& cell = screen.at(x, y);
      const bool is_wide = cell.size() > 1 && cells(cell) == 2;
      if ((cell.empty() && !follows_wide) ||
          (is_wide && (x + 1 == size.width || !screen.at(x + 1, y).empty()))) {
        cell = " ";
      }
      follows_wide = is_wide && cell != " ";
    }
  }
  return text::split(text::replace_all(screen.ToString(), "\r\n", "\n"), '\n');
}

std::optional<Point> Painter::cursor() const {
  if (cursor_ == nullptr || cursor_->box.y_min < 0) {
    return std::nullopt;
  }
  return Point{cursor_->box.x_min, cursor_->box.y_min};
}

template <class Part>
Part Painter::part_at(Point point, Part Handlers::* which) const {
  const auto area = [](const ftxui::Box& box) {
    return (box.x_max - box.x_min + 1) * (box.y_max - box.y_min + 1);
  };
  const Spot* best = nullptr;
  for (std::size_t index = first_uncovered_; index < spots_.size(); ++index) {
    const Spot& spot = spots_[index];
    if (is_set(spot.handlers.*which) && spot.box.Contain(point.x, point.y) &&
        (best == nullptr || area(spot.box) < area(best->box))) {
      best = &spot;
    }
  }
  return best == nullptr ? Part() : best->handlers.*which;
}

void Painter::handle(const Mouse& mouse) {
  const Point here{mouse.x, mouse.y};
  const auto call = [](const auto& handler, const auto&... arguments) {
    if (handler) {
      handler(arguments...);
    }
  };
  if (mouse.gesture == Gesture::wheel_up || mouse.gesture == Gesture::wheel_down) {
    call(part_at(here, &Handlers::scroll), mouse.gesture == Gesture::wheel_up ? -1 : 1);
  } else if (mouse.gesture == Gesture::press) {
    pressed_at_ = here;
    cargo_ = part_at(here, &Handlers::cargo);
  } else if (const auto from = mouse.gesture == Gesture::release ? std::exchange(pressed_at_, {})
                                                                 : std::nullopt) {
    if (from->y == here.y && std::abs(from->x - here.x) <= 1) {
      call(part_at(*from, &Handlers::click));
    } else if (!cargo_.empty()) {
      call(part_at(here, &Handlers::drop), cargo_, here.x - from->x);
    }
  }
}

}  // namespace cmdq::tui

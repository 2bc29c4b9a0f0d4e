#pragma once

#include <memory>
#include <set>

#include "export/document.hpp"
#include "export/libraries.hpp"

namespace cmdq::exporting {

using Colour = std::uint32_t;  // 0xRRGGBB.

constexpr Colour ink = 0x1F2328;

void set_colour(cairo_t* pen, Colour colour);

// Sizes are in points.
struct Font {
  double size = 10;
  double line_height = 15;
  bool is_bold = false;
  bool is_monospaced = false;
  Colour colour = ink;
};

struct Unref {
  void operator()(void* object) const;
};

// The installed fonts, and the characters that none of them had.
struct Fonts {
  Fonts();

  std::unique_ptr<PangoContext, Unref> context;
  std::set<char32_t> missing;
};

// Text that is broken into lines, each of which can go on another page.
class Paragraph {
 public:
  Paragraph(Fonts& fonts, const Text& text, const Font& font, double max_width);

  std::size_t size() const { return lines_.size(); }
  double width(std::size_t line) const;
  double widest() const;
  // It goes on from the line above.
  bool is_wrapped(std::size_t line) const { return lines_.at(line)->is_paragraph_start == 0; }
  void draw(cairo_t* pen, std::size_t line, double left, double top) const;

 private:
  void lay_out(Fonts& fonts, const Text& text, double max_width);

  Font font_;
  std::vector<std::unique_ptr<PangoLayout, Unref>> layouts_;
  std::vector<PangoLayoutLine*> lines_;
};

}  // namespace cmdq::exporting

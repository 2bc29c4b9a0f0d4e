#pragma once

#include "export/pages.hpp"
#include "export/paragraph.hpp"
#include "export/protocol.hpp"

namespace cmdq::exporting {

// Lays out a document from the top down. Everything is drawn in strips of at most a line, and a
// page may end between any two of them.
class Typesetter {
 public:
  Typesetter(Format format, const std::filesystem::path& directory)
      : format_(format), pages_(format, directory) {}

  void add(Part part, const std::string& text);
  void finish();
  // The characters that no installed font has.
  const std::set<char32_t>& missing() const { return fonts_.missing; }

 private:
  using Cells = std::vector<Paragraph>;

  void add(const Prose& prose);
  void add(const Heading& heading);
  void add(const Code& code);
  void add(const Rule& rule);
  void add(const Table& table);
  void add_lines(const Text& text, const Font& font);
  void add_box(const std::string& text, const Font& font, Colour colour);
  std::vector<double> column_widths(const Table& table);
  Cells cells_of(const std::vector<Text>& row, const std::vector<double>& widths, const Font& font);
  void add_row(const Cells& cells, const Table& table, const std::vector<double>& widths,
               Colour colour);

  // Takes the next strip, draws the bars of the quotations that it is in, and returns its top.
  double take_strip(double height);
  void draw_bullets(double top, double line_height);
  // Turns the page unless this much fits on it. True if it did.
  bool make_room(double height);
  void number_page();
  void fill(Colour colour, double x, double y, double width, double height) const;
  double left() const;
  double width() const { return page_width - margin - left(); }

  Format format_;
  Pages pages_;
  Fonts fonts_;
  double y_ = margin;
  double gap_ = 0;  // Before the next strip, unless that begins a page.
  std::vector<Level> levels_;
};

}  // namespace cmdq::exporting

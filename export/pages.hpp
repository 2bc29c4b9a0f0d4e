#pragma once

#include <cstdint>
#include <filesystem>

#include "export/libraries.hpp"

namespace cmdq::exporting {

enum class Format : std::uint8_t { pdf, png };

// A4, in points.
constexpr double page_width = 595;
constexpr double margin = 50;

// The paper: the pages of one PDF, or a tall picture that goes on in another when it must. A
// failure throws std::runtime_error.
class Pages {
 public:
  Pages(Format format, std::filesystem::path directory);

  cairo_t* pen() const { return pen_.get(); }
  int number() const { return number_; }
  // Where the text must end on each page.
  double bottom() const;

  // A picture is cut off a margin below `used`.
  void turn(double used);
  void finish(double used);

 private:
  void begin_picture();
  void write_picture(double used) const;

  Format format_;
  std::filesystem::path directory_;
  int number_ = 1;
  Owned<cairo_t> pen_{nullptr, cairo_destroy};
};

}  // namespace cmdq::exporting

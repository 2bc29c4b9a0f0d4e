#include "export/pages.hpp"

#include <stdexcept>

namespace cmdq::exporting {
namespace {

using Surface = Owned<cairo_surface_t>;

constexpr double pdf_height = 842;
constexpr int pixels_per_point = 2;
// Many viewers refuse a picture of over 16384 pixels.
constexpr double picture_height = 8000;

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) {
    throw std::runtime_error(cairo_status_to_string(status));
  }
}

}  // namespace

Pages::Pages(Format format, std::filesystem::path directory)
    : format_(format), directory_(std::move(directory)) {
  if (format_ == Format::png) {
    begin_picture();
    return;
  }
  const Surface surface(
      cairo_pdf_surface_create((directory_ / "1").c_str(), page_width, pdf_height),
      cairo_surface_destroy);
  pen_.reset(cairo_create(surface.get()));
  check(cairo_status(pen()));
}

double Pages::bottom() const {
  return (format_ == Format::pdf ? pdf_height : picture_height) - margin;
}

void Pages::turn(double used) {
  if (format_ == Format::pdf) {
    cairo_show_page(pen());
    check(cairo_status(pen()));
  } else {
    write_picture(used);
    begin_picture();
  }
  ++number_;
}

void Pages::finish(double used) {
  if (format_ == Format::pdf) {
    cairo_surface_finish(cairo_get_target(pen()));
    check(cairo_surface_status(cairo_get_target(pen())));
  } else {
    write_picture(used);
  }
}

// Recorded, because its height is not known yet.
void Pages::begin_picture() {
  const Surface surface(cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, nullptr),
                        cairo_surface_destroy);
  pen_.reset(cairo_create(surface.get()));
  cairo_scale(pen(), pixels_per_point, pixels_per_point);
}

void Pages::write_picture(double used) const {
  check(cairo_status(pen()));
  const Surface picture(cairo_image_surface_create(
                            CAIRO_FORMAT_RGB24, static_cast<int>(page_width) * pixels_per_point,
                            static_cast<int>(used + margin) * pixels_per_point),
                        cairo_surface_destroy);
  const decltype(pen_) painter(cairo_create(picture.get()), cairo_destroy);
  cairo_set_source_rgb(painter.get(), 1, 1, 1);
  cairo_paint(painter.get());
  cairo_set_source_surface(painter.get(), cairo_get_target(pen()), 0, 0);
  cairo_paint(painter.get());
  check(cairo_surface_write_to_png(picture.get(), (directory_ / std::to_string(number_)).c_str()));
}

}  // namespace cmdq::exporting

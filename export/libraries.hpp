#pragma once

#include <cairo-pdf.h>
#include <pango/pangocairo.h>

#include <memory>

// pango and cairo are loaded when first needed, so that one archive suits every system, and can say
// what is missing. Within this namespace their functions' names stand for the loaded ones.
namespace cmdq::exporting {

// Throws std::runtime_error, saying what to install.
void* find_function(const char* name);

template <class Function>
struct Loaded;

template <class Result, class... Arguments>
struct Loaded<Result(Arguments...)> {
  const char* name;

  Result operator()(Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(find_function(name))(arguments...);
  }
};

template <class Object>
using Owned = std::unique_ptr<Object, Loaded<void(Object*)>>;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare.
#define CMDQ_LOADED(function)                              \
  inline constexpr Loaded<decltype(::function)> function { \
    #function                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)
CMDQ_LOADED(cairo_create);
CMDQ_LOADED(cairo_destroy);
CMDQ_LOADED(cairo_fill);
CMDQ_LOADED(cairo_font_options_create);
CMDQ_LOADED(cairo_font_options_destroy);
CMDQ_LOADED(cairo_font_options_set_antialias);
CMDQ_LOADED(cairo_font_options_set_hint_metrics);
CMDQ_LOADED(cairo_font_options_set_hint_style);
CMDQ_LOADED(cairo_get_target);
CMDQ_LOADED(cairo_image_surface_create);
CMDQ_LOADED(cairo_move_to);
CMDQ_LOADED(cairo_paint);
CMDQ_LOADED(cairo_pdf_surface_create);
CMDQ_LOADED(cairo_recording_surface_create);
CMDQ_LOADED(cairo_rectangle);
CMDQ_LOADED(cairo_scale);
CMDQ_LOADED(cairo_set_source_rgb);
CMDQ_LOADED(cairo_set_source_surface);
CMDQ_LOADED(cairo_show_page);
CMDQ_LOADED(cairo_status);
CMDQ_LOADED(cairo_status_to_string);
CMDQ_LOADED(cairo_surface_destroy);
CMDQ_LOADED(cairo_surface_finish);
CMDQ_LOADED(cairo_surface_status);
CMDQ_LOADED(cairo_surface_write_to_png);
CMDQ_LOADED(g_object_unref);
CMDQ_LOADED(g_unichar_get_script);
CMDQ_LOADED(g_unichar_to_utf8);
CMDQ_LOADED(pango_cairo_context_set_font_options);
CMDQ_LOADED(pango_cairo_font_map_get_default);
CMDQ_LOADED(pango_cairo_show_layout_line);
CMDQ_LOADED(pango_context_set_round_glyph_positions);
CMDQ_LOADED(pango_font_description_free);
CMDQ_LOADED(pango_font_description_new);
CMDQ_LOADED(pango_font_description_set_absolute_size);
CMDQ_LOADED(pango_font_description_set_family);
CMDQ_LOADED(pango_font_description_set_weight);
CMDQ_LOADED(pango_font_map_create_context);
CMDQ_LOADED(pango_layout_get_lines_readonly);
CMDQ_LOADED(pango_layout_line_get_extents);
CMDQ_LOADED(pango_layout_new);
CMDQ_LOADED(pango_layout_set_font_description);
CMDQ_LOADED(pango_layout_set_markup);
CMDQ_LOADED(pango_layout_set_width);
CMDQ_LOADED(pango_layout_set_wrap);
CMDQ_LOADED(pango_units_from_double);
CMDQ_LOADED(pango_units_to_double);
#undef CMDQ_LOADED

}  // namespace cmdq::exporting

#include "export/paragraph.hpp"

#include <algorithm>
#include <span>

#include "core/text/text.hpp"

namespace cmdq::exporting {
namespace {

constexpr const char* proportional = "Noto Sans,Helvetica Neue,DejaVu Sans,sans-serif";
constexpr const char* monospaced = "Menlo,DejaVu Sans Mono,monospace";

// Pango's time grows with the square of a paragraph's length, so a huge one is set in pieces.
constexpr std::size_t max_piece_bytes = 8192;

std::string markup_for(const Span& span, const Font& font) {
  const Look& look = span.look;
  std::string tag = "<span insert_hyphens='false'";
  tag += look.bold ? " weight='bold'" : "";
  tag += look.italic ? " style='italic'" : "";
  tag += look.struck ? " strikethrough='true'" : "";
  tag += look.link ? " color='#0969DA'" : "";
  if (look.code && !font.is_monospaced) {
    tag.append(" face='").append(monospaced).append("' size='smaller' bgcolor='#EFF1F3'");
  }
  return tag + ">" + text::markup_escaped(text::composed(span.text)) + "</span>";
}

std::vector<Text> in_pieces(const Text& text) {
  std::vector<Text> pieces(1);
  std::size_t bytes = 0;
  for (const Span& span : text) {
    std::string_view rest = span.text;
    while (bytes + rest.size() > max_piece_bytes) {
      std::string_view start = text::first_bytes(rest, max_piece_bytes - bytes);
      const auto gap = start.rfind(text::contains(start, "\n") ? '\n' : ' ');
      rest.remove_prefix(gap == std::string_view::npos ? start.size() : gap + 1);
      pieces.back().push_back({std::string(start.substr(0, gap)), span.look});
      pieces.emplace_back();
      bytes = 0;
    }
    pieces.back().push_back({std::string(rest), span.look});
    bytes += rest.size();
  }
  return pieces;
}

void note_missing_glyphs(const PangoLayoutLine& line, std::set<char32_t>& missing) {
  for (const GSList* run = line.runs; run != nullptr; run = run->next) {
    const PangoGlyphString& glyphs = *static_cast<PangoGlyphItem*>(run->data)->glyphs;
    for (const PangoGlyphInfo& info :
         std::span(glyphs.glyphs, static_cast<std::size_t>(glyphs.num_glyphs))) {
      if ((info.glyph & PANGO_GLYPH_UNKNOWN_FLAG) != 0) {
        missing.insert(info.glyph & ~PANGO_GLYPH_UNKNOWN_FLAG);
      }
    }
  }
}

}  // namespace

void set_colour(cairo_t* pen, Colour colour) {
  const auto share = [&](unsigned shift) { return ((colour >> shift) & 0xFFU) / 255.0; };
  cairo_set_source_rgb(pen, share(16), share(8), share(0));
}

void Unref::operator()(void* object) const {
  g_object_unref(object);
}

Fonts::Fonts() : context(pango_font_map_create_context(pango_cairo_font_map_get_default())) {
  // Unhinted, so that the layout does not depend on the size of a pixel.
  const Owned<cairo_font_options_t> options(cairo_font_options_create(),
                                            cairo_font_options_destroy);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context.get(), options.get());
  pango_context_set_round_glyph_positions(context.get(), FALSE);
}

Paragraph::Paragraph(Fonts& fonts, const Text& text, const Font& font, double max_width)
    : font_(font) {
  for (const Text& piece : in_pieces(text)) {
    lay_out(fonts, piece, max_width);
  }
}

void Paragraph::lay_out(Fonts& fonts, const Text& text, double max_width) {
  PangoLayout* layout = layouts_.emplace_back(pango_layout_new(fonts.context.get())).get();
  const Owned<PangoFontDescription> description(pango_font_description_new(),
                                                pango_font_description_free);
  pango_font_description_set_family(description.get(),
                                    font_.is_monospaced ? monospaced : proportional);
  pango_font_description_set_weight(description.get(),
                                    font_.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_absolute_size(description.get(), font_.size * PANGO_SCALE);
  pango_layout_set_font_description(layout, description.get());
  pango_layout_set_width(layout, pango_units_from_double(std::max(max_width, 1.0)));
  pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);

  std::string markup;
  for (const Span& span : text) {
    markup += markup_for(span, font_);
  }
  pango_layout_set_markup(layout, markup.c_str(), -1);
  for (const GSList* line = pango_layout_get_lines_readonly(layout); line != nullptr;
       line = line->next) {
    note_missing_glyphs(*lines_.emplace_back(static_cast<PangoLayoutLine*>(line->data)),
                        fonts.missing);
  }
}

double Paragraph::width(std::size_t line) const {
  PangoRectangle extent{};
  pango_layout_line_get_extents(lines_.at(line), nullptr, &extent);
  return pango_units_to_double(extent.width);
}

double Paragraph::widest() const {
  double most = 0;
  for (std::size_t line = 0; line < size(); ++line) {
    most = std::max(most, width(line));
  }
  return most;
}

void Paragraph::draw(cairo_t* pen, std::size_t line, double left, double top) const {
  // Capitals take about 0.7 of a font's size, and are centred in the line.
  const double baseline = (font_.line_height + (0.7 * font_.size)) / 2;
  set_colour(pen, font_.colour);
  cairo_move_to(pen, left, top + baseline);
  pango_cairo_show_layout_line(pen, lines_.at(line));
}

}  // namespace cmdq::exporting

#include "export/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "core/text/text.hpp"

namespace cmdq::exporting {
namespace {

// Deeper levels would leave no room for the text.
constexpr std::size_t max_levels = 10;

template <class OnNode>
void walk(cmark_node* root, const OnNode& on_node) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> steps(cmark_iter_new(root),
                                                                      cmark_iter_free);
  for (auto event = cmark_iter_next(steps.get()); event != CMARK_EVENT_DONE;
       event = cmark_iter_next(steps.get())) {
    on_node(cmark_iter_get_node(steps.get()), event == CMARK_EVENT_ENTER);
  }
}

std::string_view kind_of(cmark_node* node) {
  return cmark_node_get_type_string(node);
}

bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}

// CommonMark leaves **강조(예)**는 as it is, because a letter follows the punctuation with no
// space. That is how Korean attaches its particles, so such stars are paired here.
Text with_korean_bold(const Text& text) {
  const std::string stars = "**";
  Text spans;
  for (const Span& span : text) {
    std::string_view rest = span.text;
    for (auto at = rest.find(stars); at != std::string_view::npos && !span.look.code;
         at = rest.find(stars)) {
      spans.insert(spans.end(), {{std::string(rest.substr(0, at)), span.look}, {stars, span.look}});
      rest.remove_prefix(at + stars.size());
    }
    spans.push_back({std::string(rest), span.look});
  }
  std::erase_if(spans, [](const Span& span) { return span.text.empty(); });

  const auto are_stars = [&](const Span& span) { return span.text == stars && !span.look.code; };
  for (auto open = spans.begin();
       (open = std::find_if(open, spans.end(), are_stars)) != spans.end(); ++open) {
    const auto close = std::find_if(open + 1, spans.end(), are_stars);
    if (close == spans.end() || close == open + 1) {
      continue;
    }
    const bool hugs = !open[1].text.starts_with(' ') && !close[-1].text.ends_with(' ');
    const auto ends_in_korean = [](const Span& span) {
      return !span.text.empty() && !is_ascii(span.text.back());
    };
    if (hugs && ((close + 1 != spans.end() && !is_ascii(close[1].text.front())) ||
                 (open != spans.begin() && ends_in_korean(open[-1])))) {
      std::for_each(open, close, [](Span& span) { span.look.bold = true; });
      open->text = close->text = "";
    }
  }
  return spans;
}

// How many of each kind of emphasis are open.
struct Emphasis {
  int bold = 0;
  int italic = 0;
  int struck = 0;
  int link = 0;

  void count(std::string_view kind, int change) {
    bold += kind == "strong" ? change : 0;
    italic += kind == "emph" ? change : 0;
    struck += kind == "strikethrough" ? change : 0;
    link += kind == "link" || kind == "image" ? change : 0;
  }

  Look look(bool is_code) const { return {bold > 0, italic > 0, struck > 0, is_code, link > 0}; }
};

Text text_in(cmark_node* block) {
  Text text;
  Emphasis open;
  walk(block, [&](cmark_node* node, bool entering) {
    const std::string_view kind = kind_of(node);
    const char* literal = cmark_node_get_literal(node);
    const bool is_break = kind == "softbreak" || kind == "linebreak" ||
                          (kind == "html_inline" && std::string_view(literal).starts_with("<br"));
    open.count(kind, entering ? 1 : -1);
    if (is_break || literal != nullptr) {
      text.push_back({is_break ? "\n" : literal, open.look(kind == "code")});
    } else if (const char* address = cmark_node_get_url(node); address != nullptr && !entering) {
      // Paper cannot be clicked, so the address is spelt out unless the words are just that.
      if (text.empty() || !std::string_view(address).ends_with(text.back().text)) {
        text.push_back({std::string(" (") + address + ")", open.look(false)});
      }
    }
  });
  return with_korean_bold(text);
}

Table table_in(cmark_node* node) {
  Table table;
  const std::uint8_t* letters = cmark_gfm_extensions_get_table_alignments(node);
  const std::size_t columns = cmark_gfm_extensions_get_table_columns(node);
  for (std::size_t column = 0; column < columns; ++column) {
    const Alignment unless_right = letters[column] == 'c' ? Alignment::centre : Alignment::left;
    table.columns.push_back(letters[column] == 'r' ? Alignment::right : unless_right);
  }
  for (cmark_node* row = cmark_node_first_child(node); row != nullptr; row = cmark_node_next(row)) {
    std::vector<Text>& cells = table.rows.emplace_back();
    for (cmark_node* cell = cmark_node_first_child(row); cell != nullptr;
         cell = cmark_node_next(cell)) {
      cells.push_back(text_in(cell));
    }
    cells.resize(table.columns.size());
  }
  return table;
}

class Flattener {
 public:
  void visit(cmark_node* node, bool entering) {
    const std::string_view kind = kind_of(node);
    if (kind == "list" && entering) {
      const bool is_ordered = cmark_node_get_list_type(node) == CMARK_ORDERED_LIST;
      lists_.push_back(is_ordered ? std::optional(cmark_node_get_list_start(node)) : std::nullopt);
    } else if (kind == "list") {
      lists_.pop_back();
    } else if ((kind == "item" || kind == "block_quote") && entering) {
      levels_.push_back(
          {.is_quote = kind != "item", .bullet = kind == "item" ? next_bullet() : ""});
    } else if (kind == "item" || kind == "block_quote") {
      if (cmark_node_first_child(node) == nullptr) {
        add(Prose{.is_tight = true});
      }
      levels_.pop_back();
    } else if (entering) {
      add_content(node, kind);
    }
  }

  std::vector<Block> blocks;

 private:
  std::string next_bullet() {
    constexpr std::array bullets{"•", "–"};
    std::optional<int>& number = lists_.back();
    return number ? std::to_string((*number)++) + "."
                  : bullets.at((lists_.size() - 1) % bullets.size());
  }

  void add_content(cmark_node* node, std::string_view kind) {
    if (kind == "paragraph") {
      cmark_node* list = cmark_node_parent(cmark_node_parent(node));
      add(Prose{text_in(node), cmark_node_get_list_tight(list) != 0});
    } else if (kind == "heading") {
      add(Heading{text_in(node), cmark_node_get_heading_level(node)});
    } else if (kind == "code_block") {
      add(Code{cmark_node_get_literal(node)});
    } else if (kind == "html_block") {
      add(Prose{{{std::string(text::trim(cmark_node_get_literal(node)))}}});
    } else if (kind == "thematic_break") {
      add(Rule{});
    } else if (kind == "table") {
      add(table_in(node));
    }
  }

  void add(decltype(Block::content) content) {
    const auto shown = static_cast<std::ptrdiff_t>(std::min(levels_.size(), max_levels));
    blocks.push_back({std::move(content), {levels_.end() - shown, levels_.end()}});
    std::for_each(levels_.end() - shown, levels_.end(), [](Level& level) { level.bullet.clear(); });
  }

  std::vector<Level> levels_;
  std::vector<std::optional<int>> lists_;  // The next number of each that has numbers.
};

}  // namespace

std::vector<Block> parse_markdown(std::string_view source) {
  cmark_gfm_core_extensions_ensure_registered();
  // One tilde is how Korean writes a range, as in 1~3일.
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
      cmark_parser_new(CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE), cmark_parser_free);
  for (const char* name : {"table", "strikethrough"}) {
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  }
  cmark_parser_feed(parser.get(), source.data(), source.size());
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root(
      cmark_parser_finish(parser.get()), cmark_node_free);
  Flattener flattener;
  walk(root.get(), [&](cmark_node* node, bool entering) { flattener.visit(node, entering); });
  return std::move(flattener.blocks);
}

}  // namespace cmdq::exporting

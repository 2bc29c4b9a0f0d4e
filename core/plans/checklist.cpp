#include "core/plans/checklist.hpp"

#include <cmark-gfm.h>
#include <iconv.h>

#include <algorithm>
#include <memory>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::plans {
namespace {

using Lines = std::vector<std::string>;

// As far as it can be read. What is left over then fails the test for UTF-8.
std::string from_utf16(std::string bytes) {
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, decltype(&::iconv_close)> converter(
      ::iconv_open("UTF-8", "UTF-16"), ::iconv_close);
  std::string words(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = words.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = words.size();
  ::iconv(converter.get(), &in, &in_left, &out, &out_left);
  words.resize(words.size() - out_left);
  return in_left == 0 ? words : words + '\xFF';
}

std::string text_within(cmark_node* heading) {
  const std::unique_ptr<char, decltype(&std::free)> words(
      cmark_render_plaintext(heading, CMARK_OPT_DEFAULT, 0), std::free);
  return text::one_line(words.get());
}

// Word processors put no-break spaces around a bullet and its box, where Markdown takes none.
std::string with_plain_marker(const std::string& line) {
  const std::size_t words =
      std::min(line.find_first_not_of(" \t>-+*0123456789.)[]xX\u00A0"), line.size());
  return text::replace_all(line.substr(0, words), "\u00A0", " ") + line.substr(words);
}

// The parser's own extension for boxes is not used: it takes an item for ticked if "[x]" is
// anywhere in its line.
std::optional<Item> item_at(cmark_node* node, const Lines& lines) {
  cmark_node* first = cmark_node_first_child(node);
  if (first == nullptr || cmark_node_get_type(first) == CMARK_NODE_LIST ||
      cmark_node_get_type(first) == CMARK_NODE_CODE_BLOCK) {
    return std::nullopt;
  }
  const auto start = static_cast<std::size_t>(cmark_node_get_start_line(first));
  const std::string& line = lines.at(start - 1);
  const std::size_t box = line.find_first_not_of(" \t>-+*0123456789.)");
  const std::size_t end_of_box = line.find(']', box);
  if (end_of_box == std::string::npos || line[box] != '[' ||
      line.substr(end_of_box + 1, 1).find_first_of("([") == 0) {
    return std::nullopt;
  }
  const std::string mark = text::lower(text::trim(line.substr(box + 1, end_of_box - box - 1)));
  if (!mark.empty() && mark != "x" && mark != "-") {
    return std::nullopt;
  }
  Item item{.line = start,
            .is_ticked = !mark.empty(),
            .is_dropped = mark == "-",
            .text = std::string(text::trim(line.substr(end_of_box + 1)))};
  const auto end = std::min(static_cast<std::size_t>(cmark_node_get_end_line(node)), lines.size());
  const char* margin = text::contains(line.substr(0, box), ">") ? " \t>" : " \t";
  for (std::size_t index = start; index < end; ++index) {
    const std::string& more = lines[index];
    item.text += '\n' + more.substr(std::min({more.find_first_not_of(margin), box, more.size()}));
  }
  item.text = text::trim(item.text);
  return item;
}

}  // namespace

std::string as_plain_text(const std::string& bytes) {
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::string words = text::replace_all(
      text::replace_all(text::without_bom(is_utf16 ? from_utf16(bytes) : bytes), "\r\n", "\n"),
      "\r", "\n");
  std::size_t number = 0;
  for (const std::string& line : text::split(words, '\n')) {
    if (++number; !text::is_utf8(line) || line.find('\0') != std::string::npos) {
      throw BadInput(message("plan_not_utf8",
                             "line {} is not UTF-8. Save the file in that encoding.", number));
    }
  }
  return words;
}

std::vector<Item> read_checklist(const std::string& saved) {
  Lines lines = text::split(saved, '\n');
  std::ranges::transform(lines, lines.begin(), with_plain_marker);
  const std::string markdown = text::join(lines, "\n");
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> steps(
      cmark_iter_new(document.get()), cmark_iter_free);
  std::vector<Item> items;
  std::string heading;
  for (auto event = cmark_iter_next(steps.get()); event != CMARK_EVENT_DONE;
       event = cmark_iter_next(steps.get())) {
    cmark_node* node = cmark_iter_get_node(steps.get());
    const cmark_node_type type =
        event == CMARK_EVENT_ENTER ? cmark_node_get_type(node) : CMARK_NODE_NONE;
    if (type == CMARK_NODE_HEADING) {
      heading = text_within(node);
    } else if (auto item = type == CMARK_NODE_ITEM ? item_at(node, lines) : std::nullopt) {
      item->heading = heading;
      if (!item->is_ticked || item->is_dropped) {
        cmark_iter_reset(steps.get(), node, CMARK_EVENT_EXIT);
      }
      items.push_back(std::move(*item));
    }
  }
  return items;
}

}  // namespace cmdq::plans

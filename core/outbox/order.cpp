#include "core/outbox/order.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::outbox {
namespace {

constexpr std::string_view as_text_prefix = "-- ";

std::optional<Order> verb_and_rows(std::string_view typed) {
  const std::vector<std::string> words = text::split(text::folded(text::one_line(typed)), ' ');
  const auto verb = words.empty() ? std::nullopt : from_name<Verb>(words.front());
  if (!verb || verb == Verb::hold) {
    return std::nullopt;
  }
  Order order{.verb = *verb};
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const auto number = text::parse_number<int>(word->substr(word->starts_with('#') ? 1 : 0));
    if (!number) {
      return std::nullopt;
    }
    order.rows.push_back(*number);
  }
  return order;
}

std::size_t rows_taken_by(Verb verb) {
  if (verb == Verb::mv) {
    return 2;
  }
  return verb >= Verb::up ? 1 : 0;
}

void check_rows(const Outbox& outbox, const Order& order) {
  const std::size_t wanted = rows_taken_by(order.verb);
  if (order.rows.size() != wanted) {
    const std::string_view verb = name_of(order.verb);
    const std::array forms{
        message("takes_no_row", "{} takes no number.", verb),
        message("takes_one_row", "{} takes one row's number.", verb),
        message("takes_two_rows", "{} takes two rows' numbers: from and to.", verb)};
    throw BadInput(
        joined({forms.at(wanted), verbatim(text::join(describe_rows(outbox), "\n"))}, "\n"));
  }
}

}  // namespace

Order parse_order(std::string_view typed) {
  if (text::is_blank(typed)) {
    return {};
  }
  if (auto order = verb_and_rows(typed)) {
    return std::move(*order);
  }
  if (typed.starts_with(as_text_prefix) && verb_and_rows(typed.substr(as_text_prefix.size()))) {
    typed.remove_prefix(as_text_prefix.size());
  }
  return {.verb = Verb::hold, .text = std::string(typed)};
}

std::string as_typed(const std::string& text) {
  return verb_and_rows(text) ? std::string(as_text_prefix) + text : text;
}

void carry_out(Outbox& outbox, const Order& order, WallTime now) {
  check_rows(outbox, order);
  const int first = order.rows.empty() ? 0 : order.rows.front();
  switch (order.verb) {
    case Verb::hold:
      add_entry(outbox, {.text = order.text, .held_at = now});
      break;
    case Verb::clear:
      clear(outbox);
      break;
    case Verb::send:
      send(outbox);
      break;
    case Verb::up:
      row(outbox, first);
      move(outbox, first, std::max(first - 1, 1));
      break;
    case Verb::down:
      row(outbox, first);
      move(outbox, first, std::min(first + 1, static_cast<int>(outbox.entries.size())));
      break;
    case Verb::mv:
      move(outbox, first, order.rows.back());
      break;
    case Verb::now:
      push(outbox, first);
      break;
    case Verb::edit:
      row(outbox, first);
      break;
    case Verb::rm:
      remove(outbox, first);
      break;
    case Verb::list:
    case Verb::status:
      break;
  }
}

}  // namespace cmdq::outbox

#pragma once

#include "core/outbox/outbox.hpp"

// What a person asks of an outbox: after /q, with a button, or through `cmdq held`.
namespace cmdq::outbox {

enum class Verb : std::uint8_t { hold, list, status, clear, send, up, down, mv, now, edit, rm };
constexpr std::array<std::string_view, 11> names_of(Verb /*tag*/) {
  return {"hold", "list", "status", "clear", "send", "up", "down", "mv", "now", "edit", "rm"};
}

struct Order {
  Verb verb = Verb::list;
  std::vector<int> rows;
  std::string text;  // To hold.
};

// It is an order only if a verb is followed by nothing but numbers, so "clear the cache" is text.
Order parse_order(std::string_view typed);
// What to type after /q to hold this text, even if it reads like an order.
std::string as_typed(const std::string& text);

// Does nothing more than check the rows for a verb that only looks: list, status and edit.
void carry_out(Outbox& outbox, const Order& order, WallTime now);

}  // namespace cmdq::outbox

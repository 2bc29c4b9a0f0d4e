#pragma once

#include <optional>
#include <string>

#include "cli/context.hpp"

namespace cmdq::cli {

// The answers to the question of what runs may do.
enum class Leeway : std::uint8_t { edits, sandbox, everything };
bool is_leeway_chosen(Context& context);
// For `everything` it asks for consent, unless context.yes says that it has been given.
void choose_leeway(Context& context, Leeway leeway);

// Asks what runs may do, if this is a terminal and the user has never said.
void ask_about_permissions_if_open(Context& context);

// Settles what a task's runs may do. The first time on a terminal this asks, and for a mode that
// checks nothing it records consent. Throws if the task may not be added.
void agree_on_permissions(Context& context, const Task& task);

}  // namespace cmdq::cli

#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

enum class Format : std::uint8_t { markdown, raw };

// A key switches between the two formats, and another copies the text.
void open_reader(Desk& desk, const std::string& title, std::string text, Format format,
                 Offers more = {});
// What a command prints, once it has ended.
void open_output(Desk& desk, const std::string& title, const Words& words);

// What `cmdq logs --follow` prints, as it comes.
void open_log(Desk& desk, TaskId task);

}  // namespace cmdq::cli::tui

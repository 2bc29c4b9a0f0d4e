#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

enum class Format : std::uint8_t { markdown, raw };

// A key switches between the two formats, and another copies the text.
void open_reader(Ui& ui, const std::string& title, std::string text, Format format);
// It grows as the task runs.
void open_log(Ui& ui, TaskId task);
// As a timeline.
void open_plan(Ui& ui);
// As a heat map.
void open_habits(Ui& ui);

}  // namespace cmdq::tui

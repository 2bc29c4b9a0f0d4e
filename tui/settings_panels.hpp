#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

Call set_setting(std::string_view key, const std::string& value,
                 const std::optional<std::string>& project = {});

// Every setting of the one table, but for the keys.
void open_settings(Ui& ui);
// Every key, and the place to reassign them.
void open_keys(Ui& ui);
// The questions of the first start, unless they have been answered.
void welcome(Ui& ui);

}  // namespace cmdq::tui

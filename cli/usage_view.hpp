#pragma once

#include "cli/overview.hpp"

namespace cmdq::cli {

// Each account with its plan, its two bars and its holds.
void print_accounts(const Overview& overview);

// "42%", or else "N/A" for a window that the plan lacks, "Unreadable" or "unknown".
std::string describe_figure(const Account& account, const std::optional<UsageWindow>& window);
// Where a bar of that length has its mark; unset if no budget applies.
std::optional<long> cell_of(const Ceiling& ceiling, long cells);
// The last check failed, and no figure has come since.
bool is_unreadable(const Account& account);

}  // namespace cmdq::cli

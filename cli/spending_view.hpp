#pragma once

#include <string>
#include <vector>

#include "cli/context.hpp"
#include "cli/json_parts.hpp"
#include "core/language/message.hpp"

namespace cmdq::cli {

// "12% of a 5-hour window, 1.5% of the week, 48k tokens, 14m 3s", with "about" for an estimate.
Message describe_spending(const Spending& spending);
// "12%", or "~12%" for an estimate.
std::string describe_share(double percent, bool is_estimate);
Spending sum_of(const std::vector<Spending>& parts);
json::Json spending_json(const Spending& spending);

// `cmdq usage --by`.
void print_spending(Context& context, store::Grouping by, WallTime since);

}  // namespace cmdq::cli

#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "cli/context.hpp"
#include "core/inbox/card.hpp"

namespace cmdq::cli {

// Cards as text, or as JSON if that was asked for. Scripts depend on that: add fields, and change
// none.

void print_cards(Context& context, const std::vector<inbox::Card>& cards);
void print_card(Context& context, const inbox::Card& card, const inbox::Content& content);
void print_answered(const Context& context, const inbox::Card& card, const std::string& outcome);

// For text only.
void print_file_diff(const git::FileDiff& file);
nlohmann::ordered_json file_json(const git::FileDiff& file);

}  // namespace cmdq::cli

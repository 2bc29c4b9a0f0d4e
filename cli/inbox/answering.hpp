#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/context.hpp"
#include "core/inbox/card.hpp"
#include "core/inbox/questions.hpp"

namespace cmdq::cli {

struct Response {
  bool allows = false;
  bool denies = false;
  std::vector<inbox::Reply> replies;  // --choose and --text, in the order given.
};

// Closes the card and acts on it, in one transaction. Returns a sentence on what came of it. Throws
// std::invalid_argument if the response does not fit that kind of card.
std::string answer_card(Context& context, const inbox::Card& card, const Response& response);

// The ways to answer it, as commands.
Message how_to_answer(const inbox::Card& card);

}  // namespace cmdq::cli

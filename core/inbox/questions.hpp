#pragma once

#include "core/inbox/card.hpp"

namespace cmdq::inbox {

// A label, an option's number, or the person's own words.
struct Reply {
  std::string text;
  bool is_choice = false;
};

// Gives the replies to the questions in turn. Among several questions, "2=Blue" names the second.
// Throws std::invalid_argument, listing the options, unless each question ends up answered.
std::map<std::string, std::string> match_replies(const Questions& questions,
                                                 const std::vector<Reply>& replies);

}  // namespace cmdq::inbox

#pragma once

#include "core/inbox/card.hpp"

namespace cmdq::inbox {

// What the model is asked for a quiz, and what its replies mean.

constexpr std::size_t misses_allowed = 3;

// Each as a diff of its own: as many as fit into one request, the largest first.
git::Diff hunks_for_quiz(const git::Diff& diff);

std::string ask_for_questions(const git::Diff& hunks);
std::string ask_for_grade(const QuizQuestion& question, const std::string& answer);

// Both throw std::runtime_error, and change nothing, if the reply is not what was asked for.
std::vector<QuizQuestion> read_questions(const std::string& reply, const git::Diff& hunks);
void record_grade(QuizQuestion& question, const std::string& answer, const std::string& reply);

// It was answered rightly, or has been explained.
bool is_settled(const QuizQuestion& question);

// The size of the quiz if all are settled.
std::size_t first_open_question(const std::vector<QuizQuestion>& quiz);

// "Partly right".
std::string_view title_of(Grade grade);

}  // namespace cmdq::inbox

#pragma once

#include <functional>

#include "core/agents/transcripts.hpp"
#include "core/config/settings.hpp"
#include "core/text/ranges.hpp"

namespace cmdq::history {

struct Question {
  int number = 0;  // From 1.
  std::string_view text;
  std::optional<WallTime> at;
};

// A reply comes in the parts that the agent wrote between its tool calls. No text outlasts its
// call, so that memory does not grow with the session.
struct Listener {
  std::function<bool(const Question&)> on_question;  // Returns whether to go on.
  std::function<void(std::string_view)> on_reply = [](std::string_view /*part*/) {};
};

// What a person asked in one session, and the replies. What cmdq sent to keep the agent going is
// no question, so work that a limit interrupted reads as one reply.
class History {
 public:
  History(agents::Transcripts& transcripts, os::Path file, const config::Settings& settings)
      : transcripts_(transcripts), file_(std::move(file)), settings_(settings) {}

  void read(const Listener& listener) const;
  // Only the chosen questions, or all if none is.
  void read(const std::vector<text::Range>& chosen, const Listener& listener) const;
  // Throws std::invalid_argument if one of them is past the last question.
  void check(const std::vector<text::Range>& chosen) const;

  // The opening line of the first question; empty if there is none.
  std::string opening(std::size_t max_characters) const;
  // The start of the first question that has the words, whatever their case and spacing.
  std::optional<std::string> find(const std::string& words) const;

 private:
  bool is_from_cmdq(std::string_view message) const;

  agents::Transcripts& transcripts_;
  os::Path file_;
  const config::Settings& settings_;
};

// As much of a question as a row can show.
std::string preview(std::string_view question);

}  // namespace cmdq::history

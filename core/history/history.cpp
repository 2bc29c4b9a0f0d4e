#include "core/history/history.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/attachments/markers.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::history {
namespace {

int last_of(const std::vector<text::Range>& chosen) {
  return std::ranges::max(chosen, {}, &text::Range::last).last;
}

}  // namespace

bool History::is_from_cmdq(std::string_view message) const {
  static const std::string usual = config::default_settings().continuation_prompt;
  return message == text::trim(settings_.continuation_prompt) || message == usual ||
         message == tools_now_allowed || message.starts_with(cut_off_reminder) ||
         message.starts_with(loop_reminder);
}

void History::read(const Listener& listener) const {
  int count = 0;
  transcripts_.read(file_, [&](const agents::Remark& remark) {
    if (remark.speaker == agents::Speaker::agent) {
      if (count > 0) {
        listener.on_reply(remark.text);
      }
      return true;
    }
    const std::string_view message = text::trim(attachments::without_preface(remark.text));
    // A person may begin a session with the same words as cmdq continues one.
    if (count > 0 && is_from_cmdq(message)) {
      return true;
    }
    return listener.on_question({.number = ++count, .text = message, .at = remark.at});
  });
}

void History::read(const std::vector<text::Range>& chosen, const Listener& listener) const {
  if (chosen.empty()) {
    read(listener);
    return;
  }
  bool is_chosen = false;
  read({.on_question =
            [&](const Question& question) {
              is_chosen = std::ranges::any_of(chosen, [&](text::Range range) {
                return question.number >= range.first && question.number <= range.last;
              });
              return is_chosen ? listener.on_question(question) : question.number < last_of(chosen);
            },
        .on_reply =
            [&](std::string_view part) {
              if (is_chosen) {
                listener.on_reply(part);
              }
            }});
}

void History::check(const std::vector<text::Range>& chosen) const {
  const int last = chosen.empty() ? 0 : last_of(chosen);
  int count = 0;
  read({.on_question = [&](const Question& /*question*/) { return ++count < last; }});
  if (count < last) {
    throw BadInput(message("no_such_question", "there is no question {}: the session has {}.", last,
                           counted(static_cast<std::size_t>(count), "question")));
  }
}

std::string History::opening(std::size_t max_characters) const {
  std::string line;
  read({.on_question = [&](const Question& question) {
    line = text::opening_line(question.text, max_characters);
    return false;
  }});
  return line;
}

std::optional<std::string> History::find(const std::string& words) const {
  // Folding takes several times the text's size, so a pasted dump is searched only so far.
  constexpr std::size_t max_searched_bytes = std::size_t{10} << 20U;
  const std::string wanted = text::folded(text::one_line(words));
  const auto has_words = [&](std::string_view question) {
    return text::contains(
        text::folded(text::one_line(text::first_bytes(question, max_searched_bytes))), wanted);
  };
  std::optional<std::string> found;
  bool needs_context = false;  // To tell whether it is a question at all.
  transcripts_.skim(file_, text::Sieve(wanted), [&](const agents::Remark& remark) {
    const std::string_view message = text::trim(attachments::without_preface(remark.text));
    if (has_words(message)) {
      found = preview(message);
      needs_context = message.starts_with('/') || is_from_cmdq(message);
    }
    return !found;
  });
  if (needs_context) {
    found.reset();
    read({.on_question = [&](const Question& question) {
      found = has_words(question.text) ? std::optional(preview(question.text)) : std::nullopt;
      return !found;
    }});
  }
  return found;
}

std::string preview(std::string_view question) {
  constexpr std::size_t max_cells = 200;
  return text::fit(text::one_line(text::first_bytes(question, 16 * max_cells)), max_cells);
}

}  // namespace cmdq::history

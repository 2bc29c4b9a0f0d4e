#include "core/inbox/questions.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::inbox {
namespace {

using Labels = std::vector<std::string>;

std::optional<std::string> label_named(const Question& question, std::string_view typed) {
  for (const Option& option : question.options) {
    if (text::folded(text::trim(option.label)) == text::folded(text::trim(typed))) {
      return option.label;
    }
  }
  const std::size_t number = text::parse_number<std::size_t>(text::trim(typed)).value_or(0);
  return number >= 1 && number <= question.options.size()
             ? std::optional(question.options[number - 1].label)
             : std::nullopt;
}

// Empty unless all that was typed is among the options.
Labels labels_named(const Question& question, const std::string& typed) {
  if (const auto whole = label_named(question, typed)) {
    return {*whole};
  }
  Labels labels;
  for (const std::string& part : question.takes_several ? text::split(typed, ',') : Labels()) {
    const auto label = label_named(question, part);
    if (!label) {
      return {};
    }
    labels.push_back(*label);
  }
  return labels;
}

[[noreturn]] void refuse(const Message& problem, const Question& question) {
  Labels labels;
  for (const Option& option : question.options) {
    labels.push_back(option.label);
  }
  throw BadInput(message("how_to_answer", "{} \"{}\" Give --text, or --choose {}{}.", problem,
                         question.text,
                         question.takes_several ? message("any_of_these", "any of: ")
                                                : message("one_of_these", "one of: "),
                         text::join(labels, ", ")));
}

class Matcher {
 public:
  explicit Matcher(const Questions& questions) : questions_(questions), given_(questions.size()) {}

  void add(Reply reply) {
    if (!take_number(reply.text) && !belongs_here(reply) && at_ + 1 < questions_.size()) {
      ++at_;
    }
    const Question& question = questions_.at(at_);
    const Labels labels = reply.is_choice ? labels_named(question, reply.text) : Labels{reply.text};
    if (labels.empty() || text::is_blank(reply.text)) {
      refuse(message("not_an_answer", "\"{}\" does not answer", reply.text), question);
    }
    if (!question.takes_several && !given_[at_].empty()) {
      refuse(message("only_one_answer", "there can be only one answer to"), question);
    }
    std::ranges::copy_if(labels, std::back_inserter(given_[at_]), [&](const std::string& label) {
      return std::ranges::count(given_[at_], label) == 0;
    });
  }

  std::map<std::string, std::string> answers() const {
    std::map<std::string, std::string> all;
    for (std::size_t index = 0; index < questions_.size(); ++index) {
      if (given_[index].empty()) {
        refuse(message("no_answer_yet", "there is no answer yet to"), questions_[index]);
      }
      all[questions_[index].text] = text::join(given_[index], ", ");
    }
    return all;
  }

 private:
  bool take_number(std::string& typed) {
    const std::size_t equals = typed.find('=');
    const std::size_t number = text::parse_number<std::size_t>(typed.substr(0, equals)).value_or(0);
    if (questions_.size() == 1 || equals == std::string::npos || number < 1 ||
        number > questions_.size()) {
      return false;
    }
    at_ = number - 1;
    typed.erase(0, equals + 1);
    return true;
  }

  bool belongs_here(const Reply& reply) const {
    const Question& question = questions_.at(at_);
    return given_[at_].empty() || (question.takes_several && reply.is_choice &&
                                   !labels_named(question, reply.text).empty());
  }

  const Questions& questions_;
  std::vector<Labels> given_;
  std::size_t at_ = 0;
};

}  // namespace

std::map<std::string, std::string> match_replies(const Questions& questions,
                                                 const std::vector<Reply>& replies) {
  Matcher matcher(questions);
  for (const Reply& reply : replies) {
    matcher.add(reply);
  }
  return matcher.answers();
}

}  // namespace cmdq::inbox

#include "api/json.hpp"
#include "core/inbox/quiz.hpp"
#include "core/inbox/review.hpp"
#include "core/text/text.hpp"

namespace cmdq::api {
namespace {

Json content_json(const JsonWriter& /*writer*/, const inbox::Text& content) {
  return {{"text", unless_empty(content.text)}, {"rules", content.rules}};
}

Json content_json(const JsonWriter& writer, const git::FileDiff& file) {
  return {{"files", Json::array({writer.of(file)})}};
}

Json content_json(const JsonWriter& /*writer*/, const inbox::Questions& questions) {
  Json all = Json::array();
  for (const inbox::Question& question : questions) {
    Json options = Json::array();
    for (const inbox::Option& option : question.options) {
      options.push_back({{"label", option.label}, {"description", option.description}});
    }
    all.push_back(
        {{"question", question.text}, {"several", question.takes_several}, {"options", options}});
  }
  return {{"questions", all}};
}

Json content_json(const JsonWriter& writer, const inbox::Changes& changes) {
  Json comments = Json::array();
  for (const inbox::Comment& comment : changes.comments) {
    comments.push_back({{"place", place_of(comment)}, {"text", comment.text}});
  }
  Json quiz = Json::array();
  for (const inbox::QuizQuestion& question : changes.quiz) {
    Json attempts = Json::array();
    for (const inbox::Attempt& attempt : question.attempts) {
      attempts.push_back({{"answer", attempt.answer},
                          {"grade", name_of(attempt.grade)},
                          {"reason", attempt.reason}});
    }
    quiz.push_back({{"question", question.text},
                    {"path", question.hunk.path},
                    {"diff", question.hunk.hunks},
                    {"settled", is_settled(question)},
                    {"attempts", attempts},
                    {"explanation", unless_empty(question.explanation)}});
  }
  return {{"rounds", changes.rounds},
          {"files", writer.of(changes.diff)},
          {"ticked", changes.ticked},
          {"comments", comments},
          {"quiz", quiz}};
}

}  // namespace

Json JsonWriter::of(const app::CardView& view) const {
  const inbox::Card& card = view.card;
  Json document{{"id", card.id},
                {"kind", name_of(card.kind)},
                {"session_id", text_or_null(card.session_id)},
                {"path", card.path},
                {"project", view.project.empty() ? card.path : view.project},
                {"summary", text::revealed(language_.say(view.summary))},
                {"task", id_or_null(card.task)},
                {"at", time_or_null(card.at)},
                {"closed", of(card.closed.value_or(Message()))},
                {"only_in_session", card.is_left_to_dialog()}};
  if (view.content) {
    document["next_step"] = of(view.next_step.advice);
    document.update(
        std::visit([this](const auto& held) { return content_json(*this, held); }, *view.content));
  }
  return document;
}

Json JsonWriter::of(const app::Answered& answered) const {
  return {{"id", answered.card.id},
          {"kind", name_of(answered.card.kind)},
          {"outcome", of(answered.outcome)}};
}

Json JsonWriter::of(const app::ProjectMode& mode) {
  return {{"path", mode.project},
          {"mode", mode.chosen ? Json(name_of(*mode.chosen)) : Json()},
          {"in_force", mode.in_force ? Json(name_of(*mode.in_force)) : Json()}};
}

}  // namespace cmdq::api

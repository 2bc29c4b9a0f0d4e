#include "cli/inbox/card_view.hpp"

#include <algorithm>

#include "cli/inbox/answering.hpp"
#include "cli/json_parts.hpp"
#include "cli/live/addressee.hpp"
#include "cli/terminal.hpp"
#include "core/inbox/quiz.hpp"
#include "core/inbox/review.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using inbox::Card;
using inbox::Kind;
using json::Json;

std::string summary_of(Context& context, const Card& card) {
  const std::string text = card.kind == Kind::tell
                               ? ": " + std::get<inbox::Text>(context.store().content_of(card)).text
                               : "";
  return text::revealed(card.summary.english() + text);
}

Json card_json(Context& context, const Card& card) {
  return {{"id", number(card.id)},
          {"kind", name_of(card.kind)},
          {"session_id", json::text_or_null(card.session_id)},
          {"path", card.path},
          {"summary", summary_of(context, card)},
          {"task", card.task ? Json(number(*card.task)) : Json()},
          {"at", json::time_or_null(card.at)},
          {"closed", json::text_or_null(card.closed)},
          {"only_in_session", card.is_left_to_dialog()}};
}

Json content_json(const inbox::Text& content) {
  return {{"text", json::unless_empty(content.text)}};
}

Json content_json(const git::FileDiff& file) {
  return {{"files", Json::array({file_json(file)})}};
}

Json content_json(const inbox::Questions& questions) {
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

Json content_json(const inbox::Changes& changes) {
  Json all{{"rounds", changes.rounds},
           {"files", Json::array()},
           {"ticked", changes.ticked},
           {"comments", Json::array()},
           {"quiz", Json::array()}};
  std::ranges::transform(changes.diff, std::back_inserter(all["files"]), file_json);
  for (const inbox::Comment& comment : changes.comments) {
    all["comments"].push_back({{"place", place_of(comment)}, {"text", comment.text}});
  }
  for (const inbox::QuizQuestion& question : changes.quiz) {
    Json attempts = Json::array();
    for (const inbox::Attempt& attempt : question.attempts) {
      attempts.push_back({{"answer", attempt.answer},
                          {"grade", name_of(attempt.grade)},
                          {"reason", attempt.reason}});
    }
    all["quiz"].push_back({{"question", question.text},
                           {"path", question.hunk.path},
                           {"attempts", attempts},
                           {"explanation", json::unless_empty(question.explanation)}});
  }
  return all;
}

void print_content(const inbox::Text& content) {
  if (!content.text.empty()) {
    print_quoted(text::revealed(content.text));
  }
}

void print_content(const git::FileDiff& file) {
  print_file_diff(file);
}

void print_content(const inbox::Questions& questions) {
  for (const inbox::Question& question : questions) {
    print_quoted('\n' + question.text + (question.takes_several ? " (choose any)" : ""));
    int number = 0;
    for (const inbox::Option& option : question.options) {
      print_quoted("  " + std::to_string(++number) + ". " + option.label +
                   (option.description.empty() ? "" : " — " + option.description));
    }
  }
}

void print_content(const inbox::Changes& changes) {
  std::ranges::for_each(changes.diff, print_file_diff);
  int number = 0;
  for (const inbox::Comment& comment : changes.comments) {
    print_quoted("\nComment " + std::to_string(++number) + ", " + place_of(comment) + ": " +
                 comment.text);
  }
  if (!changes.ticked.empty()) {
    print_quoted("\nTicked off: " + text::join(changes.ticked, ", "));
  }
}

// Never cut short, since a command may be approved from this alone.
void print_heading(const Card& card, const std::string& summary) {
  const std::string task = card.task && card.kind != Kind::task ? " · " + label(*card.task) : "";
  print(std::to_string(number(card.id)) + "  " + std::string(name_of(card.kind)) + " · " +
            project_name(card.path) + task,
        Style::bold);
  print_quoted("   " + text::replace_all(summary, "\n", "\n   │ "));
}

}  // namespace

void print_cards(Context& context, const std::vector<Card>& cards) {
  if (context.json) {
    json::print_array(cards, [&](const Card& card) { return card_json(context, card); });
    return;
  }
  for (const Card& card : cards) {
    print_heading(card, summary_of(context, card));
  }
  cards.empty() ? print("Nothing needs you.")
                : print("\n`cmdq inbox CARD` shows one in full, and how to answer it.", Style::dim);
}

void print_card(Context& context, const Card& card, const inbox::Content& content) {
  if (context.json) {
    Json document = card_json(context, card);
    document.update(std::visit([](const auto& held) { return content_json(held); }, content));
    json::print_document(document);
    return;
  }
  print_heading(card, text::revealed(card.summary.english()));
  std::visit([](const auto& held) { print_content(held); }, content);
  card.closed ? print("\nIt has closed: " + *card.closed + ".", Style::yellow)
              : print('\n' + how_to_answer(card).english(), Style::dim);
}

void print_answered(const Context& context, const Card& card, const std::string& outcome) {
  context.json ? json::print_document(
                     {{"id", number(card.id)}, {"kind", name_of(card.kind)}, {"outcome", outcome}})
               : print(outcome);
}

Json file_json(const git::FileDiff& file) {
  return {{"path", file.path},
          {"change", json::unless_empty(describe_change(file))},
          {"added", file.added},
          {"removed", file.removed},
          {"diff", file.hunks}};
}

void print_file_diff(const git::FileDiff& file) {
  const std::string change = describe_change(file);
  print_quoted('\n' + text::replace_all(
                          text::revealed(file.path + (change.empty() ? "" : " (" + change + ")")),
                          "\n", "<U+000A>"));
  for (const git::DiffRow& row : rows_of(file)) {
    const int line = row.new_line > 0 ? row.new_line : row.old_line;
    const std::string number = line > 0 ? std::to_string(line) : "";
    const Style unless_added = row.kind == git::RowKind::removed ? Style::red : Style::plain;
    print_quoted(std::string(6 - std::min<std::size_t>(number.size(), 6), ' ') + number + ' ' +
                     text::revealed(row.text),
                 row.kind == git::RowKind::added ? Style::green : unless_added);
  }
}

}  // namespace cmdq::cli

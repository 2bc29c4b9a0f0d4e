#include "cli/print/print.hpp"
#include "core/inbox/review.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void print_content(const Printer& out, const inbox::Text& content) {
  if (!content.text.empty()) {
    out.line(text::revealed(content.text));
  }
}

void print_content(const Printer& out, const git::FileDiff& file) {
  print_file_diff(out, file);
}

void print_content(const Printer& out, const inbox::Questions& questions) {
  for (const inbox::Question& question : questions) {
    out.line('\n' + question.text + (question.takes_several ? " (choose any)" : ""));
    int number = 0;
    for (const inbox::Option& option : question.options) {
      out.line("  " + std::to_string(++number) + ". " + option.label +
               (option.description.empty() ? "" : " — " + option.description));
    }
  }
}

void print_content(const Printer& out, const inbox::Changes& changes) {
  for (const git::FileDiff& file : changes.diff) {
    print_file_diff(out, file);
  }
  int number = 0;
  for (const inbox::Comment& comment : changes.comments) {
    out.line("\nComment " + std::to_string(++number) + ", " + place_of(comment) + ": " +
             comment.text);
  }
  if (!changes.ticked.empty()) {
    out.line("\nTicked off: " + text::join(changes.ticked, ", "));
  }
}

// Never cut short, since a command may be approved from this alone.
void print_heading(const Printer& out, const app::CardView& view) {
  const inbox::Card& card = view.card;
  const std::string task =
      card.task && card.kind != inbox::Kind::task ? " · " + label(*card.task) : "";
  out.line(label(card.id) + "  " + std::string(name_of(card.kind)) + " · " +
               app::project_name(view.project) + task,
           Style::bold);
  out.line("   " + text::replace_all(text::revealed(out.english(view.summary)), "\n", "\n   │ "));
}

}  // namespace

void print_cards(const Printer& out, const std::vector<app::CardView>& views) {
  for (const app::CardView& view : views) {
    print_heading(out, view);
  }
  views.empty()
      ? out.line("Nothing needs you.")
      : out.advise("\n`cmdq inbox CARD` shows one in full, and how to answer it.", Style::dim);
}

void print_card(const Printer& out, const app::CardView& view) {
  print_heading(out, view);
  std::visit([&](const auto& held) { print_content(out, held); },
             view.content.value_or(inbox::Text()));
  if (const auto& closed = view.card.closed) {
    out.line("\nIt has closed: " + out.english(*closed) + ".", Style::yellow);
  } else {
    out.line(
        '\n' + out.english(joined({view.next_step.advice, app::how_to_answer(view.card)}, "\n")),
        Style::dim);
  }
}

void print_file_diff(const Printer& out, const git::FileDiff& file) {
  const std::string change = describe_change(file).english();
  out.line('\n' + text::replace_all(
                      text::revealed(file.path + (change.empty() ? "" : " (" + change + ")")), "\n",
                      "<U+000A>"));
  for (const git::DiffRow& row : rows_of(file)) {
    const int line = row.new_line > 0 ? row.new_line : row.old_line;
    const std::string number = line > 0 ? std::to_string(line) : "";
    const Style unless_added = row.kind == git::RowKind::removed ? Style::red : Style::plain;
    out.line(std::string(6 - std::min<std::size_t>(number.size(), 6), ' ') + number + ' ' +
                 text::revealed(row.text),
             row.kind == git::RowKind::added ? Style::green : unless_added);
  }
}

}  // namespace cmdq::cli

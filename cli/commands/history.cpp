#include "core/history/history.hpp"

#include "cli/commands/commands.hpp"
#include "cli/export.hpp"
#include "cli/json_output.hpp"
#include "cli/named_session.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using history::History;
using history::Question;
using Chosen = std::vector<text::Range>;

Chosen parse_questions(const std::optional<std::string>& typed) {
  if (!typed || text::same_ignoring_case(text::trim(*typed), "all")) {
    return {};
  }
  if (auto ranges = text::parse_ranges(*typed)) {
    return std::move(*ranges);
  }
  throw BadInput(
      message("bad_questions", "\"{}\" names no questions. Write 2, 1,3-5 or all.", *typed));
}

std::string time_of(const Question& question) {
  return question.at ? text::local_time(*question.at, now()) : "";
}

// Row by row, as there may be too many to hold.
void print_questions(const History& history, const std::string& name) {
  constexpr std::size_t number_cells = 4;
  constexpr std::size_t time_cells = 14;
  const std::size_t width = terminal_width().value_or(std::string::npos);
  bool any = false;
  history.read({.on_question = [&](const Question& question) {
    std::string row = std::to_string(question.number);
    row.resize(std::max(row.size() + 1, number_cells), ' ');
    row.append(time_of(question).append(time_cells, ' '), 0, time_cells);
    print_quoted(text::fit(row + history::preview(question.text), width));
    return any = true;
  }});
  if (!any) {
    print("Nothing has been asked in this session.");
  } else if (terminal_width()) {
    print("`cmdq history " + name + " N` shows a reply in full.", Style::dim);
  }
}

void print_in_full(const History& history, const Chosen& chosen) {
  std::optional<bool> has_reply;
  const auto end_exchange = [&] {
    if (has_reply == false) {
      print("\nNo reply.", Style::dim);
    }
  };
  history.read(chosen, {.on_question =
                            [&](const Question& question) {
                              end_exchange();
                              print((has_reply ? "\nQuestion " : "Question ") +
                                        std::to_string(question.number) +
                                        (question.at ? ", " + time_of(question) : ""),
                                    Style::bold);
                              print_quoted(question.text);
                              has_reply = false;
                              return true;
                            },
                        .on_reply =
                            [&](std::string_view part) {
                              print(has_reply == true ? "" : "\nReply", Style::bold);
                              print_quoted(part);
                              has_reply = true;
                            }});
  end_exchange();
}

void print_as_json(const History& history, const Chosen& chosen) {
  json::HistoryArray array;
  history.read(chosen, {.on_question =
                            [&](const Question& question) {
                              array.add_question(question.number, question.text, question.at);
                              return true;
                            },
                        .on_reply = [&](std::string_view part) { array.add_to_reply(part); }});
  array.close();
}

void report_export(const Context& context, const Exported& exported) {
  for (const std::string& warning : exported.warnings) {
    note(warning);
  }
  if (context.json) {
    json::print_export(exported.files, exported.questions, exported.warnings);
  } else {
    print_quoted("Wrote " + text::count_of(exported.questions, "question") + " to " +
                 text::join(exported.files, ", "));
  }
}

}  // namespace

int history_command(Context& context, Arguments& arguments) {
  std::string typed;
  std::optional<std::string> questions;
  std::optional<std::string> export_to;
  arguments.required("SESSION", typed, session_help);
  arguments.optional("QUESTIONS", "", questions, "Short for --questions");
  arguments.optional("--questions", "LIST", questions,
                     "Show these in full, with their replies: 2, 1,3-5 or all");
  arguments.optional("--export", "FILE", export_to, "Write them to a .md, .pdf or .png file");
  arguments.parse();
  const Chosen chosen = parse_questions(questions);

  const live::Target target = find_named_session(context.store(), typed).target;
  const os::Path file = transcript_of(context.store(), target);
  const std::string& id = session_id_of(target);
  const Agent agent = target.home.agent;
  const auto transcripts =
      agents::transcripts_in(agent, agents::client_directory(agent, target.home.directory));
  const History history(*transcripts, file, context.config().global);
  history.check(chosen);

  if (export_to) {
    const auto outline =
        transcripts->outline(id, file, [](const std::string& /*path*/) { return true; });
    const std::string name = text::one_line(outline ? outline->name : "");
    // An export is made to be shared, so it has neither the full path nor a question left out.
    const Heading heading{
        .title = name.empty() ? os::Path(target.conversation.path).filename().string() : name,
        .subtitle = std::string(title_of(agent)) + " session " + id};
    report_export(context, export_history(history, chosen, heading, *export_to));
  } else if (context.json) {
    print_as_json(history, chosen);
  } else if (questions) {
    print_in_full(history, chosen);
  } else {
    print_questions(history, short_id(agent, id));
  }
  return exit_ok;
}

}  // namespace cmdq::cli

#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using history::History;
using history::Question;
using Chosen = std::vector<text::Range>;

std::string time_of(const Question& question) {
  return question.at ? text::local_time(*question.at, now()) : "";
}

// Row by row, as there may be too many to hold.
void print_questions(const Printer& out, const History& history, const std::string& name) {
  constexpr std::size_t number_cells = 4;
  constexpr std::size_t time_cells = 14;
  const std::size_t width = out.width().value_or(std::string::npos);
  bool any = false;
  history.read({.on_question = [&](const Question& question) {
    std::string row = std::to_string(question.number);
    row.resize(std::max(row.size() + 1, number_cells), ' ');
    row.append(time_of(question).append(time_cells, ' '), 0, time_cells);
    out.line(text::fit(row + history::preview(question.text), width));
    return any = true;
  }});
  if (!any) {
    out.line("Nothing has been asked in this session.");
  } else if (out.width()) {
    out.advise("`cmdq history " + name + " N` shows a reply in full.", Style::dim);
  }
}

void print_in_full(const Printer& out, const History& history, const Chosen& chosen) {
  std::optional<bool> has_reply;
  const auto end_exchange = [&] {
    if (has_reply == false) {
      out.line("\nNo reply.", Style::dim);
    }
  };
  history.read(chosen, {.on_question =
                            [&](const Question& question) {
                              end_exchange();
                              out.line((has_reply ? "\nQuestion " : "Question ") +
                                           std::to_string(question.number) +
                                           (question.at ? ", " + time_of(question) : ""),
                                       Style::bold);
                              out.line(question.text);
                              has_reply = false;
                              return true;
                            },
                        .on_reply =
                            [&](std::string_view part) {
                              out.line(has_reply == true ? "" : "\nReply", Style::bold);
                              out.line(part);
                              has_reply = true;
                            }});
  end_exchange();
}

// In pieces, since even one reply may not fit in memory.
void print_as_json(const Printer& out, const History& history, const Chosen& chosen) {
  const auto print_inside_string = [&](std::string_view words) {
    text::in_pieces(words, [&](std::string_view piece) {
      const std::string quoted = api::dumped(piece);
      out.data(std::string_view(quoted).substr(1, quoted.size() - 2));
    });
  };
  std::string end_of_item;  // Empty before the first.
  history.read(chosen,
               {.on_question =
                    [&](const Question& question) {
                      out.data((end_of_item.empty() ? "[\n" : end_of_item + ",\n") +
                               R"({"number":)" + std::to_string(question.number) + R"(,"at":)" +
                               api::dumped(api::time_or_null(question.at)) + R"(,"question":")");
                      print_inside_string(question.text);
                      out.data(R"(","reply":)");
                      end_of_item = "null}";
                      return true;
                    },
                .on_reply =
                    [&](std::string_view part) {
                      out.data(std::exchange(end_of_item, "\"}") == "null}" ? "\"" : R"(\n\n)");
                      print_inside_string(part);
                    }});
  out.data(end_of_item.empty() ? "[]\n" : end_of_item + "\n]\n");
}

}  // namespace

int history_command(Invocation& in) {
  std::string session;
  std::optional<std::string> questions;
  std::optional<std::string> export_to;
  in.required("SESSION", session, session_help);
  in.optional("QUESTIONS", "", questions, "Short for --questions");
  in.optional("--questions", "LIST", questions,
              "Show these in full, with their replies: 2, 1,3-5 or all");
  in.optional("--export", "FILE", export_to, "Write them to a .md, .pdf or .png file");
  in.parse();
  if (export_to) {
    const app::Exported exported =
        in.call(app::export_history, session, questions.value_or("all"), *export_to);
    return in.show(exported, [&] {
      in.out.line("Wrote " + counted(exported.questions, "question").english() + " to " +
                  text::join(exported.files, ", "));
    });
  }

  const Chosen chosen = app::parse_questions(questions.value_or("all"));
  const app::Transcript transcript(in.context(), session);
  const History history = transcript.history();
  history.check(chosen);
  if (in.json) {
    print_as_json(in.out, history, chosen);
  } else if (questions) {
    print_in_full(in.out, history, chosen);
  } else {
    print_questions(
        in.out, history,
        app::short_id(transcript.target().home.agent, app::session_id_of(transcript.target())));
  }
  return exit_ok;
}

}  // namespace cmdq::cli

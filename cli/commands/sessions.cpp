#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/named_session.hpp"
#include "core/history/catalog.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using board::SessionState;

Styled describe(SessionState state, bool among_live) {
  switch (state) {
    case SessionState::working:
      return {"Working", Style::cyan};
    case SessionState::needs_input:
      return {"Needs you", Style::yellow};
    case SessionState::limited:
      return {"Limited", Style::yellow};
    case SessionState::ended:
      return {};
    case SessionState::idle:
      break;
  }
  return among_live ? Styled{"Idle"} : Styled{"In use", Style::green};
}

// In its largest unit.
std::string age_of(WallTime time) {
  const std::string span = text::span(std::max(std::chrono::floor<Seconds>(now() - time), {}));
  return span.substr(0, span.find(' '));
}

// Titles need all the width that they can get.
void drop_empty_columns(std::vector<std::vector<Styled>>& rows) {
  for (auto column = std::ssize(rows.front()) - 1; column >= 0; --column) {
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](const auto& row) { return row.begin()[column].text.empty(); })) {
      for (auto& row : rows) {
        row.erase(row.begin() + column);
      }
    }
  }
}

void print_sessions(const std::vector<history::Listed>& sessions, const history::Query& query) {
  std::vector<std::vector<Styled>> rows{headings({"SESSION", "AGENT", "AGE", "CTX", "KIND", "STATE",
                                                  "PROJECT", query.words ? "ASKED" : "TITLE"})};
  for (const history::Listed& listed : sessions) {
    const live::Session& session = listed.session;
    rows.push_back({{short_id(listed.home.agent, session.id)},
                    {query.only_live ? "" : std::string(name_of(listed.home.agent))},
                    {age_of(session.updated_at)},
                    {session.context_percent ? text::percent(*session.context_percent) : "-"},
                    {listed.is_interactive && !query.only_live ? "Interactive" : "", Style::dim},
                    describe(session.state, query.only_live),
                    {query.path ? "" : short_path(session.path)},
                    {listed.match.value_or(session.title)}});
  }
  drop_empty_columns(rows);
  print_table(rows);
}

std::string describe_none(const history::Query& query) {
  if (query.only_live) {
    return "No live session. cmdq sees those that start after `cmdq setup`.";
  }
  return std::string("No session") + (query.words ? " asked that" : "") +
         (query.path ? " in " + short_path(*query.path) + ". --all looks in every project." : ".");
}

void print_resume_command(Context& context, const std::string& typed) {
  const live::Target target = find_named_session(context.store(), typed).target;
  check_resumable(target);
  transcript_of(context.store(), target);
  const std::string command = resume_command_for(target);
  if (context.json) {
    json::print_resume_command(session_id_of(target), command);
  } else {
    print_data(command + '\n');
  }
}

}  // namespace

int sessions_command(Context& context, Arguments& arguments) {
  history::Query query;
  bool everywhere = false;
  std::optional<std::string> directory;
  std::optional<std::string> limit;
  std::optional<std::string> to_resume;
  arguments.optional("-C,--repo", "DIR", directory, "The project; by default, this directory");
  arguments.flag("--all", everywhere, "Every project's");
  arguments.flag("--live", query.only_live, "Your own open Claude sessions, in every project");
  arguments.optional("--search", "TEXT", query.words, "Only those in which this was asked");
  arguments.optional("--limit", "N", limit, "Only the N newest");
  arguments.optional("--resume-command", "SESSION", to_resume,
                     "Print the command that opens this one in a terminal");
  arguments.parse();
  if (to_resume) {
    print_resume_command(context, *to_resume);
    return exit_ok;
  }
  if (everywhere && directory) {
    throw BadInput(
        message("project_or_all", "give -C DIR for one project or --all for every one, not both."));
  }
  if (query.words && text::is_blank(*query.words)) {
    throw BadInput(message("nothing_to_search", "say what to --search for."));
  }
  if (directory || (!everywhere && !query.only_live)) {
    query.path = parse_past_directory(directory.value_or("."));
  }
  const std::size_t most = limit ? parse_limit(*limit) : std::string::npos;

  auto sessions = list_sessions(live::known_homes(context.store()),
                                live::settle_sessions(live::read_board(context.paths()), now()),
                                context.config().global, query);
  if (directory && sessions.empty()) {
    parse_directory(*directory);
  }
  sessions.resize(std::min(sessions.size(), most));
  if (context.json) {
    json::print_sessions(sessions);
  } else if (sessions.empty()) {
    print(describe_none(query));
  } else {
    print_sessions(sessions, query);
  }
  return exit_ok;
}

}  // namespace cmdq::cli

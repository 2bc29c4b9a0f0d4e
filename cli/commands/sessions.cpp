#include "core/live/sessions.hpp"

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using board::SessionState;

Styled describe(SessionState state) {
  switch (state) {
    case SessionState::working:
      return {"Working", Style::cyan};
    case SessionState::needs_input:
      return {"Needs you", Style::yellow};
    case SessionState::limited:
      return {"Limited", Style::yellow};
    case SessionState::ended:
      return {"Ended", Style::dim};
    case SessionState::idle:
      break;
  }
  return {"Idle"};
}

void print_sessions(const std::vector<live::Session>& sessions) {
  std::vector<std::vector<Styled>> rows(1);
  for (const char* heading : {"SESSION", "STATE", "CONTEXT", "SEEN", "PROJECT", "TITLE"}) {
    rows.front().push_back({heading, Style::bold});
  }
  for (const live::Session& session : sessions) {
    rows.push_back({{text::fit(session.id.substr(0, 8), 8)},
                    describe(session.state),
                    {session.context_percent ? text::percent(*session.context_percent) : "-"},
                    {text::local_time(session.updated_at, now())},
                    {short_path(session.path)},
                    {session.title}});
  }
  print_table(rows);
}

}  // namespace

int sessions_command(Context& context, Arguments& arguments) {
  bool only_live = false;
  std::optional<std::string> directory;
  std::optional<std::string> limit;
  arguments.flag("--live", only_live, "Leave out those that have ended");
  arguments.optional("-C,--repo", "DIR", directory, "Only this project's");
  arguments.optional("--limit", "N", limit, "Only the N seen last");
  arguments.parse();

  const auto path = directory ? std::optional(parse_directory(*directory)) : std::nullopt;
  auto sessions = live::settle_sessions(live::read_board(context.paths()), now());
  std::erase_if(sessions, [&](const live::Session& session) {
    return (only_live && session.state == SessionState::ended) || (path && session.path != *path);
  });
  if (limit) {
    sessions.resize(std::min(sessions.size(), parse_limit(*limit)));
  }
  if (context.json) {
    json::print_sessions(sessions);
  } else if (sessions.empty()) {
    print("No session. cmdq sees those that start after `cmdq setup`.");
  } else {
    print_sessions(sessions);
  }
  return exit_ok;
}

}  // namespace cmdq::cli

#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"

namespace cmdq::cli {
namespace {

void print_addressees(const Printer& out, const std::vector<app::LiveSession>& sessions,
                      std::size_t proposals) {
  Table rows{headings({"NAME", "SESSION", "STATE", "TITLE"})};
  for (const app::LiveSession& each : sessions) {
    rows.push_back({{each.project()},
                    {app::short_id(each.target.home.agent, each.id())},
                    {each.describe_state().english(), style_of(each.state)},
                    {each.title}});
  }
  sessions.empty() ? out.advise(
                         "No live session. cmdq sees its own terminals, and those that start after "
                         "`cmdq setup`.")
                   : out.table(std::move(rows));
  if (proposals > 0) {
    out.advise("\nAgents have proposed " + counted(proposals, "message").english() +
               ": `cmdq held proposals`.");
  }
}

}  // namespace

int tell_command(Invocation& in) {
  std::optional<std::string> name;
  in.optional("NAME", "", name,
              "A project's name, a session or a terminal; leave it out for a list");
  const TextInput input(in, "MESSAGE");
  in.parse();
  if (name || input.is_given()) {
    return show_sent(in, in.call(app::tell_session, name.value_or(""), input.read()));
  }
  const std::vector<app::LiveSession> sessions = in.call(app::live_sessions);
  return in.show(api::JsonWriter::of_addressees(sessions),
                 [&] { print_addressees(in.out, sessions, in.call(app::list_proposals).size()); });
}

}  // namespace cmdq::cli

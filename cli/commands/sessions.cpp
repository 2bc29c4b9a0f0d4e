#include "app/input.hpp"
#include "cli/commands/commands.hpp"

namespace cmdq::cli {
namespace {

std::string describe_none(const history::Query& query) {
  if (query.only_live) {
    return "No live session. cmdq sees those that start after `cmdq setup`.";
  }
  return std::string("No session") + (query.words ? " asked that" : "") +
         (query.path ? " in " + os::short_path(*query.path) + ". --all looks in every project."
                     : ".");
}

}  // namespace

int sessions_command(Invocation& in) {
  history::Query query;
  bool everywhere = false;
  std::optional<std::string> directory;
  std::optional<std::string> limit;
  std::optional<std::string> to_resume;
  in.optional("-C,--repo", "DIR", directory, "The project; by default, this directory");
  in.flag("--all", everywhere, "Every project's");
  in.flag("--live", query.only_live, "Your own open Claude sessions, in every project");
  in.optional("--search", "TEXT", query.words, "Only those in which this was asked");
  in.optional("--limit", "N", limit, "Only the N newest");
  in.optional("--resume-command", "SESSION", to_resume,
              "Print the command that opens this one in a terminal");
  in.parse();
  if (to_resume) {
    const app::ResumeCommand resume = in.call(app::resume_command_of, *to_resume);
    return in.show(resume, [&] { in.out.data(resume.command + '\n'); });
  }
  if (everywhere && directory) {
    throw BadInput(
        message("project_or_all", "give -C DIR for one project or --all for every one, not both."));
  }
  if (directory || (!everywhere && !query.only_live)) {
    query.path = app::parse_past_project(in.context().caller, directory.value_or("."));
  }
  const std::size_t most = parse_limit(limit).value_or(std::string::npos);

  std::vector<history::Listed> sessions = in.call(app::list_sessions, query);
  if (directory && sessions.empty()) {
    app::parse_project(in.context().caller, *directory);  // It may be a typing mistake.
  }
  sessions.resize(std::min(sessions.size(), most));
  return in.show(sessions, [&] {
    sessions.empty() ? in.out.advise(describe_none(query))
                     : print_sessions(in.out, sessions, query);
  });
}

}  // namespace cmdq::cli

#include "cli/invocation.hpp"

namespace cmdq::cli {

int progress_command(Invocation& in) {
  std::string session;
  in.required("SESSION", session, "A project's name, a session or a terminal");
  std::optional<std::string> question;
  in.optional("--ask", "TEXT", question, "Ask a fork of it this instead; it may be a '#task'");
  in.parse();
  const app::Progress progress = question ? in.call(app::ask_aside, session, *question)
                                          : in.call(app::summarize_progress, session);
  return in.show(progress, [&] { in.out.line(progress.summary); });
}

}  // namespace cmdq::cli

#include "cli/invocation.hpp"

namespace cmdq::cli {

int progress_command(Invocation& in) {
  std::string session;
  in.required("SESSION", session, "A project's name, a session or a terminal");
  in.parse();
  const app::Progress progress = in.call(app::summarize_progress, session);
  return in.show(progress, [&] { in.out.line(progress.summary); });
}

}  // namespace cmdq::cli

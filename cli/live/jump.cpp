#include "cli/live/jump.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/language/refusal.hpp"
#include "core/live/sessions.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

void jump_to(Context& context, const Addressee& session) {
  if (session.terminal && !session.terminal->is_adopted) {
    tmux_for(context, *session.terminal).attach(tmux_session(*session.terminal));
    return;
  }
  const auto sessions = live::settle_sessions(live::read_board(context.paths()), now());
  const auto found =
      std::ranges::find(sessions, session.target.conversation.session_id, &live::Session::id);
  const auto program = os::find_program("tmux", os::env("PATH").value_or(""));
  if (found == sessions.end() || found->tmux_pane.empty() || !program) {
    throw Refusal(
        message("not_in_tmux", "that session is not in tmux, so it has no pane to jump to."));
  }

  const std::string& pane = found->tmux_pane;
  os::Command tmux{.argv = {*program, "display-message", "-p", "-t", pane, "#{pane_pid}"},
                   .environment = os::current_environment()};
  // Every tmux server gives out the same ids, so this one's pane may be somebody else's.
  if (text::parse_number<pid_t>(text::trim(os::run(tmux).out)) != ::getsid(found->pid)) {
    throw Refusal(
        message("other_tmux_server", "that session is in pane {} of another tmux server.", pane));
  }
  tmux.argv = {*program, "select-window",
               "-t",     pane,
               ";",      "select-pane",
               "-t",     pane,
               ";",      os::env("TMUX") ? "switch-client" : "attach-session",
               "-t",     pane};
  tmux.fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  tmux.lifetime = os::Lifetime::in_foreground;
  os::wait_for_exit(os::spawn(tmux));
}

}  // namespace cmdq::cli

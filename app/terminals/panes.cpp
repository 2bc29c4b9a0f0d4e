#include "app/terminals/panes.hpp"

#include "app/sessions/naming.hpp"
#include "core/agents/interactive/session_file.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::app {

std::string shown_name(const Terminal& terminal) {
  if (!terminal.name.empty()) {
    return terminal.name;
  }
  return terminal.title.empty() ? "New session" : terminal.title;
}

std::string mention(const Terminal& terminal) {
  return label(terminal.id) + " (" + text::fit(shown_name(terminal), 40) + ")";
}

Message describe_wait(const Terminal& terminal) {
  return message("resumes_at", "Waiting for reset · resumes {}",
                 text::local_minute(terminal.resets_at.value_or(now()), now()));
}

Message why_stuck(Context& context, const Terminal& terminal) {
  if (text::contains(text::lower(tmux_for(context, terminal).screen(tmux_session(terminal))),
                     "trust this folder")) {
    return message("asks_for_trust", "Claude asks whether you trust this folder");
  }
  if (agents::read_session_file(context.store().account(terminal.conversation.account).home,
                                terminal.pid)) {
    return message("plugin_not_loaded", "the plugin has not loaded; `cmdq doctor` may say why");
  }
  return message(
      "session_not_started",
      "its session has not started; Claude may be asking about trust, a login or its set-up");
}

std::string tmux_session(const Terminal& terminal) {
  return label(terminal.id) + '-' + std::to_string(terminal.opened_at.time_since_epoch().count());
}

tmux::Server tmux_for(Context& context, const Terminal& terminal) {
  return {context.paths(), terminal.search_path + ':' + context.caller.search_path()};
}

void update_bar(Context& context, const Terminal& terminal) {
  if (terminal.has_process() && !terminal.is_adopted) {
    tmux_for(context, terminal)
        .label(tmux_session(terminal), label(terminal.id) + ' ' + shown_name(terminal),
               project_name(terminal.conversation.path));
  }
}

}  // namespace cmdq::app

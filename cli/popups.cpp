#include "cli/popups.hpp"

#include "app/terminals/panes.hpp"
#include "app/terminals/terminals.hpp"
#include "cli/asking.hpp"
#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using Words = std::vector<std::string>;

class Popups {
 public:
  Popups(Invocation& in, Terminal terminal)
      : in_(in),
        terminal_(std::move(terminal)),
        session_(app::session_id_of(app::describe_terminal(in.context(), terminal_).target)) {}

  void bookmark() {
    const std::string name =
        ask_for_text("A name for the bookmark (Enter takes the first prompt): ");
    run_cmdq(name.empty() ? Words{"bookmark", "add", session_}
                          : Words{"bookmark", "add", session_, "--name=" + name});
    wait_for_enter();
  }

  void copy() {
    const Words choices{terminal_.conversation.path,
                        in_.call(app::resume_command_for, terminal_.conversation)};
    in_.out.line("1  " + choices[0] + "\n2  " + choices[1]);
    const std::string chosen = ask("\nWhich to copy, or Enter to go back: ");
    if (chosen == "1" || chosen == "2") {
      app::tmux_for(in_.context(), terminal_).copy(choices[chosen == "1" ? 0 : 1]);
    }
  }

  void diagnostics() {
    const tmux::Server tmux = app::tmux_for(in_.context(), terminal_);
    const os::Path file =
        in_.context().paths().terminals() /
        (label(terminal_.id) + '-' + text::plain_word(text::rfc3339(now())) + ".txt");
    std::string report =
        os::run(cmdq({"--version"})).out + tmux.describe_clients(app::tmux_session(terminal_));
    for (const Words& words : {Words{"term", "list", "--json"}, Words{"held", "list", session_}}) {
      report += os::run(cmdq(words)).out;
    }
    os::write_file(file, report + '\n' + tmux.screen(app::tmux_session(terminal_)));
    in_.out.line("Saved " + file.string());
    in_.out.line("It holds what is on the screen, so read it before you share it.");
    wait_for_enter();
  }

  static void wait_for_enter() { ask("\nPress Enter to go back. "); }

 private:
  os::Command cmdq(Words words) const {
    words.insert(words.begin(), os::sibling_program("cmdq"));
    return {.argv = std::move(words),
            .environment = os::current_environment(),
            .directory = terminal_.conversation.path,
            .fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
            .lifetime = os::Lifetime::in_foreground};
  }

  void run_cmdq(Words words) const { os::wait_for_exit(os::spawn(cmdq(std::move(words)))); }

  Invocation& in_;
  Terminal terminal_;

  std::string session_;
};

}  // namespace

void run_popup(Invocation& in, const Terminal& terminal, const std::string& name) {
  const std::map<std::string, void (Popups::*)()> panels{{"bookmark", &Popups::bookmark},

                                                         {"copy", &Popups::copy},
                                                         {"diagnostics", &Popups::diagnostics}};
  if (name == "history" || name == "attachments" || name == "snippets") {
    const os::Path screen = os::sibling_program("cmdq-screen");
    os::become(screen, {screen, "--panel", name, label(terminal.id)});
    os::fail("run", screen);
  }
  if (!panels.contains(name)) {
    throw BadInput(message("no_such_panel", "there is no panel \"{}\".", name));
  }
  try {
    (Popups(in, terminal).*panels.at(name))();
  } catch (const std::exception& error) {
    Printer::note(in.out.words(why(error)));  // The popup closes as soon as this process ends.
    Popups::wait_for_enter();
  }
}

}  // namespace cmdq::cli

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
        target_(app::describe_terminal(in.context(), terminal_).target),
        session_(app::session_id_of(target_)) {}

  void bookmark() {
    const std::string name =
        ask_for_text("A name for the bookmark (Enter takes the first prompt): ");
    run_cmdq(name.empty() ? Words{"bookmark", "add", session_}
                          : Words{"bookmark", "add", session_, "--name=" + name});
    wait_for_enter();
  }

  void history() {
    if (!engine::find_transcript(target_)) {
      throw Refusal(message("nothing_asked_here", "nothing has been asked in this session yet."));
    }
    while (true) {
      run_cmdq({"history", session_});
      const std::string chosen = ask("\nNumbers to read in full, or Enter to go back: ");
      if (chosen.empty()) {
        return;
      }
      page(os::run(cmdq({"history", session_, "--questions=" + chosen})));
    }
  }

  void attachments() {
    while (true) {
      run_cmdq({"attachment", "list", session_});
      in_.out.line(
          "\np [N] pastes, unsent   a FILE|LINK adds   m TEXT adds a memo\n"
          "s N shows   e N edits a memo   t N moves to the top   r N removes",
          Style::dim);
      const auto [verb, rest] = ask_for_order();
      if (verb.empty()) {
        return;
      }
      if (verb == "p") {
        in_.call(app::paste_attachments, terminal_.id, rest);
        return;
      }
      const std::map<std::string, Words> commands{
          {"a", {"attachment", "add", session_, "--", rest}},
          {"m", {"attachment", "add", session_, "--memo=" + rest}},
          {"s", {"attachment", "show", session_, "--", rest}},
          {"e", {"attachment", "edit", session_, "--", rest}},
          {"t", {"attachment", "move", session_, "--top", "--", rest}},
          {"r", {"attachment", "rm", session_, "--", rest}}};
      if (commands.contains(verb)) {
        run_cmdq(commands.at(verb), verb == "s" || verb == "e");
      }
      in_.out.line("");
    }
  }

  void snippets() {
    const std::string& path = terminal_.conversation.path;
    const std::vector<outbox::Snippet> choices = in_.call(app::list_snippets, path);
    if (choices.empty()) {
      throw Refusal(
          message("no_snippets", "there are no snippets. `cmdq snippet add NAME TEXT` saves one."));
    }
    Table rows;
    for (const outbox::Snippet& each : choices) {
      rows.push_back({{std::to_string(rows.size() + 1)}, {each.name, Style::bold}, {each.text}});
    }
    in_.out.table(rows);
    in_.out.line("\nN runs one   e N edits it first, for this run only", Style::dim);
    const auto [first, rest] = ask_for_order();
    if (first.empty()) {
      return;
    }
    const bool edits = first == "e" && !rest.empty();
    const std::string typed = edits ? rest : first + ' ' + rest;
    const auto number = text::parse_number<std::size_t>(text::trim(typed)).value_or(0);
    const outbox::Snippet chosen = number >= 1 && number <= choices.size()
                                       ? choices[number - 1]
                                       : in_.call(app::named_snippet, path, typed);
    send_snippet(in_, target_, chosen.text, edits);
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
  static std::pair<std::string, std::string> ask_for_order() {
    const std::string line = ask_for_text("Enter alone goes back. > ");
    const std::size_t space = std::min(line.find(' '), line.size());
    return {text::lower(line.substr(0, space)), std::string(text::trim(line.substr(space)))};
  }

  os::Command cmdq(Words words) const {
    words.insert(words.begin(), os::sibling_program("cmdq"));
    return {.argv = std::move(words),
            .environment = os::current_environment(),
            .directory = terminal_.conversation.path,
            .fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
            .lifetime = os::Lifetime::in_foreground};
  }

  void run_cmdq(Words words, bool shows_output = true) const {
    os::Command command = cmdq(std::move(words));
    const os::Fd unread = os::file_holding("");
    command.fds[1] = shows_output ? STDOUT_FILENO : unread.get();
    os::wait_for_exit(os::spawn(command));
  }

  void page(const os::Finished& finished) const {
    const std::string output = text::harmless(finished.out + finished.err);
    const std::string search_path = os::env("PATH").value_or("");
    const auto less = os::find_program("less", search_path);
    const auto pager = less ? less : os::find_program("more", search_path);
    if (!pager) {
      in_.out.line(output);
      wait_for_enter();
      return;
    }
    const os::Fd input = os::file_holding(output);
    os::run_in_foreground({.argv = {*pager},
                           .environment = os::current_environment(),
                           .fds = {input.get(), STDOUT_FILENO, STDERR_FILENO}});
  }

  Invocation& in_;
  Terminal terminal_;
  engine::Target target_;
  std::string session_;
};

}  // namespace

void run_popup(Invocation& in, const Terminal& terminal, const std::string& name) {
  const std::map<std::string, void (Popups::*)()> panels{{"bookmark", &Popups::bookmark},
                                                         {"history", &Popups::history},
                                                         {"attachments", &Popups::attachments},
                                                         {"snippets", &Popups::snippets},
                                                         {"copy", &Popups::copy},
                                                         {"diagnostics", &Popups::diagnostics}};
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

#include "cli/live/panels.hpp"

#include <map>

#include "cli/live/addressee.hpp"
#include "cli/live/launch.hpp"
#include "cli/live/snippets.hpp"
#include "cli/named_session.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using Words = std::vector<std::string>;

class Panels {
 public:
  Panels(Context& context, Terminal terminal)
      : context_(context),
        terminal_(std::move(terminal)),
        target_(live::target_of(context.store(), terminal_.conversation)),
        session_(session_id_of(target_)) {}

  void bookmark() {
    const std::string name =
        ask_for_text("A name for the bookmark (Enter takes the first prompt): ");
    run_cmdq(name.empty() ? Words{"bookmark", "add", session_}
                          : Words{"bookmark", "add", session_, "--name=" + name});
    wait_for_enter();
  }

  void history() {
    if (!live::find_transcript(target_)) {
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
      print(
          "\np [N] pastes, unsent   a FILE|LINK adds   m TEXT adds a memo\n"
          "s N shows   e N edits a memo   t N moves to the top   r N removes",
          Style::dim);
      const auto [verb, rest] = ask_for_order();
      if (verb.empty()) {
        return;
      }
      if (verb == "p") {
        paste_attachments(rest);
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
      print("");
    }
  }

  void snippets() {
    const Snippets choices = snippets_for(context_.store(), terminal_.conversation.path);
    if (choices.empty()) {
      throw Refusal(
          message("no_snippets", "there are no snippets. `cmdq snippet add NAME TEXT` saves one."));
    }
    std::vector<std::vector<Styled>> rows;
    for (const outbox::Snippet& each : choices) {
      rows.push_back({{std::to_string(rows.size() + 1)}, {each.name, Style::bold}, {each.text}});
    }
    print_table(rows);
    print("\nN runs one   e N edits it first, for this run only", Style::dim);
    const auto [first, rest] = ask_for_order();
    if (first.empty()) {
      return;
    }
    const bool edits = first == "e" && !rest.empty();
    const std::string typed = edits ? rest : first + ' ' + rest;
    const auto number = text::parse_number<std::size_t>(text::trim(typed)).value_or(0);
    const outbox::Snippet chosen = number >= 1 && number <= choices.size()
                                       ? choices[number - 1]
                                       : pick_snippet(choices, typed);
    apply_snippet(context_, target_, chosen.text, edits);
  }

  void copy() {
    const Words choices{terminal_.conversation.path, resume_command_for(target_)};
    print_quoted("1  " + choices[0] + "\n2  " + choices[1]);
    const std::string chosen = ask("\nWhich to copy, or Enter to go back: ");
    if (chosen == "1" || chosen == "2") {
      tmux_for(context_, terminal_).copy(choices[chosen == "1" ? 0 : 1]);
    }
  }

  void diagnostics() {
    const tmux::Server tmux = tmux_for(context_, terminal_);
    const os::Path file =
        context_.paths().terminals() /
        (label(terminal_.id) + '-' + text::plain_word(text::rfc3339(now())) + ".txt");
    std::string report =
        os::run(cmdq({"--version"})).out + tmux.describe_clients(tmux_session(terminal_));
    for (const Words& words : {Words{"term", "list", "--json"}, Words{"held", "list", session_}}) {
      report += os::run(cmdq(words)).out;
    }
    os::write_file(file, report + '\n' + tmux.screen(tmux_session(terminal_)));
    print_quoted("Saved " + file.string());
    print("It holds what is on the screen, so read it before you share it.");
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

  static void page(const os::Finished& finished) {
    const std::string output = text::harmless(finished.out + finished.err);
    const std::string search_path = os::env("PATH").value_or("");
    const auto less = os::find_program("less", search_path);
    const auto pager = less ? less : os::find_program("more", search_path);
    if (!pager) {
      print_quoted(output);
      wait_for_enter();
      return;
    }
    const os::Fd input = os::file_holding(output);
    os::wait_for_exit(os::spawn({.argv = {*pager},
                                 .environment = os::current_environment(),
                                 .fds = {input.get(), STDOUT_FILENO, STDERR_FILENO},
                                 .lifetime = os::Lifetime::in_foreground}));
  }

  void paste_attachments(const std::string& numbers) {
    store::Store& store = context_.store();
    const Phase phase = store.find_terminal(terminal_.id).value_or(terminal_).phase;
    if (phase != Phase::idle && phase != Phase::working) {
      throw Refusal(message("dialog_is_open",
                            "Claude has a dialog open, which would take that for an answer."));
    }
    tmux_for(context_, terminal_)
        .paste(tmux_session(terminal_),
               with_attachments(numbers.empty() ? "[attach] " : "[attach:" + numbers + "] ",
                                store.attachments_of(terminal_.conversation.id), context_.paths()));
  }

  Context& context_;
  Terminal terminal_;
  live::Target target_;
  std::string session_;
};

}  // namespace

void run_panel(Context& context, const Terminal& terminal, const std::string& name) {
  const std::map<std::string, void (Panels::*)()> panels{{"bookmark", &Panels::bookmark},
                                                         {"history", &Panels::history},
                                                         {"attachments", &Panels::attachments},
                                                         {"snippets", &Panels::snippets},
                                                         {"copy", &Panels::copy},
                                                         {"diagnostics", &Panels::diagnostics}};
  if (!panels.contains(name)) {
    throw BadInput(message("no_such_panel", "there is no panel \"{}\".", name));
  }
  try {
    (Panels(context, terminal).*panels.at(name))();
  } catch (const std::exception& error) {
    note(error.what());  // The popup closes as soon as this process ends.
    Panels::wait_for_enter();
  }
}

}  // namespace cmdq::cli

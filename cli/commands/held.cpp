#include "api/plugin_messages.hpp"
#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using outbox::Verb;

constexpr const char* held_session_help = "A project's name, a session, a bookmark or a terminal";
constexpr const char* proposal_help = "As numbered by `cmdq held proposals`";

int parse_row(const std::string& word) {
  if (const auto row = text::parse_number<int>(text::trim(word))) {
    return *row;
  }
  throw BadInput(message("bad_row", "\"{}\" is not a number. `cmdq held` shows them.", word));
}

int show_outboxes(Invocation& in, const std::vector<app::OutboxView>& views) {
  return in.show(views, [&] {
    for (const auto& [conversation, outbox, waiting] : views) {
      in.out.line(os::short_path(conversation.path) + ", session " +
                      app::short_id(conversation.agent, conversation.session_id.value_or("")) +
                      (waiting.empty() ? "" : " (" + in.out.english(waiting) + ")"),
                  Style::bold);
      in.out.line("  " + text::join(describe_rows(outbox), "\n  "));
    }
    views.empty() ? in.out.line("Nothing is held.")
                  : in.out.advise("\n`cmdq held queue SESSION` makes tasks of a session's prompts.",
                                  Style::dim);
  });
}

int held_list(Invocation& in) {
  std::optional<std::string> session;
  in.optional("SESSION", "", session, held_session_help);
  in.parse();
  return show_outboxes(in, in.call(app::list_outboxes, session));
}

template <Verb verb>
int held_order(Invocation& in) {
  std::string session;
  std::vector<std::string> words;
  in.required("SESSION", session, held_session_help);
  in.rest("ROW", words, "As numbered by `cmdq held list`");
  in.parse();
  outbox::Order order{.verb = verb};
  std::ranges::transform(words, std::back_inserter(order.rows), parse_row);
  return show_outboxes(in, in.call(app::arrange_outbox, session, order));
}

int held_queue(Invocation& in) {
  std::string session;
  bool todo = false;
  in.required("SESSION", session, held_session_help);
  in.flag("--todo", todo, "Put them in To Do, where they never run by themselves");
  in.parse();
  const std::vector<app::TaskView> added = in.call(app::queue_outbox, session, todo);
  return in.show(added, [&] {
    if (added.empty()) {
      in.out.line("There was nothing to queue.");
    }
    for (const app::TaskView& view : added) {
      print_outcome(in.out, view);
    }
  });
}

int held_proposals(Invocation& in) {
  in.parse();
  const std::vector<outbox::Proposal> all = in.call(app::list_proposals);
  return in.show(all, [&] {
    for (const outbox::Proposal& each : all) {
      in.out.line(std::to_string(each.id) + ". For " + os::short_path(each.conversation.path) +
                      ", from " + each.sender,
                  Style::bold);
      in.out.line("   " + text::replace_all(text::trim(each.text), "\n", "\n   ") + '\n');
    }
    in.out.advise(all.empty()
                      ? "No message awaits your approval."
                      : "`cmdq held approve N` sends one, and `cmdq held reject N` drops it.");
  });
}

int held_approve(Invocation& in) {
  std::string which;
  in.required("N", which, proposal_help);
  in.parse();
  return show_sent(in, in.call(app::approve_proposal, which));
}

int held_reject(Invocation& in) {
  std::string which;
  in.required("N", which, proposal_help);
  in.parse();
  return in.show(in.call(app::reject_proposal, which), [&] { in.out.line("Dropped."); });
}

int held_sync(Invocation& in) {
  constexpr std::size_t max_report_bytes = std::size_t{16} << 20U;
  in.parse();
  const app::plugin::Report report =
      api::parse_plugin_report(os::read_up_to(STDIN_FILENO, max_report_bytes));
  in.out.data(
      api::dumped(api::plugin_reply_json(in.call(app::plugin::answer, report, ::getppid()))) +
      '\n');
  return exit_ok;
}

// Prints a byte at once and whenever an outbox has been changed from outside, until nobody reads.
int held_watch(Invocation& in) {
  in.parse();
  const os::Paths& paths = in.context().paths();
  paths.create_state_directories();
  os::make_private_directory(paths.outbox_bell().parent_path());
  const os::GrowthWatch bell;
  const os::Fd watched = bell.add(paths.outbox_bell());
  // The output becomes ready only when its other end is closed.
  do {
    bell.clear_events();
    in.out.data(".");
  } while (os::wait_for_any({bell.fd(), STDOUT_FILENO}, std::nullopt) == std::vector{bell.fd()});
  return exit_ok;
}

constexpr std::array held_actions{
    Command{"list", held_list, "List what is held, for one session or for all",
            "cmdq held list shop"},
    Command{"queue", held_queue, "Make session tasks of a session's held prompts",
            "cmdq held queue shop"},
    Command{"up", held_order<Verb::up>, "Move a row up", "cmdq held up shop 2"},
    Command{"down", held_order<Verb::down>, "Move a row down", "cmdq held down shop 1"},
    Command{"mv", held_order<Verb::mv>, "Move a row to another's place", "cmdq held mv shop 3 1"},
    Command{"now", held_order<Verb::now>, "Send a row into the running turn, or first",
            "cmdq held now shop 2"},
    Command{"rm", held_order<Verb::rm>, "Remove a row", "cmdq held rm shop 2"},
    Command{"clear", held_order<Verb::clear>, "Remove them all", "cmdq held clear shop"},
    Command{"send", held_order<Verb::send>, "Go on after a pause", "cmdq held send shop"},
    Command{"proposals", held_proposals, "List the messages that agents want to send",
            "cmdq held proposals"},
    Command{"approve", held_approve, "Send one of those", "cmdq held approve 1"},
    Command{"reject", held_reject, "Drop one of those", "cmdq held reject 1"},
    Command{"sync", held_sync, "Called by the plugin, not by you", "cmdq held sync < report.json"},
    Command{"watch", held_watch, "Called by the plugin, not by you", "cmdq held watch"},
};

}  // namespace

int held_command(Invocation& in) {
  return in.run_action(held_actions);
}

}  // namespace cmdq::cli

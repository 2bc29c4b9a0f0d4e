#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/live/documents.hpp"
#include "cli/live/plugin_link.hpp"
#include "cli/named_session.hpp"
#include "cli/permissions.hpp"
#include "cli/shell.hpp"
#include "cli/task_options.hpp"
#include "core/store/arrange.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using outbox::Outbox;
using outbox::Verb;

constexpr const char* held_session_help = "A project's name, a session, a bookmark or a terminal";

// A session that has ended can be named by its project too, while something is held for it.
live::Target named_target(Context& context, const std::string& typed) {
  std::vector<Addressee> choices = live_sessions(context);
  for (const Conversation& conversation : context.store().conversations_with_held_prompts()) {
    if (std::ranges::none_of(choices, [&](const Addressee& each) {
          return each.target.conversation.id == conversation.id;
        })) {
      choices.push_back(
          {.target = live::target_of(context.store(), conversation), .title = "(ended)"});
    }
  }
  if (const auto found = match(context, choices, typed)) {
    return found->target;
  }
  return find_named_session(context.store(), typed).target;
}

int parse_row(const std::string& word) {
  if (const auto row = text::parse_number<int>(text::trim(word))) {
    return *row;
  }
  throw BadInput(message("bad_row", "\"{}\" is not a number. `cmdq held` shows them.", word));
}

json::HeldIn view_of(Context& context, const live::Target& target, Outbox outbox) {
  std::string waiting = why_held(context, target, outbox);
  return {.conversation = target.conversation,
          .outbox = std::move(outbox),
          .waiting = std::move(waiting)};
}

int print_held(const Context& context, std::vector<json::HeldIn> views) {
  std::erase_if(views, [](const json::HeldIn& view) { return view.outbox.entries.empty(); });
  if (context.json) {
    json::print_held(views);
    return exit_ok;
  }
  for (const auto& [conversation, outbox, waiting] : views) {
    print(short_path(conversation.path) + ", session " +
              short_id(Agent::claude, conversation.session_id.value_or("")) +
              (waiting.empty() ? "" : " (" + waiting + ")"),
          Style::bold);
    print_quoted("  " + text::join(describe_rows(outbox), "\n  "));
  }
  print(views.empty() ? "Nothing is held."
                      : "\n`cmdq held queue SESSION` makes tasks of a session's prompts.",
        views.empty() ? Style::plain : Style::dim);
  return exit_ok;
}

int list_held(Context& context, Arguments& arguments) {
  std::optional<std::string> session;
  arguments.optional("SESSION", "", session, held_session_help);
  arguments.parse();
  store::Store& store = context.store();
  std::vector<json::HeldIn> views;
  for (const Conversation& conversation :
       session ? std::vector{named_target(context, *session).conversation}
               : store.conversations_with_held_prompts()) {
    views.push_back(
        view_of(context, {.conversation = conversation}, load_outbox(store, conversation)));
  }
  return print_held(context, std::move(views));
}

template <Verb verb>
int arrange(Context& context, Arguments& arguments) {
  std::string session;
  std::vector<std::string> words;
  arguments.required("SESSION", session, held_session_help);
  arguments.rest("ROW", words, "As numbered by `cmdq held list`");
  arguments.parse();
  outbox::Order order{.verb = verb};
  std::ranges::transform(words, std::back_inserter(order.rows), parse_row);
  live::Target target = named_target(context, session);
  Outbox outbox =
      change_outbox(context, target, [&](Outbox& changed) { carry_out(changed, order, now()); });
  return print_held(context, {view_of(context, target, std::move(outbox))});
}

int queue(Context& context, Arguments& arguments) {
  std::string session;
  bool todo = false;
  arguments.required("SESSION", session, held_session_help);
  arguments.flag("--todo", todo, "Put them in To Do, where they never run by themselves");
  arguments.parse();
  refuse_inside_an_agent();
  live::Target target = named_target(context, session);
  check_resumable(target);
  transcript_of(context.store(), target);
  Task task{.conversation = target.conversation,
            .targets_session = true,
            .status = todo ? Status::todo : Status::queued};
  record_shell(task);
  context.require_config();
  agree_on_permissions(context, task);
  const auto shell = this_shell(context, task.conversation.path);

  std::vector<TaskView> added;
  Outbox outbox;
  context.edit([&](store::Store& store) {
    outbox = load_outbox(store, target.conversation);
    std::vector<outbox::EntryId> moved;
    std::vector<Task> tasks;
    for (const outbox::Entry& entry : outbox.entries) {
      if (entry.delivery == outbox::Delivery::waiting) {
        task.prompt = as_prompt(entry);
        task.created_at = now();
        tasks.push_back(store.task(add_task(store, task, std::nullopt).id));
        give_shell(store, tasks.back(), shell);
        moved.push_back(entry.id);
      }
    }
    confirm(outbox, moved);
    save_outbox(store, target, outbox);
    added = explain(context, std::move(tasks), BrokerState::running);
  });
  ring_plugins(context.paths());
  if (!outbox.entries.empty()) {
    note("what may have been sent already stays held. `cmdq held send` marks it as unsent.");
  }
  if (context.json) {
    json::print_tasks(added);
  } else if (added.empty()) {
    print("There was nothing to queue.");
  } else {
    std::ranges::for_each(added, print_outcome);
  }
  return exit_ok;
}

outbox::Proposal named_proposal(store::Store& store, const std::string& typed) {
  std::vector<std::string> ids;
  for (outbox::Proposal& proposal : store.proposals()) {
    if (ids.emplace_back(std::to_string(proposal.id)) == text::trim(typed)) {
      return std::move(proposal);
    }
  }
  throw BadInput(message("no_such_proposal", "there is no proposal {}. {}", typed,
                         ids.empty()
                             ? message("none_waiting", "None is waiting.")
                             : message("there_are", "There are: {}.", text::join(ids, ", "))));
}

int proposals(Context& context, Arguments& arguments) {
  arguments.parse();
  const std::vector<outbox::Proposal> all = context.store().proposals();
  if (context.json) {
    json::print_proposals(all);
    return exit_ok;
  }
  for (const outbox::Proposal& each : all) {
    print(std::to_string(each.id) + ". For " + short_path(each.conversation.path) + ", from " +
              each.sender,
          Style::bold);
    print_quoted("   " + text::replace_all(text::trim(each.text), "\n", "\n   ") + '\n');
  }
  print(all.empty() ? "No message awaits your approval."
                    : "`cmdq held approve N` sends one, and `cmdq held reject N` drops it.");
  return exit_ok;
}

int approve(Context& context, Arguments& arguments) {
  std::string typed;
  arguments.required("N", typed, "As numbered by `cmdq held proposals`");
  arguments.parse();
  const outbox::Proposal proposal = named_proposal(context.store(), typed);
  live::Target target = live::target_of(context.store(), proposal.conversation);
  report_sent(context, target,
              send_to(context, target, {.text = proposal.text, .source = outbox::Source::told},
                      [&](store::Store& store) { store.erase(named_proposal(store, typed)); }));
  return exit_ok;
}

int reject(Context& context, Arguments& arguments) {
  std::string typed;
  arguments.required("N", typed, "As numbered by `cmdq held proposals`");
  arguments.parse();
  refuse_inside_an_agent();
  context.edit_quietly([&](store::Store& store) { store.erase(named_proposal(store, typed)); });
  if (context.json) {
    json::print_proposals(context.store().proposals());
  } else {
    print("Dropped.");
  }
  return exit_ok;
}

int sync(Context& context, Arguments& arguments) {
  constexpr std::size_t max_report_bytes = std::size_t{16} << 20U;
  arguments.parse();
  refuse_inside_an_agent();
  print_reply(plugin::answer(
      context, plugin::parse_report(os::read_up_to(STDIN_FILENO, max_report_bytes)), ::getppid()));
  return exit_ok;
}

int watch(Context& context, Arguments& arguments) {
  arguments.parse();
  plugin::relay_bell(context.paths());
  return exit_ok;
}

constexpr std::array held_actions{
    Command{"list", list_held, "List what is held, for one session or for all",
            "cmdq held list shop"},
    Command{"queue", queue, "Make session tasks of a session's held prompts",
            "cmdq held queue shop"},
    Command{"up", arrange<Verb::up>, "Move a row up", "cmdq held up shop 2"},
    Command{"down", arrange<Verb::down>, "Move a row down", "cmdq held down shop 1"},
    Command{"mv", arrange<Verb::mv>, "Move a row to another's place", "cmdq held mv shop 3 1"},
    Command{"now", arrange<Verb::now>, "Send a row into the running turn, or first",
            "cmdq held now shop 2"},
    Command{"rm", arrange<Verb::rm>, "Remove a row", "cmdq held rm shop 2"},
    Command{"clear", arrange<Verb::clear>, "Remove them all", "cmdq held clear shop"},
    Command{"send", arrange<Verb::send>, "Go on after a pause", "cmdq held send shop"},
    Command{"proposals", proposals, "List the messages that agents want to send",
            "cmdq held proposals"},
    Command{"approve", approve, "Send one of those", "cmdq held approve 1"},
    Command{"reject", reject, "Drop one of those", "cmdq held reject 1"},
    Command{"sync", sync, "Called by the plugin, not by you", "cmdq held sync < report.json"},
    Command{"watch", watch, "Called by the plugin, not by you", "cmdq held watch"},
};

}  // namespace

int held_command(Context& context, Arguments& arguments) {
  return run_action(context, arguments, held_actions);
}

}  // namespace cmdq::cli

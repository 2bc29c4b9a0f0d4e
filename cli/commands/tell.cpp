
#include "cli/commands/commands.hpp"
#include "cli/live/documents.hpp"
#include "cli/named_session.hpp"
#include "cli/prompt_input.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void print_sessions(Context& context, const std::vector<Addressee>& sessions) {
  if (context.json) {
    json::print_live_sessions(sessions);
    return;
  }
  std::vector<std::vector<Styled>> rows{headings({"NAME", "SESSION", "STATE", "TITLE"})};
  for (const Addressee& each : sessions) {
    rows.push_back({{each.project()},
                    {short_id(Agent::claude, session_id_of(each.target))},
                    each.describe_state(),
                    {each.title}});
  }
  if (sessions.empty()) {
    print("No live session. cmdq sees its own terminals, and those that start after `cmdq setup`.");
  } else {
    print_table(rows);
  }
  if (const std::size_t count = context.store().proposals().size(); count > 0) {
    print("\nAgents have proposed " + text::count_of(count, "message") +
          ": `cmdq held proposals`.");
  }
}

std::string describe_sender() {
  return std::string(inside_a_run() ? "a queued task" : "an agent") + " in " +
         short_path(std::filesystem::current_path());
}

void propose(Context& context, const Addressee& to, const std::string& words) {
  outbox::Proposal proposal{.sender = describe_sender(), .at = now(), .text = words};
  context.edit(
      [&](store::Store& store) {
        if (store.proposals().size() >= outbox::max_entries) {
          throw Refusal(message("too_many_proposals",
                                "{} messages await approval already, which is the limit.",
                                outbox::max_entries));
        }
        proposal.conversation = stored_conversation(
            store, live::target_of(store, to.target.home, session_id_of(to.target),
                                   to.target.conversation.path));
        store.insert(proposal);
        store.insert(Event{
            .at = now(),
            .kind = EventKind::needs_input,
            .path = proposal.conversation.path,
            .title =
                message("proposal_waits", "A message for {} awaits your approval", to.project()),
            .detail = message("see_inbox", "{} — `cmdq inbox`", text::opening_line(words, 200))});
      },
      Allowed::also_inside_a_run);
  if (context.json) {
    json::print_proposed(proposal);
  } else {
    print("Stored as proposal " + std::to_string(proposal.id) +
          ". It is not sent until the person approves it, with `cmdq held approve " +
          std::to_string(proposal.id) + "` in their own shell.");
  }
}

}  // namespace

int tell_command(Context& context, Arguments& arguments) {
  std::optional<std::string> name;
  arguments.optional("NAME", "", name,
                     "A project's name, a session or a terminal; leave it out for a list");
  const PromptInput input(arguments, "MESSAGE");
  arguments.parse();
  std::vector<Addressee> sessions = live_sessions(context);
  if (!name && !input.is_given()) {
    print_sessions(context, sessions);
    return exit_ok;
  }
  for (Addressee& each : all_terminals(context)) {
    if (each.terminal && each.terminal->phase == Phase::waiting_limit) {
      sessions.push_back(std::move(each));  // It gets the message once it has been reopened.
    }
  }
  Addressee to = pick(context, sessions, name.value_or(""), "live session");
  const std::string words = input.read();
  if (inside_an_agent()) {
    propose(context, to, words);
  } else {
    report_sent(context, to.target,
                send_to(context, to.target, {.text = words, .source = outbox::Source::told}));
  }
  return exit_ok;
}

}  // namespace cmdq::cli

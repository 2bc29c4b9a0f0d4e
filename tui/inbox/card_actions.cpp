#include "tui/inbox/card_actions.hpp"

#include "app/tasks/tasks.hpp"
#include "app/transcripts/transcripts.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"
#include "tui/reader.hpp"
#include "tui/task_actions.hpp"

namespace cmdq::tui {
namespace {

void ask_aside(Ui& ui, const std::string& session) {
  const Request request{
      .title = ui.say("Side question"),
      .hint = ui.say("A fork of the session answers, and the session never hears of it."),
      .kind = Answer::text};
  ask_for(ui, request, [&ui, session](const std::string& question) {
    ui.tell(ui.say("Asking the model…"), Tone::dim);
    Call asking =
        call(app::ask_aside, session, question).then([&ui, question](const app::Progress& answer) {
          ui.messages.clear();
          open_reader(ui, text::opening_line(question, 60), answer.summary, Format::markdown);
        });
    asking.may_be_cut_off = true;
    ui.run(asking);
  });
}

void open_shell(Ui& ui, const std::string& directory) {
  ui.run_in_front([directory](app::Context& context) {
    os::run_in_foreground({.argv = {context.caller.variable("SHELL").value_or("/bin/sh")},
                           .environment = context.caller.environment,
                           .directory = directory,
                           .fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}});
  });
}

}  // namespace

Offers side_offers(Ui& ui, const inbox::Card& card) {
  const auto task = card.task ? app::possibilities_for(ui.context(), *card.task) : std::nullopt;
  const Agent agent = task ? task->task.conversation.agent : Agent::claude;
  const bool is_of_a_session = !card.task && card.session_id;
  const auto telling = [&ui](const TypedCall<Message>& what) {
    ui.run(what.then([&ui](const Message& outcome) { ui.tell(ui.say(outcome)); }));
  };
  Offers all;
  if (card.session_id && traits_of(agent).has_terminals) {
    all.push_back(
        {"?", ui.say("Ask"), [&ui, session = *card.session_id] { ask_aside(ui, session); }});
  }
  all.push_back(
      {"!", ui.say("Shell"),
       [&ui, path = task ? task->task.conversation.path : card.path] { open_shell(ui, path); }});
  if (is_of_a_session || (task && task->can_edit)) {
    all.push_back({"m", ui.say("Model"), [&ui, agent, telling, id = card.id] {
                     pick_model(ui, agent, [telling, id](const std::string& model) {
                       telling(call(app::change_model_at, id, model));
                     });
                   }});
  }
  if (is_of_a_session || (task && task->can_merge)) {
    all.push_back({"p", ui.say("Pull request"), [&ui, telling, id = card.id] {
                     ask_yes_or_no(
                         ui, ui.say("Have its work pushed, and a pull request opened?"),
                         [telling, id] { telling(call(app::ask_for_pull_request_at, id)); });
                   }});
  }
  return all;
}

}  // namespace cmdq::tui

#include "tui/marked_actions.hpp"

#include "app/landing/landing.hpp"
#include "app/tasks/tasks.hpp"
#include "tui/dialogs.hpp"
#include "tui/landing_actions.hpp"

namespace cmdq::tui {

Offers offers_for_marked(Ui& ui, const std::set<TaskId>& marked, const Handler& unmark) {
  using Change = std::function<void(app::Context&, TaskId)>;
  const std::vector<TaskId> ids(marked.begin(), marked.end());
  const auto for_each = [&ui, ids, unmark](const Change& change) -> Handler {
    const Work work = [ids, change](app::Context& context) {
      for (const TaskId id : ids) {
        try {
          change(context, id);
        } catch (const std::exception& error) {
          context.notice(why(error));
        }
      }
    };
    return [&ui, work, unmark] {
      unmark();
      ui.run({work});
    };
  };
  const auto asking = [&ui, count = std::to_string(ids.size())](Action action, const Handler& run) {
    const std::string question =
        ui.say("{}: all {} that are marked?", ui.say(config::shortcut_for(action).label), count);
    return ui.offer(action, [&ui, question, run] { ask_yes_or_no(ui, question, run); });
  };
  const Change discard = [](app::Context& context, TaskId id) {
    context.caller.agrees_to_everything = true;
    context.notice(app::discard_task(context, id, false).outcome());
  };
  return {ui.offer(Action::promote, for_each(app::promote_task)),
          asking(Action::park, for_each(app::park_task)),
          ui.offer(Action::retry, for_each([](app::Context& context, TaskId id) {
                     app::retry_task(context, id, {}, false);
                   })),
          ui.offer(Action::accept, for_each(app::accept_task)),
          asking(Action::merge,
                 [&ui, ids, unmark] {
                   unmark();
                   merge_in_turn(ui, ids);
                 }),
          asking(Action::discard, for_each(discard)),
          asking(Action::cancel, for_each(app::cancel_task)),
          asking(Action::remove, for_each([](app::Context& context, TaskId id) {
                   app::remove_task(context, id, false);
                 }))};
}

}  // namespace cmdq::tui

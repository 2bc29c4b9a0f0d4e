#include "tui/backlog_panels.hpp"

#include "api/plans.hpp"
#include "app/sessions/naming.hpp"
#include "core/text/recurrence.hpp"
#include "core/text/text.hpp"
#include "tui/list_panel.hpp"
#include "tui/task_extras.hpp"

namespace cmdq::tui {
namespace {

using WithSpec = std::function<void(const app::TaskSpec&)>;

// The options of `add`, until the person goes on.
void ask_for_options(Ui& ui, const std::string& folder, const Extras& extras,
                     const WithSpec& go_on) {
  std::vector<Choice> choices = choices_for(
      ui, extras,
      [&ui, folder, go_on](const Extras& changed) { ask_for_options(ui, folder, changed, go_on); });
  choices.insert(choices.begin(), {ui.say("Go on"), [folder, extras, go_on] {
                                     app::TaskSpec spec{.target = {.directory = folder}};
                                     extras.put_into(spec, Agent::claude, {});
                                     go_on(spec);
                                   }});
  choose(ui, ui.say("Options"), std::move(choices));
}

void ask_for_routine(Ui& ui, const std::string& folder) {
  const Request when{
      .title = ui.say("How often?"),
      .hint = ui.say("Such as daily, weekdays 02:00, mon 09:00, 6h or a cron expression.")};
  ask_for(ui, when, [&ui, folder](const std::string& every) {
    text::Recurrence(every).next_after(now(), now());  // It throws while the dialog is still open.
    ask_for_options(ui, folder, {}, [&ui, every](const app::TaskSpec& options) {
      ask_and_run(ui, {.title = ui.say("What should it do?"), .kind = Answer::text},
                  [options, every](const std::string& prompt) {
                    app::TaskSpec spec = options;
                    spec.prompt = prompt;
                    return call(app::add_routine, spec, every);
                  });
    });
  });
}

Row routine_row(Ui& ui, const app::RoutineView& view) {
  const Routine& routine = view.routine;
  const std::string name = label(routine.id);
  const auto running = [&ui](const Call& what) -> Handler { return [&ui, what] { ui.run(what); }; };
  const std::string last = view.last_status ? " · " + label(routine.last_task.value_or(TaskId{})) +
                                                  ' ' + ui.say(title_of(*view.last_status))
                                            : "";
  return {
      .id = name,
      .left = {{routine.every + "  ", Tone::accent}, text::opening_line(routine.prompt, 200)},
      .right = {{routine.is_paused ? ui.say("paused") : ui.time_of(routine.next_at),
                 routine.is_paused ? Tone::warning : Tone::dim}},
      .note = os::short_path(routine.project) + last,
      .offers = {ui.offer(Action::run, running(call(app::run_routine, name)), ui.say("Run")),
                 routine.is_paused
                     ? Offer{"p", ui.say("Resume"), running(call(app::resume_routine, name))}
                     : Offer{"p", ui.say("Pause"), running(call(app::pause_routine, name))},
                 ui.offer(Action::remove, [&ui, remove = running(call(app::remove_routine, name))] {
                   ask_yes_or_no(ui, ui.say("Delete this routine? Its tasks stay."), remove);
                 })}};
}

Call telling_of(Ui& ui, const TypedCall<app::Imported>& importing) {
  return importing.then(
      [&ui](const app::Imported& imported) {
        ui.tell(imported.added.empty()
                    ? ui.say("Nothing is new.")
                    : ui.say("Added {}, tagged {}.", ui.say(counted(imported.added.size(), "task")),
                             imported.tag));
      },
      Wait::until_done);
}

void import_file(Ui& ui, const std::string& folder, bool queues) {
  ask_for(
      ui, {.title = ui.say("A Markdown or JSON plan"), .kind = Answer::file, .base = folder},
      [&ui, folder, queues](const std::string& typed) {
        const std::string file = folder / os::expand_home(std::string(text::trim(typed)));
        const auto bytes = std::filesystem::is_regular_file(file)
                               ? os::read_file(file, app::max_plan_bytes + 1)
                               : std::nullopt;
        if (!bytes) {
          throw std::invalid_argument(ui.say("There is no file {}.", os::short_path(file)));
        }
        ask_for_options(
            ui, folder, {}, [&ui, file, words = *bytes, queues](const app::TaskSpec& options) {
              ui.run(telling_of(ui, call(api::import_text, file, words,
                                         app::ImportSpec{.options = options, .queue = queues})));
            });
      });
}

void import_issues(Ui& ui, const std::string& folder) {
  ask_for(ui, {.title = ui.say("The issues' label")}, [&ui, folder](const std::string& label) {
    const auto importing = [folder, label](app::Context& context) {
      const app::ImportSpec spec{.options = {.target = {.directory = folder}}};
      return app::import_backlog(context, app::read_issues(context, spec, {label}, {}), spec);
    };
    ui.run(telling_of(ui, call(importing)));
  });
}

}  // namespace

void open_routines(Ui& ui, const std::string& folder) {
  const auto load = [&ui] {
    std::vector<Row> rows;
    for (const app::RoutineView& view : app::list_routines(ui.context())) {
      rows.push_back(routine_row(ui, view));
    }
    return rows;
  };
  open_list(ui,
            {.title = ui.say("Routines"),
             .when_empty = ui.say("A routine queues a fresh task at set times. {} adds one.",
                                  key_label(ui.key_of(Action::add))),
             .load = load,
             .offers = {ui.offer(Action::add, [&ui, folder] { ask_for_routine(ui, folder); })}});
}

void ask_for_import(Ui& ui, const std::string& folder) {
  choose(ui, ui.say("Import"),
         {{ui.say("A plan, into To Do"), [&ui, folder] { import_file(ui, folder, false); }},
          {ui.say("A plan, into the queue"), [&ui, folder] { import_file(ui, folder, true); }},
          {ui.say("GitHub issues, into To Do"), [&ui, folder] { import_issues(ui, folder); }}});
}

}  // namespace cmdq::tui

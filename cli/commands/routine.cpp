#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

std::string parse_with_routine(Invocation& in) {
  std::string name;
  in.required("ROUTINE", name, "As R3 or 3");
  in.parse();
  return name;
}

int list_routines_action(Invocation& in) {
  in.parse();
  const std::vector<app::RoutineView> views = in.call(app::list_routines);
  return in.show(views, [&] {
    views.empty() ? in.out.line(in.out.advice(
                        "No routines. `cmdq add --every 'weekdays 02:00' PROMPT` makes one."))
                  : print_routines(in.out, views);
  });
}

template <app::RoutineView (*change)(app::Context&, const std::string&)>
int change_routine_action(Invocation& in) {
  const app::RoutineView view = in.call(change, parse_with_routine(in));
  return in.show(view, [&] { print_routines(in.out, {view}); });
}

int remove_routine_action(Invocation& in) {
  const app::RoutineView view = in.call(app::remove_routine, parse_with_routine(in));
  return in.show(view,
                 [&] { in.out.line("Deleted " + label(view.routine.id) + ". Its tasks stay."); });
}

int run_routine_action(Invocation& in) {
  return show_task(in, in.call(app::run_routine, parse_with_routine(in)));
}

constexpr std::array routine_actions{
    Command{"list", list_routines_action, "List the routines, and when each is next due",
            "cmdq routine list"},
    Command{"pause", change_routine_action<app::pause_routine>, "Have it make no tasks",
            "cmdq routine pause R3"},
    Command{"resume", change_routine_action<app::resume_routine>,
            "Have it go on from its next time", "cmdq routine resume R3"},
    Command{"run", run_routine_action, "Queue a task of it now", "cmdq routine run R3"},
    Command{"rm", remove_routine_action, "Delete it; its tasks stay", "cmdq routine rm R3"}};

}  // namespace

void print_routines(const Printer& out, const std::vector<app::RoutineView>& views) {
  Table rows{headings({"ID", "EVERY", "NEXT", "LAST", "PROJECT", "TASK"})};
  for (const auto& [routine, status] : views) {
    const std::string paused = routine.failures >= failures_that_pause_a_routine
                                   ? "paused, as it keeps failing"
                                   : "paused";
    rows.push_back(
        {{label(routine.id)},
         {routine.every},
         {routine.is_paused ? paused : text::describe_time(routine.next_at, now()).english(),
          routine.is_paused ? Style::yellow : Style::plain},
         {status ? label(routine.last_task.value_or(TaskId{})) + ' ' + title_of(*status).english()
                 : ""},
         {text::fit(os::Path(routine.project).filename().native(), 20)},
         {text::opening_line(routine.prompt, 120)}});
  }
  out.table(std::move(rows));
}

int routine_command(Invocation& in) {
  return in.run_action(routine_actions);
}

}  // namespace cmdq::cli

#include "tui/landing_actions.hpp"

#include "app/landing/landing.hpp"
#include "tui/reader.hpp"

namespace cmdq::tui {
namespace {

// A check can take minutes, so this says that it has begun.
void run_slow(Ui& ui, const Call& what) {
  ui.tell(ui.say("Working on it. The result will show here."));
  ui.run(what);
}

void merge(Ui& ui, TaskId id, const app::MergeSpec& spec) {
  run_slow(ui, ui.telling(call(app::merge_task, id, spec)));
}

void show_train(Ui& ui, const std::vector<app::Merge>& train) {
  std::string lines;
  for (const app::Merge& each : train) {
    lines += ui.say(each.outcome()) + '\n';
  }
  open_reader(
      ui, ui.say("Landing"),
      train.empty() ? ui.say(message("nothing_is_ready", "Nothing is ready to merge.")) : lines,
      Format::raw);
}

}  // namespace

void ask_to_merge(Ui& ui, const Task& task) {
  const Worktree tree = task.conversation.worktree.value_or(Worktree());
  ask_yes_or_no(ui,
                tree.target ? ui.say("Merge {} into {}?", tree.branch, *tree.target)
                            : ui.say("Merge {} into your checkout?", tree.branch),
                [&ui, id = task.id] { merge(ui, id, {}); });
}

void merge_in_turn(Ui& ui, const std::vector<TaskId>& ids) {
  run_slow(ui, call(app::merge_tasks, ids, app::MergeSpec{.fix = true})
                   .then([&ui](const std::vector<app::Merge>& train) { show_train(ui, train); }));
}

std::vector<Choice> ways_to_land(Ui& ui, const app::Possibilities& possible) {
  const TaskId id = possible.task.id;
  std::vector<Choice> ways;
  const auto add = [&](bool applies, const std::string& title, const Call& what) {
    if (applies) {
      ways.push_back({title, [&ui, what] { run_slow(ui, what); }});
    }
  };
  const auto merging = [&](const app::MergeSpec& spec) {
    return ui.telling(call(app::merge_task, id, spec));
  };
  add(possible.can_merge, ui.say("Merge, and have its agent repair what fails"),
      merging({.fix = true}));
  for (const Agent agent : all_agents) {
    add(possible.can_merge, ui.say("Merge after a review by {}", std::string(title_of(agent))),
        merging({.fix = true, .reviewer = std::string(name_of(agent))}));
  }
  add(possible.can_merge, ui.say("Merge without the check"), merging({.no_check = true}));
  add(possible.can_merge, ui.say("Push it, and open or update its pull request"),
      ui.telling(call(app::open_pull_request, id, false)));
  add(possible.can_follow_up, ui.say("Give its agent the pull request's feedback"),
      ui.telling(call(app::follow_up_pull_request, id)));
  add(possible.can_discard, ui.say("Discard its work"),
      ui.telling(call(app::discard_task, id, false)));
  add(possible.can_undo, ui.say("Undo its work"), ui.telling(call(app::undo_task, id, false)));
  add(possible.can_restore, ui.say("Restore its work"), ui.telling(call(app::restore_task, id)));
  return ways;
}

std::vector<Choice> landing_controls(Ui& ui, const std::optional<std::string>& project) {
  const Handler merge_all = [&ui, project] {
    const auto landing = [project](app::Context& context) {
      app::notice_landings(context);
      return project ? app::merge_ready_tasks(context, project, {.fix = true})
                     : app::merge_tasks(context, app::ready_tasks(context, {}), {.fix = true});
    };
    run_slow(ui, call(landing).then(
                     [&ui](const std::vector<app::Merge>& train) { show_train(ui, train); }));
  };
  std::vector<Choice> choices{
      {ui.say("Merge all that is ready, and repair what fails"), merge_all}};
  if (project) {
    choices.push_back(
        {ui.say("Find this project's check and set-up"), [&ui, project] {
           run_slow(
               ui,
               call(app::try_project_setup, project).then([&ui](const app::ProjectSetup& setup) {
                 ui.run(ui.telling(call(app::save_project_setup, setup)));
               }));
         }});
  }
  return choices;
}

}  // namespace cmdq::tui

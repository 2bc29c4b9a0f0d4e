#include "app/input.hpp"
#include "cli/invocation.hpp"

namespace cmdq::cli {

int merge_command(Invocation& in) {
  app::MergeSpec spec;
  bool all = false;
  std::optional<std::string> directory;
  app::Selection selection;
  in.flag("--all", all, "All that are ready in this repository; outside one, in every project");
  in.optional("-C,--repo", "DIR", directory, "With --all, those of this project");
  api::declare_merge(in, spec);
  in.optional("--tag", "TAG", selection.tag, "All that are ready and have this tag");
  in.rest("ID", selection.words, "The tasks, as 12 or 3-9, in the order in which they are to land");
  in.parse();
  if ((all || selection.tag) == !selection.words.empty() ||
      (directory && (!all || selection.tag))) {
    throw BadInput(message("ids_or_all",
                           "say what to merge in one way: task ids, --tag TAG, or --all. -C DIR "
                           "limits --all to one project."));
  }
  if (selection.is_one_id()) {
    const app::Merge merge =
        in.call(app::merge_task, app::parse_task_id(selection.words.front()), spec);
    return in.show(merge, [&] { in.out.say(merge.outcome()); });
  }

  const std::vector<app::Merge> train = [&] {
    if (selection.tag) {
      return in.call(app::merge_tagged_tasks, *selection.tag, spec);
    }
    return all ? in.call(app::merge_ready_tasks, directory, spec)
               : in.call(app::merge_tasks, in.call(app::select_tasks, selection), spec);
  }();
  in.show(train, [&] {
    for (const app::Merge& merge : train) {
      in.out.say(merge.outcome(), merge.obstacle.empty() ? Style::plain : Style::yellow);
    }
    if (train.empty()) {
      in.out.say(message("nothing_is_ready", "Nothing is ready to merge."));
    }
  });
  const auto has_failed = [](const app::Merge& merge) {
    return !merge.obstacle.empty() && !merge.is_queued;
  };
  return std::ranges::any_of(train, has_failed) ? exit_failed : exit_ok;
}

}  // namespace cmdq::cli

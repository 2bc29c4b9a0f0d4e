#include "app/input.hpp"
#include "cli/invocation.hpp"

namespace cmdq::cli {

int merge_command(Invocation& in) {
  app::MergeSpec spec;
  bool all = false;
  std::optional<std::string> directory;
  std::vector<std::string> words;
  in.flag("--all", all, "All that are ready in this repository; outside one, in every project");
  in.optional("-C,--repo", "DIR", directory, "With --all, those of this project");
  api::declare_merge(in, spec);
  in.rest("ID", words, "The tasks, in the order in which they are to land");
  in.parse();
  if (all == !words.empty() || (directory && !all)) {
    throw BadInput(
        message("ids_or_all", "name the tasks to merge, or give --all, with -C DIR if you like."));
  }
  std::vector<TaskId> ids;
  std::ranges::transform(words, std::back_inserter(ids), app::parse_task_id);
  if (ids.size() == 1) {
    const app::Merge merge = in.call(app::merge_task, ids.front(), spec);
    return in.show(merge, [&] { in.out.say(merge.outcome()); });
  }

  const std::vector<app::Merge> train =
      all ? in.call(app::merge_ready_tasks, directory, spec) : in.call(app::merge_tasks, ids, spec);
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

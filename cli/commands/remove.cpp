#include <algorithm>

#include "cli/attaching.hpp"
#include "cli/commands/commands.hpp"
#include "cli/images.hpp"
#include "cli/json_output.hpp"
#include "cli/watcher.hpp"
#include "core/store/operations.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void clear_up(Context& context, const store::Leftovers& leftovers) {
  for (const RunId run : leftovers.runs) {
    context.paths().run(number(run)).remove_logs();
  }
  remove_images(context.paths(), leftovers.images);
  delete_unused_copies(context);
  if (leftovers.attachments > 0) {
    note("deleted " + text::count_of(leftovers.attachments, "attachment") +
         " that no task or bookmark refers to any more.");
  }
}

}  // namespace

int rm_command(Context& context, Arguments& arguments) {
  const TaskId id = arguments.parse_with_task_id();
  store::Leftovers leftovers;
  context.edit([&](store::Store& store) { leftovers = remove_task(store, id); });
  clear_up(context, leftovers);
  wait_for_stopped_runs(context, leftovers.tasks);
  if (context.json) {
    json::print_removed(id, {leftovers.tasks.begin() + 1, leftovers.tasks.end()});
  } else {
    std::vector<std::string> labels(leftovers.tasks.size());
    std::ranges::transform(leftovers.tasks, labels.begin(),
                           [](TaskId each) { return label(each); });
    print("Deleted " + text::join(labels, ", ") + ".");
  }
  return exit_ok;
}

int clean_command(Context& context, Arguments& arguments) {
  std::optional<std::string> directory;
  arguments.optional("-C,--repo", "DIR", directory, "Only this project's");
  arguments.parse();
  const auto path = directory ? std::optional(parse_past_directory(*directory)) : std::nullopt;

  store::Leftovers leftovers;
  context.edit([&](store::Store& store) { leftovers = remove_finished_tasks(store, path); });
  clear_up(context, leftovers);
  if (context.json) {
    json::print_cleaned(leftovers.tasks);
  } else {
    print("Deleted " + text::count_of(leftovers.tasks.size(), "finished task") + ".");
  }
  return exit_ok;
}

}  // namespace cmdq::cli

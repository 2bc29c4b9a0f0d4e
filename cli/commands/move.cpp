#include "app/input.hpp"
#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int move_command(Invocation& in) {
  PlaceOptions place;
  in.flag("--top", place.top, "First among those of its priority");
  in.flag("--bottom", place.bottom, "Last among them");
  in.optional("--before", "ID", place.before, "Just before this task");
  in.optional("--after", "ID", place.after, "Just after this task");
  const TaskId id = in.parse_with_task_id();
  if (!place.is_one()) {
    throw BadInput(
        message("one_place", "give one of --top, --bottom, --before ID and --after ID."));
  }
  const auto& word = place.anchor();
  return show_task(in, in.call(app::move_task, id, place.side(),
                               word ? std::optional(app::parse_task_id(*word)) : std::nullopt));
}

}  // namespace cmdq::cli

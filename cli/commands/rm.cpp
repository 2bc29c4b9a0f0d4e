#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

int rm_command(Invocation& in) {
  bool is_forced = false;
  in.flag("--force", is_forced, force_help);
  // Or the queue would start the next while its predecessor is being deleted.
  return for_each_selected(in, parse_with_selection(in), Order::last_first, [&](TaskId id) {
    const app::Removal removal = in.call(app::remove_task, id, is_forced);
    std::vector<std::string> labels;
    std::ranges::transform(removal.tasks, std::back_inserter(labels),
                           [](TaskId each) { return label(each); });
    if (!in.json) {
      in.out.line("Deleted " + text::join(labels, ", ") + ".");
    }
    return api::JsonWriter::of(removal);
  });
}

}  // namespace cmdq::cli

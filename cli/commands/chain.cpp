#include "app/input.hpp"
#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int chain_command(Invocation& in) {
  std::string under;
  in.required_option("--under", "ID", under, "The parent, or the sibling to follow");
  const TaskId id = in.parse_with_task_id();
  return show_chain(in, in.call(app::chain_task, id, app::parse_task_id(under)));
}

}  // namespace cmdq::cli

#include "app/input.hpp"
#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"

namespace cmdq::cli {

int reply_command(Invocation& in) {
  std::string word;
  in.required("ID", word, "The task, as 12 or '#12'");
  const TextInput input(in, "TEXT");
  in.parse();
  const TaskId id = app::parse_task_id(word);
  return show_task(in, in.call(app::reply_to_task, id, input.read()));
}

}  // namespace cmdq::cli

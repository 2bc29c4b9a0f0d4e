#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"

namespace cmdq::cli {

int edit_command(Invocation& in) {
  app::TaskSpec spec;
  const TextInput prompt(in, "--prompt");
  api::declare_task_edit(in, spec);
  take_account_flags(in, spec.target);
  const TaskId id = in.parse_with_task_id();
  spec.prompt = prompt.read_if_given();
  if (spec != app::TaskSpec()) {
    return show_task(in, in.call(app::edit_task, id, spec));
  }

  const Task before = in.call(app::editable_task, id);
  if (!has_editor()) {
    throw BadInput(
        message("no_editor_for_prompt",
                "there is no terminal for an editor. Give --prompt TEXT, or other options."));
  }
  app::TaskView view;
  edit_text(
      in, "prompt-" + std::to_string(number(id)), before.prompt,
      [&](const std::string& edited) { view = in.call(app::rewrite_prompt, before, edited); });
  return show_task(in, view);
}

}  // namespace cmdq::cli

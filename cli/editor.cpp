#include "cli/editor.hpp"

#include <stdexcept>

#include "cli/prompt_input.hpp"
#include "cli/terminal.hpp"
#include "core/os/process.hpp"

namespace cmdq::cli {

bool has_editor() {
  return os::env("VISUAL") || os::env("EDITOR") || can_ask();
}

int run_editor(const Context& context, const os::Path& file) {
  const std::string editor = os::env("VISUAL").value_or(os::env("EDITOR").value_or("vi"));
  // An editor is a shell command by convention, as in "code --wait". The path stays an argument.
  return os::wait_for_exit(
      os::spawn({.argv = {"/bin/sh", "-c", editor + " \"$1\"", "sh", file},
                 .environment = os::current_environment(),
                 .directory = ".",
                 .fds = {STDIN_FILENO, context.json ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO},
                 .lifetime = os::Lifetime::in_foreground}));
}

void edit_text(Context& context, const std::string& name, const std::string& text,
               const std::function<void(const std::string&)>& save) {
  const os::Path file =
      context.paths().state_dir / (name + "-" + std::to_string(::getpid()) + ".md");
  // Editors end the last line, which is no change to the text.
  const bool lacks_newline = !text.ends_with('\n');
  os::write_file(file, text + (lacks_newline ? "\n" : ""));
  const Message kept =
      message("text_is_kept", " Nothing was changed; your text is in {}", file.string());
  try {
    if (const int code = run_editor(context, file); code != 0) {
      throw Refusal(message("editor_failed", "the editor exited with code {}.", code));
    }
    std::string edited = prompt_from_file(file);
    if (lacks_newline && edited.ends_with('\n')) {
      edited.pop_back();
    }
    save(edited);
  } catch (const std::invalid_argument& error) {
    throw BadInput(joined({why(error), kept}));
  } catch (const std::runtime_error& error) {
    throw Refusal(joined({why(error), kept}));
  }
  std::filesystem::remove(file);
}

}  // namespace cmdq::cli

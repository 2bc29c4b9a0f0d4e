#include "cli/invocation.hpp"

namespace cmdq::cli {
namespace {

std::string_view meaning_of(std::optional<modes::Mode> mode) {
  if (!mode) {
    return "its sessions are in review while the screen is open, and unchecked otherwise";
  }
  return std::array<std::string_view, 4>{
      "a turn that changes files yields a card with its diff", "no file is edited without your yes",
      "a turn that changes files yields questions about its diff",
      "nothing is reviewed, and Claude's own prompts still come as cards"}
      .at(static_cast<std::size_t>(*mode));
}

}  // namespace

int mode_command(Invocation& in) {
  std::optional<std::string> word;
  std::optional<std::string> directory;
  in.optional("MODE", "", word, "review, step, quiz or vibe; auto for none");
  in.optional("-C,--repo", "DIR", directory, "The project; by default, the working directory");
  in.parse();
  const app::ProjectMode mode = in.call(app::project_mode, directory.value_or("."), word);
  return in.show(mode, [&] {
    in.out.line(std::string(mode.chosen ? name_of(*mode.chosen) : "auto") + " in " +
                os::short_path(mode.project) + ": " + std::string(meaning_of(mode.chosen)) + ".");
  });
}

}  // namespace cmdq::cli

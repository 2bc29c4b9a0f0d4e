#include "core/agents/codex/command.hpp"

#include <stdexcept>

#include "core/agents/codex/usage_request.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::codex {
namespace {

os::Command client_command(const Setup& setup, const std::vector<std::string>& arguments) {
  os::Command command = setup.command(arguments);
  // Codex prints a reset in its local time, and this process reads that in its own.
  command.environment.erase("TZ");
  if (const auto zone = os::env("TZ")) {
    command.environment["TZ"] = *zone;
  }
  return command;
}

}  // namespace

Invocation start_task(const Task& task, const RunInput& input, const Setup& setup) {
  const Conversation& thread = task.conversation;
  // A resume inherits neither the sandbox nor the model, so both are given every time. Without a
  // sandbox it would be read-only, and hide the writes that it refused.
  os::Command command = client_command(setup, {"exec", "--json", "--skip-git-repo-check", "-C",
                                               thread.path, "-s", setup.policy.permission_mode});
  std::vector<std::string>& argv = command.argv;
  argv.push_back("--output-schema=" + input.schema_file.string());
  if (const auto& model = task.options.model ? task.options.model : thread.model) {
    argv.push_back("--model=" + *model);
  }
  if (task.options.effort) {
    argv.insert(argv.end(), {"-c", "model_reasoning_effort=\"" + *task.options.effort + '"'});
  }
  if (thread.session_id) {
    argv.insert(argv.end(), {"resume", *thread.session_id});
  }
  for (const os::Path& image : input.images) {
    if (text::contains(image.native(), ",")) {
      throw BadInput(message("comma_in_image_path",
                             "Codex cannot take an image whose path has a comma: {}",
                             image.string()));
    }
    argv.push_back("--image=" + image.string());
  }
  argv.emplace_back("-");
  command.environment["PWD"] = thread.path;
  // Its sandbox reads everywhere and writes only in the project, so files need no rule.
  return {.command = std::move(command),
          .input = input.preface.empty() ? input.text : input.preface + "\n\n" + input.text};
}

Invocation ask_for_usage(const Setup& setup) {
  return {.command = client_command(setup, {"app-server"}), .input = std::string(usage_request)};
}

}  // namespace cmdq::agents::codex

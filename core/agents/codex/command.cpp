#include "core/agents/codex/command.hpp"

#include <stdexcept>

#include "core/agents/codex/usage_request.hpp"
#include "core/agents/environment.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::codex {
namespace {

os::Environment codex_environment(const Setup& setup, const std::string& search_path) {
  return environment_for({.agent = Agent::codex,
                          .settings = {"OPENAI_BASE_URL", "CODEX_CA_CERTIFICATE"},
                          .token = "CODEX_ACCESS_TOKEN",
                          .billing = billing_variables()},
                         setup, search_path);
}

}  // namespace

std::vector<std::string> billing_variables() {
  return {"CODEX_API_KEY", "OPENAI_API_KEY"};
}

Invocation start_task(const Task& task, const Message& message, const Setup& setup) {
  const Conversation& thread = task.conversation;
  // A resume inherits neither the sandbox nor the model, so both are given every time. Without a
  // sandbox it would be read-only, and hide the writes that it refused.
  os::Command command{.argv = {setup.program, "exec", "--json", "--skip-git-repo-check", "-C",
                               thread.path, "-s", setup.policy.permission_mode},
                      .environment = codex_environment(setup, task.options.search_path),
                      .directory = thread.path};
  std::vector<std::string>& argv = command.argv;
  if (const auto& model = task.options.model ? task.options.model : thread.model) {
    argv.push_back("--model=" + *model);
  }
  if (task.options.effort) {
    argv.insert(argv.end(), {"-c", "model_reasoning_effort=\"" + *task.options.effort + '"'});
  }
  if (thread.session_id) {
    argv.insert(argv.end(), {"resume", *thread.session_id});
  }
  for (const os::Path& image : message.images) {
    if (text::contains(image.native(), ",")) {
      throw std::invalid_argument("Codex cannot take an image whose path has a comma: " +
                                  image.string());
    }
    argv.push_back("--image=" + image.string());
  }
  argv.emplace_back("-");
  command.environment["PWD"] = thread.path;
  // Its sandbox reads everywhere and writes only in the project, so files need no rule.
  return {
      .command = std::move(command),
      .input = message.preface.empty() ? message.text : message.preface + "\n\n" + message.text};
}

Invocation ask_for_usage(const Setup& setup) {
  return {.command = {.argv = {setup.program, "app-server"},
                      .environment = codex_environment(setup, search_path_in(setup))},
          .input = std::string(usage_request)};
}

os::Command ask_for_login(const Setup& setup) {
  return {.argv = {setup.program, "login", "status"},
          .environment = codex_environment(setup, search_path_in(setup))};
}

}  // namespace cmdq::agents::codex

#include "cli/client.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cli/billing.hpp"
#include "cli/terminal.hpp"
#include "core/live/policy.hpp"
#include "core/live/sessions.hpp"
#include "core/live/situation.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace fs = std::filesystem;
namespace claude = agents::claude;
namespace {

// Their directory, as it is written inside a JSON or TypeScript string.
std::string programs_as_quoted() {
  const os::Path programs = os::sibling_program("cmdq").parent_path();
  return text::replace_all(text::replace_all(programs.native(), "\\", "\\\\"), "\"", "\\\"");
}

// The plugin as it is shipped finds the programs through a script, which costs more than the hook.
std::map<os::Path, std::string> plugin_files() {
  const os::Path source = os::shared_file("plugin");
  if (!fs::exists(source)) {
    throw Refusal(message("plugin_missing",
                          "the plugin is missing from {}. Run scripts/install again.",
                          source.string()));
  }

  std::map<os::Path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(source)) {
    const os::Path name = entry.path().lexically_relative(source);
    if (entry.is_regular_file() && *name.begin() != "libexec" && *name.begin() != "tests" &&
        !name.native().starts_with(".claude-plugin/types/")) {
      files[name] = text::replace_all(os::read_file(entry, std::string::npos).value_or(""),
                                      "${CLAUDE_PLUGIN_ROOT}/libexec", programs_as_quoted());
    }
  }
  return files;
}

std::vector<std::string> variables_set_by(const os::Path& file) {
  try {
    return claude::inspect_settings(read_settings(file).value_or(""), file).environment_names;
  } catch (const std::exception&) {
    return {};  // Claude could not read it either.
  }
}

}  // namespace

std::optional<agents::Setup> client_setup(Context& context, Agent agent) {
  return live::own_client_setup(context.config().global,
                                {.agent = agent, .home = client_home(agent), .directory = "/"});
}

void warn_of_what_will_delay(Context& context, const Task& task) {
  const Conversation& conversation = task.conversation;
  const Agent agent = conversation.agent;
  if (!agents::find_client(agent, live::client_policy(context.config().global, agent, task.options),
                           task.options.search_path)) {
    note(std::string(title_of(agent)) + " was not found, so the task will wait. " +
         agents::how_to_install(agent).english() + ".");
  }
  warn_of_withheld_key(context, task);
  const bool is_used_by_a_run =
      std::ranges::count(context.store().live_runs(), conversation.id, &Run::conversation) > 0;
  if (begins_its_session(task) || !conversation.session_id || is_used_by_a_run) {
    return;
  }
  if (const auto holder =
          live::session_holder(context.store().account(conversation.account),
                               *conversation.session_id, live::read_board(context.paths()))) {
    note("that session is open in " + *holder + ". The task cannot start until that has ended.");
  }
}

std::string run_client(Context& context, Agent agent, std::vector<std::string> arguments) {
  const auto setup = client_setup(context, agent);
  if (!setup) {
    throw Refusal(message("client_missing", "{} was not found. {}.", title_of(agent),
                          agents::how_to_install(agent)));
  }
  const std::string shown =
      "`" + std::string(name_of(agent)) + " " + text::join(arguments, " ") + "`";
  arguments.insert(arguments.begin(), setup->program);
  os::Command command{.argv = std::move(arguments), .environment = os::current_environment()};
  if (const std::string& home = setup->request.home; !home.empty()) {
    command.environment[agents::home_variable(agent)] = home;  // It may have been relative.
  }
  const os::Finished finished = os::run(command);
  if (finished.code != 0) {
    throw Refusal(message("command_failed", "{} failed: {}", shown,
                          text::one_line(finished.out + " " + finished.err)));
  }
  return finished.out;
}

os::Environment environment_for_broker() {
  os::Environment environment = os::current_environment();
  if (!os::env("CLAUDE_PID") && !os::env("CLAUDE_PROJECT_DIR")) {
    return environment;
  }
  const std::set<std::string> finds_the_queue{
      "HOME", "PATH", "CMDQ_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR"};
  // A tool, unlike a hook, is not told the project, and may have moved below it.
  for (os::Path directory = os::env("CLAUDE_PROJECT_DIR").value_or(fs::current_path());
       directory.has_relative_path(); directory = directory.parent_path()) {
    for (const char* name : {".claude/settings.json", ".claude/settings.local.json"}) {
      for (const std::string& variable : variables_set_by(directory / name)) {
        if (!finds_the_queue.contains(variable)) {
          environment.erase(variable);
        }
      }
    }
  }
  return environment;
}

std::string client_home(Agent agent) {
  return agents::home_in(agent, os::current_environment());
}

ClientFiles client_files() {
  const os::Path directory = agents::client_directory(Agent::claude, client_home(Agent::claude));
  return {.directory = directory,
          .settings = directory / "settings.json",
          .backup = directory / "settings.json.cmdq-backup",
          .plugin = directory / "cmdq-plugin"};
}

std::optional<std::string> read_settings(const os::Path& file) {
  constexpr std::size_t max_bytes = std::size_t{4} << 20U;
  auto text = os::read_file(file, max_bytes + 1);
  if (text && text->size() > max_bytes) {
    throw BadInput(message("client_settings_too_large",
                           "{} is over 4 MiB, and has been left as it is.", file.string()));
  }
  return text;
}

bool are_plugin_files_current(const os::Path& copy) {
  return std::ranges::all_of(plugin_files(), [&](const auto& file) {
    return os::read_file(copy / file.first, std::string::npos) == file.second;
  });
}

bool calls_this_cmdq(const os::Path& copy) {
  return text::contains(os::read_file(copy / "hooks/hooks.json", std::string::npos).value_or(""),
                        programs_as_quoted() + "/cmdq-hook");
}

void install_plugin_files(const os::Path& copy) {
  const auto files = plugin_files();
  fs::remove_all(copy);
  for (const auto& [name, content] : files) {
    fs::create_directories((copy / name).parent_path());
    os::write_file(copy / name, content);
  }
}

}  // namespace cmdq::cli

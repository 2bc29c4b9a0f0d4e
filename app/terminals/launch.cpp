#include "app/terminals/launch.hpp"

#include "app/accounts/accounts.hpp"
#include "app/outbox/delivery.hpp"
#include "app/setup/plugin_files.hpp"
#include "app/terminals/panes.hpp"
#include "core/agents/interactive/commands.hpp"
#include "core/attachments/copies.hpp"
#include "core/attachments/markers.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/shells.hpp"
#include "core/engine/stage_order.hpp"
#include "core/engine/terminals.hpp"
#include "core/language/refusal.hpp"
#include "core/os/platform.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

// Linux takes no argument of 128 KB or more.
constexpr std::size_t longest_argument = std::size_t{124} << 10U;

bool has_current_plugin(const std::string& home) {
  const ClientFiles files(home);
  try {
    return files.inspect().plugin_enabled && agents::is_plugin_installed(files.directory) &&
           are_plugin_files_current(files.plugin);
  } catch (const std::invalid_argument&) {
    return false;  // Claude cannot read its settings either.
  }
}

// One that is given on the command line replaces the installed one, but lacks the person's options.
std::optional<os::Path> plugin_to_bring(const os::Paths& paths, const std::string& home) {
  if (has_current_plugin(home)) {
    return std::nullopt;
  }
  os::Path copy = paths.terminals() / "plugin";
  if (!are_plugin_files_current(copy)) {
    os::make_private_directory(paths.terminals());
    install_plugin_files(copy);
  }
  return copy;
}

// A task keeps the rights that it had in the queue. Any other terminal has the person's own.
void give_rights(agents::TerminalStart& start, agents::Setup& setup,
                 const std::optional<Task>& task, const config::Settings& settings) {
  if (!task) {
    setup.policy.sandbox = false;
    return;
  }
  const agents::Policy policy = engine::client_policy(settings, Agent::claude, task->options);
  start.options.allow = policy.allow;
  std::ranges::copy(task->options.allow, std::back_inserter(start.options.allow));
  start.options.effort = task->options.effort;
  if (!start.options.permission_mode &&
      (policy.permission_mode != config::bypass_mode || settings.claude_bypass_consent)) {
    start.options.permission_mode = policy.permission_mode;
  }
}

void give_prompt(agents::TerminalStart& start, const Terminal& terminal,
                 const std::optional<Task>& task, Context& context) {
  const os::Paths& paths = context.paths();
  const attachments::List attached = context.store().attachments_of(terminal.conversation.id);
  std::vector<std::string> parts;
  if (task && terminal.takeover == Takeover::with_its_text) {
    parts.push_back(next_message(*task, ""));
    for (const std::string& name :
         task->prompt_delivered ? std::vector<std::string>() : task->options.images) {
      start.images.push_back(paths.images() / name);
    }
  }
  if (terminal.first_prompt) {
    parts.push_back(*terminal.first_prompt);
  }
  start.prompt = with_attachments(text::join(parts, "\n\n"), attached, paths);
  start.readable = directories_of(attached, paths);
}

pid_t start_client(Context& context, const Terminal& terminal, bool resumes,
                   const std::string& briefing) {
  store::Store& store = context.store();
  agents::Setup setup = check_startable(context, terminal);
  const auto task = engine::task_of(store, terminal);
  agents::TerminalStart start{.session_id = terminal.conversation.session_id.value_or(""),
                              .resumes = resumes,
                              .path = terminal.conversation.path,
                              .options = {.model = terminal.model,
                                          .permission_mode = terminal.permission_mode,
                                          .search_path = terminal.search_path},
                              .briefing = briefing,
                              .plugin = plugin_to_bring(context.paths(), setup.request.home)};
  give_rights(start, setup, task,
              context.config().for_path(context.store().project_of(start.path)));
  give_prompt(start, terminal, task, context);
  if (start.prompt.size() > longest_argument) {
    throw BadInput(message("opening_too_long",
                           "a terminal can begin with at most {} of text. Queue the task, or open "
                           "it with no prompt and use `cmdq tell`.",
                           text::size_of(longest_argument)));
  }
  os::Command command = agents::start_terminal(start, setup);
  command.environment["CMDQ_TERMINAL"] = label(terminal.id);
  engine::add_port(command.environment, terminal.conversation);
  if (context.caller.variable("CMDQ_HOME")) {
    command.environment["CMDQ_HOME"] = context.paths().state_dir;  // It may have been relative.
  }
  for (const char* name : {"VISUAL", "EDITOR", "DISPLAY", "WAYLAND_DISPLAY", "COLORTERM"}) {
    if (const auto value = context.caller.variable(name)) {
      command.environment[name] = *value;
    }
  }
  return tmux_for(context, terminal).start(tmux_session(terminal), command);
}

Terminal load_terminal(store::Store& store, TerminalId id) {
  if (auto terminal = store.find_terminal(id)) {
    return std::move(*terminal);
  }
  throw Refusal(message("terminal_ended_first", "the terminal was ended before it started."));
}

}  // namespace

agents::Setup check_startable(Context& context, const Terminal& terminal) {
  const Conversation& conversation = terminal.conversation;
  tmux_for(context, terminal);
  if (std::error_code unreadable; !std::filesystem::is_directory(conversation.path, unreadable)) {
    throw Refusal(
        conversation.task_worktree()
            ? message("worktree_not_made",
                      "its worktree is made when it runs, which `cmdq run` has it do now.")
            : message("terminal_directory_gone", "its directory is gone: {}", conversation.path));
  }
  const config::Settings& settings = context.config().for_path(conversation.project());
  const std::string project = conversation.project();
  // The broker reopens a terminal after a limit, and its environment is not the terminal's. One
  // that is not stored yet is being opened from this shell.
  agents::Sources sources =
      terminal.id == TerminalId{}
          ? agents::sources_in(context.caller.environment_for_runs(), settings.pass_env)
          : engine::sources_for(context.paths(), project,
                                context.store().shell_of(terminal.id, project), settings,
                                context.caller.environment);
  sources.account = context.caller.environment_for_runs();
  auto setup = engine::client_setup(
      settings,
      {.home = context.store().account(conversation.account).home, .directory = conversation.path},
      {.search_path = terminal.search_path}, sources);
  if (!setup) {
    refuse_for_missing(Agent::claude);
  }
  if (const auto& blocker = setup->login.blocker) {
    throw Refusal(blocker->explanation());
  }
  return std::move(*setup);
}

void start_terminal(Context& context, TerminalId id, const std::string& briefing) {
  store::Store& store = context.store();
  Terminal terminal = load_terminal(store, id);
  std::optional<pid_t> process = tmux_for(context, terminal).process_of(tmux_session(terminal));
  const bool resumes =
      engine::find_transcript(engine::target_of(store, terminal.conversation)).has_value();
  if (!process && !resumes) {
    context.edit_quietly([&](store::Store& same) {
      terminal = load_terminal(same, id);
      terminal.conversation.session_id = agents::new_session_id();
      same.save(terminal);
    });
  }
  // The store stays locked until the process is on record, so that its plugin finds it there.
  context.edit_quietly([&](store::Store& same) {
    terminal = load_terminal(same, id);
    const auto task = engine::task_of(same, terminal);
    const bool is_reopened = terminal.resets_at || terminal.continued_for;
    terminal.takeover = task && !is_reopened ? takeover_of(*task) : Takeover::none;
    terminal.pid = process ? *process : start_client(context, terminal, resumes, briefing);
    terminal.pid_birth = os::process_birth(terminal.pid).value_or(0);
    terminal.first_prompt.reset();
    enter(terminal, Phase::starting, now());
    same.save(terminal);
  });
  update_bar(context, terminal);
  if (process) {
    ring_plugins(context.paths());
  }
}

std::string with_attachments(const std::string& prompt, attachments::List list,
                             const os::Paths& paths) {
  // The client would follow an @ mention in a saved page, and so bring in any file of the user's.
  for (attachments::Attachment& each : list) {
    if (each.kind == attachments::Kind::link) {
      each.text = text::replace_all(each.text, "@", "\\@");
    }
  }
  const attachments::Expansion expansion =
      expand(prompt, list, os::one_spelling(paths.attachments()));
  if (!expansion.problem.empty()) {
    throw BadInput(expansion.problem.as_sentence());
  }
  return expansion.preface.empty() ? expansion.text : expansion.preface + '\n' + expansion.text;
}

}  // namespace cmdq::app

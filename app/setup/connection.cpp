#include "app/accounts/accounts.hpp"
#include "app/setup/plugin_files.hpp"
#include "app/setup/setup.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

namespace fs = std::filesystem;

void run_claude(Context& context, std::vector<std::string> arguments) {
  const auto setup = callers_client(context, Agent::claude);
  if (!setup) {
    refuse_for_missing(Agent::claude);
  }
  const std::string shown = "`claude " + text::join(arguments, " ") + "`";
  arguments.insert(arguments.begin(), setup->program);
  os::Command command{.argv = std::move(arguments), .environment = context.caller.environment};
  if (const std::string& home = setup->request.home; !home.empty()) {
    command.environment[agents::home_variable(Agent::claude)] = home;  // It may have been relative.
  }
  if (const os::Finished finished = os::run(command); finished.code != 0) {
    throw Refusal(message("command_failed", "{} failed: {}", shown,
                          text::one_line(finished.out + " " + finished.err)));
  }
}

void write_settings(const os::Path& file, const std::optional<std::string>& text) {
  if (!text) {
    fs::remove(file);
  } else if (ClientFiles::read(file) != text) {
    os::replace_file(file, *text, os::Survive::power_cut);
  }
}

// The client's plugin commands rewrite the settings, reordering keys and dropping those that they
// do not know. So whatever they leave is replaced: by `after`, or on a failure by what was there.
void with_settings_replaced(const os::Path& file, const std::optional<std::string>& after,
                            const std::function<void()>& client_commands) {
  const auto before = ClientFiles::read(file);
  try {
    client_commands();
  } catch (...) {
    write_settings(file, before);
    throw;
  }
  write_settings(file, after);
}

bool needs_registering(const ClientFiles& files, const agents::UserSettings& found) {
  return !found.plugin_enabled || found.marketplace_path != files.plugin.native() ||
         !agents::is_plugin_installed(files.directory);
}

agents::StatusLine wanted_line(const agents::UserSettings& found, std::optional<bool> segment) {
  return {.hook_program = os::sibling_program("cmdq-hook"),
          .own_command = found.own_command,
          .segment = found.own_command &&
                     segment.value_or(found.status_line && found.status_line->segment)};
}

SetupChanges plan_of(const ClientFiles& files, const std::vector<Message>& changes) {
  return {changes, changes.empty()
                       ? Message()
                       : message("setup_plan", "In {}, cmdq will:\n  - {}\n",
                                 os::short_path(files.directory), joined(changes, "\n  - "))};
}

Message describe_line(const agents::StatusLine& line) {
  if (!line.own_command) {
    return message("plan_status_line",
                   "point the status line at cmdq-hook, which shows your usage and the queue");
  }
  return message(
      "plan_own_status_line", "point the status line at cmdq-hook, which runs your own ({}) and {}",
      text::fit(text::one_line(*line.own_command), 40),
      line.segment ? message("adds_segment", "adds cmdq's segment")
                   : message("adds_no_segment", "shows it unchanged; --segment adds cmdq's"));
}

SetupChanges plan_connection(const ClientFiles& files, const agents::UserSettings& found,
                             std::optional<bool> segment) {
  std::vector<Message> changes;
  if (!found.mentions_cmdq() && fs::exists(files.settings)) {
    changes.push_back(
        message("plan_backup", "keep a copy of the settings as {}", files.backup.filename()));
  }
  if (needs_registering(files, found) || !are_plugin_files_current(files.plugin)) {
    changes.push_back(
        message("plan_plugin",
                "install the cmdq plugin: its hooks, /q, and /cmdq:add, list, status and usage"));
  }
  if (const auto line = wanted_line(found, segment);
      line != found.status_line && !found.status_line_by_hand) {
    changes.push_back(describe_line(line));
  }
  return plan_of(files, changes);
}

void install_plugin(Context& context, const ClientFiles& files, std::optional<bool> segment) {
  const auto text = ClientFiles::read(files.settings);
  const agents::UserSettings found = agents::inspect_settings(text.value_or(""), files.settings);
  const std::string connected =
      agents::with_cmdq(text.value_or(""), wanted_line(found, segment), files.plugin);
  install_plugin_files(files.plugin);
  if (!found.mentions_cmdq()) {
    write_settings(files.backup, text);
  }
  with_settings_replaced(files.settings, connected, [&] {
    if (found.marketplace_path && found.marketplace_path != files.plugin.native()) {
      run_claude(context, {"plugin", "marketplace", "remove", agents::marketplace_name});
    }
    if (needs_registering(files, found)) {
      run_claude(context, {"plugin", "marketplace", "add", files.plugin});
      run_claude(context, {"plugin", "install", agents::plugin_id});
    }
  });
}

void remove_plugin(Context& context, const ClientFiles& files) {
  const auto restored = agents::without_cmdq(ClientFiles::read(files.settings).value_or(""),
                                             ClientFiles::read(files.backup));
  with_settings_replaced(files.settings, restored, [&] {
    try {
      if (agents::is_plugin_installed(files.directory)) {
        run_claude(context, {"plugin", "uninstall", agents::plugin_id});
        run_claude(context, {"plugin", "marketplace", "remove", agents::marketplace_name});
      }
    } catch (const std::runtime_error& error) {
      context.notice(message("plugin_off_anyway",
                             "{} The plugin is turned off in the settings all the same.",
                             why(error)));
    }
  });
  fs::remove_all(files.plugin);
}

}  // namespace

SetupChanges connect_claude(Context& context, std::optional<bool> segment) {
  context.caller.require_outside_run();
  const ClientFiles files(context.caller.client_home(Agent::claude));
  const agents::UserSettings found = files.inspect();
  SetupChanges planned = plan_connection(files, found, segment);
  if (found.status_line_by_hand) {
    context.notice(
        message("status_line_left",
                "your status line calls cmdq-hook in a way of your own, and is left as it is."));
  } else if (segment == true && !found.own_command) {
    context.notice(message(
        "segment_not_needed",
        "--segment adds to a status line of your own. cmdq's line shows all of that already."));
  }
  if (!planned.changes.empty()) {
    run_claude(context, {"--version"});  // So that nothing is asked or changed without a client.
    context.caller.require_consent(planned.plan);
    install_plugin(context, files, segment);
  }
  return planned;
}

SetupChanges disconnect_claude(Context& context) {
  context.caller.require_outside_run();
  const ClientFiles files(context.caller.client_home(Agent::claude));
  const agents::UserSettings found = files.inspect();
  std::vector<Message> changes;
  if (found.status_line) {
    changes.push_back(found.own_command
                          ? message("plan_own_line_back", "put your own status line back")
                          : message("plan_no_line", "remove the status line"));
  } else if (found.status_line_by_hand && found.plugin_enabled && fs::exists(files.backup)) {
    changes.push_back(
        message("plan_line_as_before", "put the status line back as it was before `cmdq setup`"));
  } else if (found.status_line_by_hand) {
    context.notice(
        message("change_status_line",
                "your status line calls cmdq-hook in a way of your own. Change that in {}.",
                os::short_path(files.settings)));
  }
  if (found.plugin_enabled || found.marketplace_path || fs::exists(files.plugin)) {
    changes.push_back(message("plan_no_plugin", "remove the cmdq plugin"));
  }
  SetupChanges planned = plan_of(files, changes);
  if (!changes.empty()) {
    // It only undoes what `setup` did, so a script needs no --yes.
    if (context.caller.can_be_asked) {
      context.caller.require_consent(planned.plan);
    }
    remove_plugin(context, files);
  }
  return planned;
}

bool can_connect_claude(Context& context) {
  return !agents::is_plugin_installed(
             ClientFiles(context.caller.client_home(Agent::claude)).directory) &&
         callers_client(context, Agent::claude);
}

}  // namespace cmdq::app

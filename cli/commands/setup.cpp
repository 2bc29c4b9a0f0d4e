#include <stdexcept>

#include "cli/budgets.hpp"
#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/permissions.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

namespace fs = std::filesystem;
namespace claude = agents::claude;

using ChangesMade = std::vector<std::string>;

claude::UserSettings inspect(const ClientFiles& files) {
  return claude::inspect_settings(read_settings(files.settings).value_or(""), files.settings);
}

void write_settings(const os::Path& file, const std::optional<std::string>& text) {
  if (!text) {
    fs::remove(file);
  } else if (read_settings(file) != text) {
    os::replace_file(file, *text, os::Survive::power_cut);
  }
}

// The client's plugin commands rewrite the settings, reordering keys and dropping those that they
// do not know. So whatever they leave is replaced: by `after`, or on a failure by what was there.
void with_settings_replaced(const os::Path& file, const std::optional<std::string>& after,
                            const std::function<void()>& client_commands) {
  const auto before = read_settings(file);
  try {
    client_commands();
  } catch (...) {
    write_settings(file, before);
    throw;
  }
  write_settings(file, after);
}

void agree_on_plan(Context& context, const std::string& heading, const ChangesMade& changes) {
  const std::string plan = heading + "\n  - " + text::join(changes, "\n  - ");
  if (context.yes && !context.json) {
    print(plan);
  }
  confirm(plan + '\n', context.yes);
}

int conclude(Context& context, const ChangesMade& changes, const std::string& message) {
  if (context.json) {
    json::print_changes(changes);
  } else {
    print(message);
  }
  return exit_ok;
}

std::string describe(const claude::StatusLine& line) {
  if (!line.own_command) {
    return "point the status line at cmdq-hook, which shows your usage and the queue";
  }
  return "point the status line at cmdq-hook, which runs your own (" +
         text::fit(text::one_line(*line.own_command), 40) + ") and " +
         (line.segment ? "adds cmdq's segment" : "shows it unchanged; --segment adds cmdq's");
}

bool needs_registering(const ClientFiles& files, const claude::UserSettings& found) {
  return !found.plugin_enabled || found.marketplace_path != files.plugin.native() ||
         !claude::is_plugin_installed(files.directory);
}

claude::StatusLine wanted_line(const claude::UserSettings& found, std::optional<bool> segment) {
  return {.hook_program = os::sibling_program("cmdq-hook"),
          .own_command = found.own_command,
          .segment = found.own_command &&
                     segment.value_or(found.status_line && found.status_line->segment)};
}

ChangesMade plan_setup(const ClientFiles& files, std::optional<bool> segment) {
  const claude::UserSettings found = inspect(files);
  ChangesMade changes;
  if (!found.mentions_cmdq() && fs::exists(files.settings)) {
    changes.push_back("keep a copy of the settings as " + files.backup.filename().string());
  }
  if (needs_registering(files, found) || !are_plugin_files_current(files.plugin)) {
    changes.emplace_back(
        "install the cmdq plugin: its hooks, /q, and /cmdq:add, list, status and usage");
  }
  if (const auto line = wanted_line(found, segment);
      line != found.status_line && !found.status_line_by_hand) {
    changes.push_back(describe(line));
  }
  return changes;
}

void connect(Context& context, const ClientFiles& files, std::optional<bool> segment) {
  // Read again, since the question may have been on the screen for a long time.
  const auto text = read_settings(files.settings);
  const claude::UserSettings found = claude::inspect_settings(text.value_or(""), files.settings);
  const std::string connected =
      claude::with_cmdq(text.value_or(""), wanted_line(found, segment), files.plugin);
  install_plugin_files(files.plugin);
  if (!found.mentions_cmdq()) {
    write_settings(files.backup, text);
  }
  with_settings_replaced(files.settings, connected, [&] {
    if (found.marketplace_path && found.marketplace_path != files.plugin.native()) {
      run_client(context, Agent::claude,
                 {"plugin", "marketplace", "remove", claude::marketplace_name});
    }
    if (needs_registering(files, found)) {
      run_client(context, Agent::claude, {"plugin", "marketplace", "add", files.plugin});
      run_client(context, Agent::claude, {"plugin", "install", claude::plugin_id});
    }
  });
}

void disconnect(Context& context, const ClientFiles& files) {
  const auto restored =
      claude::without_cmdq(read_settings(files.settings).value_or(""), read_settings(files.backup));
  with_settings_replaced(files.settings, restored, [&] {
    try {
      if (claude::is_plugin_installed(files.directory)) {
        run_client(context, Agent::claude, {"plugin", "uninstall", claude::plugin_id});
        run_client(context, Agent::claude,
                   {"plugin", "marketplace", "remove", claude::marketplace_name});
      }
    } catch (const std::runtime_error& error) {
      note(std::string(error.what()) + " The plugin is turned off in the settings all the same.");
    }
  });
  fs::remove_all(files.plugin);
}

}  // namespace

int setup_command(Context& context, Arguments& arguments) {
  bool with_segment = false;
  bool without_segment = false;
  arguments.flag("--segment", with_segment, "Add cmdq's segment to your own status line");
  arguments.flag("--no-segment", without_segment, "Take that segment away again");
  arguments.parse();
  refuse_inside_a_run();

  const auto segment =
      with_segment || without_segment ? std::optional(!without_segment) : std::nullopt;
  const ClientFiles files = client_files();
  const ChangesMade changes = plan_setup(files, segment);
  if (const auto found = inspect(files); found.status_line_by_hand) {
    note("your status line calls cmdq-hook in a way of your own, and is left as it is.");
  } else if (with_segment && !found.own_command) {
    note("--segment adds to a status line of your own. cmdq's line shows all of that already.");
  }
  if (!changes.empty()) {
    run_client(context, Agent::claude,
               {"--version"});  // So that nothing is asked or changed without a client.
    agree_on_plan(context, "In " + short_path(files.directory) + ", cmdq will:", changes);
    connect(context, files, segment);
  }
  conclude(context, changes,
           changes.empty() ? "Claude Code is connected already; nothing was changed."
                           : "Connected. Restart your open Claude sessions to load the plugin.");
  ask_about_permissions_if_open(context);
  ask_about_budget_if_open(context);
  return exit_ok;
}

int uninstall_command(Context& context, Arguments& arguments) {
  arguments.parse();
  refuse_inside_a_run();
  const ClientFiles files = client_files();
  const claude::UserSettings found = inspect(files);
  ChangesMade changes;
  if (found.status_line) {
    changes.emplace_back(found.own_command ? "put your own status line back"
                                           : "remove the status line");
  } else if (found.status_line_by_hand && found.plugin_enabled && fs::exists(files.backup)) {
    changes.emplace_back("put the status line back as it was before `cmdq setup`");
  } else if (found.status_line_by_hand) {
    note("your status line calls cmdq-hook in a way of your own. Change that in " +
         short_path(files.settings) + ".");
  }
  if (found.plugin_enabled || found.marketplace_path || fs::exists(files.plugin)) {
    changes.emplace_back("remove the cmdq plugin");
  }
  if (changes.empty()) {
    return conclude(context, changes, "Claude Code is not connected to cmdq; nothing was changed.");
  }
  // It only undoes what `setup` did, so a script needs no --yes.
  context.yes = context.yes || !can_ask();
  agree_on_plan(context, "In " + short_path(files.directory) + ", cmdq will:", changes);
  disconnect(context, files);
  return conclude(
      context, changes,
      "Disconnected; restart your open Claude sessions. Your tasks are kept, and still run.\n"
      "`cmdq stop` ends that, and `cmdq service remove` keeps the broker from starting at login.");
}

}  // namespace cmdq::cli

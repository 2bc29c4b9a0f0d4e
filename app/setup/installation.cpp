#include <sys/utsname.h>

#include "app/queue/queue.hpp"
#include "app/setup/setup.hpp"
#include "app/web/web.hpp"
#include "core/os/secret_holder.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

std::string installers_note(const char* name) {
  return std::string(text::trim(os::read_file(os::shared_file(name), 1U << 20U).value_or("")));
}

// Hooks that name a deleted program would fail in every session, so each account's go too.
void disconnect_every_claude(Context& context, std::vector<Message>& changes) {
  std::set<std::string> homes{"", context.caller.client_home(Agent::claude)};
  for (const Account& account : context.store().accounts()) {
    if (account.agent == Agent::claude) {
      homes.insert(account.home);
    }
  }
  for (const std::string& home : homes) {
    Caller there = context.caller;
    there.agrees_to_everything = true;
    there.environment.erase("CLAUDE_CONFIG_DIR");
    if (!home.empty()) {
      there.environment["CLAUDE_CONFIG_DIR"] = home;
    }
    Context same(context.paths(), there, [&](const Message& notice) { context.notice(notice); });
    std::ranges::move(disconnect_claude(same).changes, std::back_inserter(changes));
  }
}

// The prefix is shared with other programs, so only the listed files go, and folders named for
// cmdq that are then empty.
void delete_files(const os::Path& prefix, const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    std::filesystem::remove(prefix / file);
    std::error_code not_empty;
    for (os::Path folder = os::Path(file).parent_path(); text::contains(folder.native(), "cmdq");
         folder = folder.parent_path()) {
      std::filesystem::remove(prefix / folder, not_empty);
    }
  }
}

// It is a global package of its own where it was installed from a file.
std::string npm_platform_package() {
  utsname system{};
  ::uname(&system);
  return "cmdq-" + text::lower(std::data(system.sysname)) +
         (std::string_view(std::data(system.machine)) == "x86_64" ? "-x64" : "-arm64");
}

std::optional<std::string> managers_command(Way way) {
  const std::map<Way, std::string> commands{
      {Way::npm, "npm uninstall -g cmdq " + npm_platform_package()},
      {Way::brew, "brew uninstall cmdq"},
      {Way::deb, "sudo apt remove cmdq"}};
  return commands.contains(way) ? std::optional(commands.at(way)) : std::nullopt;
}

}  // namespace

Installation Installation::own() {
  const std::string source = installers_note("source");
  return {
      .way =
          from_name<Way>(installers_note("way")).value_or(source.empty() ? Way::unknown : Way::git),
      .source = source.empty() ? std::nullopt : std::optional(source),
      .prefix = os::shared_file("").parent_path().parent_path().parent_path()};
}

SetupChanges remove_cmdq(Context& context) {
  context.caller.require_outside_run();
  const Installation installation = Installation::own();
  const std::vector<std::string> files = text::split(installers_note("files"), '\n');
  const auto command = managers_command(installation.way);
  context.caller.require_consent(message(
      "remove_cmdq",
      "This disconnects Claude Code, stops the queue and its {}, and removes cmdq from {}. Your "
      "tasks, worktrees and settings stay.",
      counted(context.store().active_runs().size(), "run"), os::short_path(installation.prefix)));

  SetupChanges made;
  disconnect_every_claude(context, made.changes);
  if (has_service(context)) {
    remove_service(context);
  }
  stop_web(context);
  stop_queue(context);
  os::forget_secrets(context.paths());
  made.changes.push_back(
      message("stop_everything", "stop the broker, the web server and the service"));

  delete_files(installation.prefix, files);
  if (installation.way == Way::npm && installation.prefix.filename() == "cmdq-npm") {
    std::filesystem::remove_all(installation.prefix);
  }
  Message rest = message("cmdq_removed", "cmdq is removed.");
  if (command) {
    rest = message("remove_with_manager", "cmdq is disconnected and stopped. To finish, run `{}`.",
                   *command);
  } else if (files.empty()) {
    rest = message("remove_by_hand",
                   "cmdq is disconnected and stopped. No installer has listed its files, so delete "
                   "them from {} yourself.",
                   os::short_path(installation.prefix));
  }
  made.changes.push_back(message(
      "data_stays", "{} Your tasks and worktrees are still in {}, and your settings in {}.", rest,
      os::short_path(context.paths().state_dir), os::short_path(context.paths().config_dir)));
  return made;
}

}  // namespace cmdq::app

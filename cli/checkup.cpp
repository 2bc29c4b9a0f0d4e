#include "cli/checkup.hpp"

#include <algorithm>

#include "cli/broker_link.hpp"
#include "cli/client.hpp"
#include "cli/overview.hpp"
#include "cli/terminal.hpp"
#include "core/agents/claude/usage_request.hpp"
#include "core/board/board.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

namespace claude = agents::claude;

constexpr std::string_view tested_version = "2.1.358";

Finding ok(std::string detail) {
  return {.detail = std::move(detail)};
}

Finding warning(std::string detail, std::string fix) {
  return {.health = Health::warning, .detail = std::move(detail), .fix = std::move(fix)};
}

Finding problem(std::string detail, std::string fix) {
  return {.health = Health::problem, .detail = std::move(detail), .fix = std::move(fix)};
}

std::vector<int> version_numbers(std::string_view version) {
  std::vector<int> numbers;
  for (const std::string& part : text::split(version, '.')) {
    numbers.push_back(text::parse_number<int>(part).value_or(0));
  }
  return numbers;
}

claude::UserSettings settings_in(const os::Path& file) {
  return claude::inspect_settings(read_settings(file).value_or(""), file);
}

Finding check_client(Context& context) {
  const std::string printed = text::one_line(run_client(context, {"--version"}));
  const std::string version = printed.substr(0, printed.find(' '));
  const std::string detail =
      "Claude Code " + version + " at " + short_path(find_client(context).value_or(""));
  if (version_numbers(version) < version_numbers(tested_version)) {
    return warning(detail + ", older than the tested " + std::string(tested_version),
                   "Run `claude update`.");
  }
  return ok(detail);
}

// The broker has an environment of its own, so if one is running it is the one to ask.
UsageCheck ask_for_login(Context& context, bool through_broker) {
  if (through_broker) {
    check_usage_now(context);
    return context.store().account(context.store().account_for_home(client_home())).check;
  }
  const auto command =
      claude::build_usage_command(client_home(), client_policy(context), os::current_environment());
  if (!command) {
    return {.error = "there is no client"};
  }
  const os::Finished finished = os::run(*command, claude::usage_request);
  return claude::parse_usage_answer(finished.out, finished.err, now()).check;
}

Finding check_login(Context& context) {
  const bool through_broker = broker_pid(context.paths()).has_value();
  const std::string seen_by = through_broker ? "the broker" : "a broker started from this shell";
  const std::string fix =
      "Run `claude` and /login; or, for a token, `cmdq restart` from a shell that has it.";
  const UsageCheck check = ask_for_login(context, through_broker);
  if (!check.login) {
    return problem(seen_by + " could not ask the client: " + check.error,
                   "Put the client right, then run `cmdq restart` from a shell where it works.");
  }
  if (check.login->empty()) {
    return problem(seen_by + " has no login", fix);
  }
  for (const Hold& hold : through_broker ? context.store().holds() : std::vector<Hold>()) {
    if (hold.obstacle.kind == HoldKind::login) {
      return problem(hold.account + " is held: " + hold.obstacle.reason, hold.obstacle.advice);
    }
  }
  return ok(seen_by + " uses " + *check.login);
}

Finding check_plugin(Context& /*context*/) {
  const ClientFiles files = client_files();
  const claude::UserSettings settings = settings_in(files.settings);
  if (!settings.plugin_enabled || !claude::is_plugin_installed(files.directory)) {
    return warning("not installed, so cmdq cannot see your sessions", "Run `cmdq setup`.");
  }
  if (settings.hooks_disabled) {
    return problem("installed, but disableAllHooks turns it off",
                   "Remove that from " + short_path(files.settings) + ".");
  }
  if (settings.marketplace_path == files.plugin.native() &&
      !are_plugin_files_current(files.plugin)) {
    return problem("its files are missing, or belong to another cmdq", "Run `cmdq setup`.");
  }
  return ok("installed from " + short_path(settings.marketplace_path.value_or("a marketplace")));
}

Finding check_status_line(Context& context) {
  const claude::UserSettings settings = settings_in(client_files().settings);
  const auto& line = settings.status_line;
  if (settings.status_line_by_hand) {
    return ok("calls cmdq-hook in a way of your own");
  }
  if (!line) {
    return warning("not cmdq's, so your sessions report no usage",
                   "Run `cmdq setup`; your own line is kept.");
  }
  if (::access(line->hook_program.c_str(), X_OK) != 0) {
    return problem(short_path(line->hook_program) + " is gone", "Run `cmdq setup`.");
  }
  const board::Board writable(context.paths());
  return ok(line->own_command ? "runs cmdq-hook, then your own" : "runs cmdq-hook");
}

Finding check_broker(Context& context) {
  if (const auto pid = broker_pid(context.paths())) {
    watch_broker(context.paths());
    return ok("running (process " + std::to_string(*pid) + ")");
  }
  if (context.store().switches().stopped) {
    return warning("stopped, so no task runs", "Run `cmdq start`.");
  }
  if (context.store().first_in_each_path().empty() && context.store().live_runs().empty()) {
    return ok("not running; it starts when it is needed");
  }
  return problem("not running, though tasks are waiting",
                 "Run `cmdq start`; `cmdq service install` does so at each login.");
}

Finding check_store(Context& context) {
  context.store().verify();
  return ok(short_path(context.paths().store()));
}

Finding check_config(Context& context) {
  const os::Path file = context.paths().config_file();
  const auto warnings = config::parse(config::read_text(file), file).warnings;
  return warnings.empty() ? ok(short_path(file))
                          : warning(text::join(warnings, "; "), "Run `cmdq config edit`.");
}

Finding check_api_keys(Context& context) {
  std::vector<std::string> sources;
  for (const char* name : {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}) {
    if (os::env(name)) {
      sources.push_back(std::string(name) + " in this shell");
    }
  }
  const os::Path project = std::filesystem::current_path() / ".claude";
  for (const os::Path& file : std::set{client_files().settings, project / "settings.json",
                                       project / "settings.local.json"}) {
    for (const std::string& source : settings_in(file).api_key_sources) {
      sources.push_back(source + " in " + short_path(file));
    }
  }
  if (sources.empty()) {
    return ok("none in this shell, your settings or this project's");
  }
  if (context.config().global.api_billing) {
    return warning(text::join(sources, ", ") + "; runs may use it, and are billed by the token",
                   "If that is not meant, run `cmdq config set claude.api_billing false`.");
  }
  return warning(
      text::join(sources, ", ") +
          "; cmdq keeps it from runs, but your own sessions may be billed to it",
      "Remove it; or, to pay by the token, run `cmdq config set claude.api_billing true`.");
}

Finding check_tmux(Context& /*context*/) {
  const auto tmux = os::find_program("tmux", os::env("PATH").value_or(""));
  return tmux ? ok(text::one_line(os::run({.argv = {*tmux, "-V"}}).out))
              : warning("not found; the queue works without it",
                        "Install tmux to use `cmdq status --format tmux`.");
}

Finding check_notifications(Context& context, bool send) {
  const Event test{.at = now(), .title = "Test", .detail = "This is a test from `cmdq doctor`."};
  std::vector<std::string> names;
  for (const notify::Notifier& notifier : notify::notifiers_for(test, context.config().global)) {
    if (const auto finished = send ? os::run(notifier.command, notifier.input) : os::Finished();
        finished.code != 0) {
      return problem(notifier.name + " failed: " + text::one_line(finished.err),
                     "Put it right, or change notify.desktop or notify.command.");
    }
    names.push_back(notifier.name);
  }
  if (names.empty()) {
    return warning(
        "they go nowhere but `cmdq notifications`",
        "Install notify-send (libnotify-bin) with notify.desktop on, or set notify.command.");
  }
  return ok(send ? "a test was sent to " + text::join(names, " and ")
                 : "they go to " + text::join(names, " and ") + "; --notify-test sends one");
}

}  // namespace

std::vector<Finding> run_checkup(Context& context, bool send_test_notification) {
  const std::vector<std::pair<const char*, std::function<Finding(Context&)>>> checks{
      {"client", check_client},
      {"login", check_login},
      {"plugin", check_plugin},
      {"status line", check_status_line},
      {"broker", check_broker},
      {"store", check_store},
      {"settings", check_config},
      {"API key", check_api_keys},
      {"tmux", check_tmux},
      {"notifications",
       [&](Context& same) { return check_notifications(same, send_test_notification); }}};
  std::vector<Finding> findings;
  for (const auto& [name, check] : checks) {
    try {
      findings.push_back(check(context));
    } catch (const std::exception& error) {
      findings.push_back(problem(error.what(), "Put that right, then run `cmdq doctor` again."));
    }
    findings.back().name = name;
  }
  return findings;
}

}  // namespace cmdq::cli

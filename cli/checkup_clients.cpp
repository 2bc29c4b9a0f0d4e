// What `cmdq doctor` checks of each client.

#include <algorithm>
#include <set>

#include "cli/broker_link.hpp"
#include "cli/checkup.hpp"
#include "cli/client.hpp"
#include "cli/overview.hpp"
#include "cli/releases.hpp"
#include "cli/terminal.hpp"
#include "core/agents/claude/user_settings.hpp"
#include "core/agents/codex/command.hpp"
#include "core/agents/codex/verdict.hpp"
#include "core/board/board.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

namespace claude = agents::claude;
namespace codex = agents::codex;

// Function hooks came with this.
constexpr const char* first_with_q = "2.1.272";

claude::UserSettings settings_in(const os::Path& file) {
  return claude::inspect_settings(read_settings(file).value_or(""), file);
}

Finding check_client(Context& context, Agent agent) {
  const std::string tested = agent == Agent::claude ? "2.1.358" : "0.177.3";
  std::string version = text::one_line(run_client(context, agent, {"--version"}));
  version.erase(0, version.find_first_of("0123456789"));
  version = version.substr(0, version.find(' '));
  const std::string detail =
      std::string(title_of(agent)) + " " + version + " at " +
      short_path(client_setup(context, agent).value_or(agents::Setup()).program);
  if (agent == Agent::claude && version_numbers(version) < version_numbers(first_with_q)) {
    return warning(detail + ", too old for /q, tell and terminals, which need " + first_with_q,
                   "Run `claude update`.");
  }
  if (version_numbers(version) < version_numbers(tested)) {
    return warning(detail + ", older than the tested " + tested,
                   "Run `" + std::string(name_of(agent)) + " update`.");
  }
  return ok(detail);
}

std::optional<Finding> login_hold_of(Context& context, Agent agent) {
  for (const Hold& hold :
       broker_pid(context.paths()) ? context.store().holds() : std::vector<Hold>()) {
    if (hold.obstacle.kind == HoldKind::login &&
        context.store().account(hold.account).agent == agent) {
      return quoting(
          problem(hold.account + " is held: " + hold.obstacle.reason, hold.obstacle.advice));
    }
  }
  return std::nullopt;
}

// The broker has an environment of its own, so if one is running it is the one to ask.
UsageCheck ask_for_login(Context& context, bool through_broker) {
  const auto setup = client_setup(context, Agent::claude);
  if (!setup) {
    return {.error = "there is no client"};
  }
  if (through_broker) {
    check_usage_now(context);
    if (const auto account = context.store().find_account(Agent::claude, setup->home)) {
      return context.store().account(*account).check;
    }
  }
  const agents::Adapter& adapter = agents::adapter_for(Agent::claude);
  const auto [command, input] = adapter.ask_for_usage(*setup);
  const os::Finished finished = os::run(command, input);
  return adapter.parse_usage_answer(finished.out, finished.err, now()).check;
}

Finding check_login(Context& context) {
  const bool through_broker = broker_pid(context.paths()).has_value();
  const std::string seen_by = through_broker ? "the broker" : "a broker started from this shell";
  const std::string fix =
      "Run `claude` and /login; or, for a token, `cmdq restart` from a shell that has it.";
  const UsageCheck check = ask_for_login(context, through_broker);
  if (!check.login) {
    return quoting(
        problem(seen_by + " could not ask the client: " + check.error,
                "Put the client right, then run `cmdq restart` from a shell where it works."));
  }
  if (check.login->empty()) {
    return problem(seen_by + " has no login", fix);
  }
  return login_hold_of(context, Agent::claude).value_or(ok(seen_by + " uses " + *check.login));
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
    return calls_this_cmdq(files.plugin)
               ? warning("from an earlier release; it still works", "Run `cmdq setup`.")
               : problem("its files are missing, or belong to another cmdq", "Run `cmdq setup`.");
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
  if (context.config().global.claude_api_billing) {
    return warning(text::join(sources, ", ") + "; runs may use it, and are billed by the token",
                   "If that is not meant, run `cmdq config set claude.api_billing false`.");
  }
  return warning(
      text::join(sources, ", ") +
          "; cmdq keeps it from runs, but your own sessions may be billed to it",
      "Remove it; or, to pay by the token, run `cmdq config set claude.api_billing true`.");
}

Finding check_codex_login(Context& context) {
  auto setup = client_setup(context, Agent::codex);
  if (!setup) {
    return problem("there is no client to ask", agents::how_to_install(Agent::codex) + ".");
  }
  if (const auto held = login_hold_of(context, Agent::codex)) {
    return *held;
  }
  std::set homes{setup->home};
  for (const Account& account : context.store().accounts()) {
    if (account.agent == Agent::codex) {
      homes.insert(account.home);
    }
  }
  Finding finding;
  std::vector<std::string> logins;
  for (const std::string& home : homes) {
    setup->home = home;
    const std::string place = short_path(agents::client_directory(Agent::codex, home));
    const os::Finished status = os::run(codex::ask_for_login(*setup));
    const std::string said = text::one_line(codex::without_warnings(status.out + status.err));
    if (status.code != 0) {
      finding = warning(
          "", "Run `codex login` there, unless its provider takes a key named in run.pass_env.");
      logins.push_back(place + " has no login");
    } else if (text::contains(said, "API key")) {  // What it says goes on with a part of the key.
      finding = warning("", "If that is not meant, run `codex login` there with ChatGPT.");
      logins.push_back(place + " has an API key, and is billed by the token");
    } else {
      logins.push_back(place + " is logged in");
    }
  }
  finding.detail = text::join(logins, "; ");
  return finding;
}

Finding check_codex_keys(Context& context) {
  std::vector<std::string> keys = codex::billing_variables();
  std::erase_if(keys, [](const std::string& name) { return !os::env(name.c_str()); });
  if (keys.empty()) {
    return ok("none in this shell");
  }
  const std::string found = text::join(keys, ", ") + " in this shell; ";
  if (context.config().global.codex_api_billing) {
    return warning(found + "runs may use it, and are billed by the token",
                   "If that is not meant, run `cmdq config set codex.api_billing false`.");
  }
  return warning(found + "cmdq keeps it from runs",
                 "To pay by the token, run `cmdq config set codex.api_billing true`.");
}

}  // namespace

std::vector<Check> checks_of(Agent agent) {
  const auto client = [agent](Context& context) { return check_client(context, agent); };
  if (agent == Agent::codex) {
    return {
        {"codex", client}, {"codex login", check_codex_login}, {"codex API key", check_codex_keys}};
  }
  return {{"client", client},
          {"login", check_login},
          {"API key", check_api_keys},
          {"plugin", check_plugin},
          {"status line", check_status_line}};
}

}  // namespace cmdq::cli

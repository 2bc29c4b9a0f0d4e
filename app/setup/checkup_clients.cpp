// What `cmdq doctor` checks of each client.

#include "app/accounts/accounts.hpp"
#include "app/queue/broker_link.hpp"
#include "app/setup/plugin_files.hpp"
#include "app/setup/setup.hpp"
#include "core/agents/inquiry.hpp"
#include "core/agents/variables.hpp"
#include "core/board/board.hpp"
#include "core/engine/policy.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

// Function hooks came with this.
constexpr const char* first_with_q = "2.1.272";

Finding check_client(Context& context, Agent agent) {
  const auto setup = callers_client(context, agent);
  if (!setup) {
    return problem(std::string(title_of(agent)) + " was not found",
                   agents::how_to_install(agent).english() + ".");
  }
  const std::string version = agents::ask_version(*setup);
  const std::string place = " at " + os::short_path(setup->program);
  if (const auto too_old = agents::judge_version(agent, version)) {
    const bool lacks_q =
        traits_of(agent).has_terminals && version_numbers(version) < version_numbers(first_with_q);
    return problem(too_old->reason.english() + ", and runs no task with the one" + place +
                       (lacks_q ? ", which is also too old for /q, tell and terminals" : ""),
                   too_old->advice.english());
  }
  return ok(std::string(title_of(agent)) + " " + version + place);
}

// What the client would do for a task that is added here, from this shell.
struct Prospect {
  ClientReport report;
  std::optional<Blocker> blocker;
};

Prospect prospect_for(Context& context, Agent agent, const std::string& home) {
  const std::string here = os::one_spelling(context.caller.path_to("."));
  const auto setup = engine::own_client_setup(
      context.config().for_path(here),
      {.agent = agent, .home = home, .directory = here, .wrapped_in = here},
      context.caller.environment);
  if (!setup || setup->login.blocker) {
    return {.blocker = setup ? setup->login.blocker : std::nullopt};
  }
  Prospect prospect{.report = agents::ask_client(*setup, "/", now())};
  prospect.report.version.clear();  // That has a check of its own.
  prospect.blocker = agents::judge_report(*setup, prospect.report);
  return prospect;
}

std::optional<Finding> login_hold_of(Context& context, Agent agent) {
  for (const Hold& hold :
       broker_pid(context.paths()) ? context.store().holds() : std::vector<Hold>()) {
    if (hold.obstacle.kind == HoldKind::login &&
        context.store().account(hold.account).agent == agent) {
      return quoting(problem(hold.account + " is held: " + hold.obstacle.reason.english(),
                             hold.obstacle.advice.english()));
    }
  }
  return std::nullopt;
}

// The broker has an environment of its own, so if one is running it is the one to ask.
UsageCheck ask_for_login(Context& context, bool through_broker) {
  const auto setup = callers_client(context, Agent::claude);
  if (!setup) {
    return {.error = "there is no client"};
  }
  if (through_broker) {
    refresh_usage(context);
    if (const auto account = context.store().find_account(Agent::claude, setup->request.home)) {
      return context.store().account(*account).check;
    }
  }
  const agents::Adapter& adapter = agents::adapter_for(Agent::claude);
  const auto [command, input] = adapter.ask_for_usage(*setup);
  const os::Finished finished =
      os::run_within(command, input,
                     {.time = agents::inquiry_timeout, .output_bytes = std::size_t{4} << 20U})
          .value_or(os::Finished());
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

Finding check_plugin(Context& context) {
  const ClientFiles files(context.caller.client_home(Agent::claude));
  const agents::UserSettings settings = files.inspect();
  if (!settings.plugin_enabled || !agents::is_plugin_installed(files.directory)) {
    return warning("not installed, so cmdq cannot see your sessions", "Run `cmdq setup`.");
  }
  if (settings.hooks_disabled) {
    return problem("installed, but disableAllHooks turns it off",
                   "Remove that from " + os::short_path(files.settings) + ".");
  }
  if (settings.marketplace_path == files.plugin.native() &&
      !are_plugin_files_current(files.plugin)) {
    return calls_this_cmdq(files.plugin)
               ? warning("from an earlier release; it still works", "Run `cmdq setup`.")
               : problem("its files are missing, or belong to another cmdq", "Run `cmdq setup`.");
  }
  return ok("installed from " +
            os::short_path(settings.marketplace_path.value_or("a marketplace")));
}

Finding check_status_line(Context& context) {
  const agents::UserSettings settings =
      ClientFiles(context.caller.client_home(Agent::claude)).inspect();
  const auto& line = settings.status_line;
  if (settings.status_line_by_hand) {
    return ok("calls cmdq-hook in a way of your own");
  }
  if (!line) {
    return warning("not cmdq's, so your sessions report no usage",
                   "Run `cmdq setup`; your own line is kept.");
  }
  if (::access(line->hook_program.c_str(), X_OK) != 0) {
    return problem(os::short_path(line->hook_program) + " is gone", "Run `cmdq setup`.");
  }
  const board::Board writable(context.paths());
  return ok(line->own_command ? "runs cmdq-hook, then your own" : "runs cmdq-hook");
}

std::vector<std::string> keys_in_sight(const Caller& caller, Agent agent) {
  std::vector<std::string> sources;
  for (const std::string& name : agents::billed_variables_in(caller.environment, agent)) {
    sources.push_back(name + " in this shell");
  }
  if (const auto in_settings = agents::adapter_for(agent).keys_in_settings) {
    std::ranges::move(in_settings(caller.client_home(agent), caller.directory),
                      std::back_inserter(sources));
  }
  return sources;
}

Finding check_api_keys(Context& context, Agent agent) {
  const std::string setting = "`cmdq config set " + std::string(name_of(agent)) + ".api_billing ";
  const auto [report, blocker] = prospect_for(context, agent, context.caller.client_home(agent));
  if (blocker) {
    return quoting(
        problem("tasks from here wait: " + blocker->reason.english(), blocker->advice.english()));
  }
  std::vector<std::string> sources = keys_in_sight(context.caller, agent);
  if (sources.empty() && (report.is_billed || !report.withheld.empty())) {
    sources.push_back(report.is_billed ? report.login.value_or("") : report.withheld);
  }
  if (sources.empty()) {
    return ok("none in this shell, in the client's settings or in its stored login");
  }
  if (engine::client_policy(context.settings(), agent).api_billing) {
    return warning(text::join(sources, ", ") + "; runs may use it, and are billed by the token",
                   "If that is not meant, run " + setting + "false`.");
  }
  return warning(text::join(sources, ", ") +
                     "; cmdq keeps it from runs, but your own sessions may be billed to it",
                 "Remove it; or, to pay by the token, run " + setting + "true`.");
}

Finding check_codex_login(Context& context) {
  if (!callers_client(context, Agent::codex)) {
    return problem("there is no client to ask",
                   agents::how_to_install(Agent::codex).english() + ".");
  }
  if (const auto held = login_hold_of(context, Agent::codex)) {
    return *held;
  }
  std::set homes{context.caller.client_home(Agent::codex)};
  for (const Account& account : context.store().accounts()) {
    if (account.agent == Agent::codex) {
      homes.insert(account.home);
    }
  }
  Finding finding;
  std::vector<std::string> logins;
  for (const std::string& home : homes) {
    const std::string place = os::short_path(agents::client_directory(Agent::codex, home));
    const auto [report, blocker] = prospect_for(context, Agent::codex, home);
    if (report.is_billed) {
      finding =
          warning("", blocker ? blocker->advice.english()
                              : "If that is not meant, run `codex login` there with ChatGPT.");
      logins.push_back(place + " has " + report.login.value_or("") +
                       ", which is billed by the token");
    } else if (report.login.value_or("").empty()) {
      finding = warning("", "Run `codex login` there.");
      logins.push_back(place + (report.login ? " has no login" : " could not be asked"));
    } else {
      logins.push_back(place + " is logged in with " + report.login.value_or(""));
    }
  }
  finding.detail = text::join(logins, "; ");
  return finding;
}

}  // namespace

std::vector<Check> checks_of(Agent agent) {
  const auto client = [agent](Context& context) { return check_client(context, agent); };
  const auto keys = [agent](Context& context) { return check_api_keys(context, agent); };
  if (!traits_of(agent).has_hooks) {
    return {{"codex", client}, {"codex login", check_codex_login}, {"codex API key", keys}};
  }
  return {{"client", client},
          {"login", check_login},
          {"API key", keys},
          {"plugin", check_plugin},
          {"status line", check_status_line}};
}

}  // namespace cmdq::app

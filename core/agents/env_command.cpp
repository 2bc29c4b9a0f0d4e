#include "core/agents/env_command.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "core/agents/environment.hpp"
#include "core/agents/variables.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

// Under these names the broker's login passes through the run.env_command, apart from what that
// exports itself.
constexpr std::string_view account_prefix = "CMDQ_ACCOUNT_";

Login give_and_label_login(const LoginRequest& request, const os::Environment& account,
                           os::Environment& run) {
  Login login = give_login(request, account, run);
  if (!login.withheld.empty()) {
    run[withheld_variable] = text::join(login.withheld, ", ");
  }
  return login;
}

// Of a secret that the client cannot be given, only its existence matters.
os::Environment account_for_wrapper(const LoginRequest& request, const os::Environment& account) {
  const LoginVariables& names = login_variables(request.agent);
  const bool is_brokers_account = request.home == home_in(request.agent, account);
  os::Environment part = login_part_of(request.agent, account);
  for (auto& [name, value] : part) {
    const bool is_billed =
        std::ranges::count(names.keys, name) + std::ranges::count(names.provider_keys, name) > 0;
    const bool is_secret =
        !is_stored(name, value) && name != home_variable(request.agent) && name != started_variable;
    if (!value.empty() && is_secret &&
        (!is_brokers_account || (is_billed && !request.api_billing))) {
      value = "withheld";
    }
  }
  return part;
}

std::string entering(const os::Path& project, const std::string& env_command) {
  return "cd " + text::shell_quoted(project.native()) + " || exit 126\n" +
         std::string(text::trim(env_command)) + ' ';
}

}  // namespace

void arrange_login(Setup& setup, const os::Environment& account, const os::Path& project) {
  const LoginRequest& request = setup.request;
  if (text::is_blank(setup.policy.env_command)) {
    setup.login = give_and_label_login(request, account, setup.environment);
    return;
  }
  for (const auto& [name, value] : account_for_wrapper(request, account)) {
    setup.environment[std::string(account_prefix) + name] = value;
  }
  setup.wrapper = {"/bin/sh",
                   "-c",
                   entering(project, setup.policy.env_command) + "\"$@\"",
                   "run.env_command",
                   os::sibling_program("cmdq-keeper"),
                   "client",
                   std::string(name_of(request.agent)),
                   request.api_billing ? "api" : "subscription",
                   '=' + request.home,  // Some wrappers drop an empty word.
                   '=' + text::join(request.had, ","),
                   request.directory};
}

int become_client(std::span<const std::string> words) {
  constexpr std::size_t own_words = 5;
  if (words.size() <= own_words) {
    throw std::invalid_argument("there is no client to start");
  }
  LoginRequest request{.agent = from_name<Agent>(words[0]).value_or(Agent::claude),
                       .home = words[2].substr(1),
                       .api_billing = words[1] == "api",
                       .directory = words[4]};
  os::Environment account;
  os::Environment run;
  const os::Environment exported = os::current_environment();
  for (const auto& [name, value] : exported) {
    if (name.starts_with(account_prefix)) {
      account.emplace(name.substr(account_prefix.size()), value);
    } else {
      run.emplace(name, value);
    }
  }
  request.had = describe_shell(run, {}).secrets;
  for (const std::string& name : text::split(words[3].substr(1), ',')) {
    request.had.insert(name);
  }

  Names lost = text::split(run[needed_variable], ',');
  run.erase(needed_variable);
  std::erase_if(lost, [&](const std::string& name) { return run.contains(name); });
  if (const auto blocker = lost.empty() ? give_and_label_login(request, account, run).blocker
                                        : lost_blocker(lost, "ID")) {
    // An inquiry reads these back, whereas a run's log is for people.
    const auto spell = run[run_variable] == "inquiry" ? &Message::encoded : &Message::english;
    std::fprintf(stderr, "\n%s\n%s\n", (blocker->reason.*spell)().c_str(),
                 (blocker->advice.*spell)().c_str());
    return exit_login_blocked;
  }
  run["PWD"] = request.directory;
  for (const auto& [name, value] : exported) {
    ::unsetenv(name.c_str());
  }
  for (const auto& [name, value] : run) {
    ::setenv(name.c_str(), value.c_str(), 1);
  }
  if (::chdir(request.directory.c_str()) == 0) {
    os::become(words[own_words], {words.begin() + own_words, words.end()});
  }
  std::perror(words[own_words].c_str());
  return os::exit_not_executable;
}

std::string wrapped_command(const std::string& env_command, const os::Path& project,
                            const std::string& command, const os::Path& marker) {
  if (text::is_blank(env_command) || text::is_blank(command)) {
    return command;
  }
  const std::string mark = text::shell_quoted(marker.native());
  const std::string inner = R"(: >"$0" && cd "$1" && exec /bin/sh -c "$2")";
  // The parentheses keep an `exec` or an `exit` in the setting from skipping the last lines.
  return "set -- /bin/sh -c " + text::shell_quoted(inner) + ' ' + mark + " \"$PWD\" " +
         text::shell_quoted(command) + "\n(" + entering(project, env_command) +
         "\"$@\"\n)\ncode=$?\ncommand -p rm " + mark + " 2>/dev/null || exit 126\nexit $code";
}

}  // namespace cmdq::agents

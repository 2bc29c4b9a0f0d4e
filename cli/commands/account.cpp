#include "app/accounts/accounts.hpp"
#include "app/input.hpp"
#include "cli/invocation.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// --NAME is to stand for the account, so it must not be an option of a command that takes one.
void check_is_no_option(const std::string& name) {
  const std::string option = "--" + text::lower(text::trim(name));
  for (const Command& command :
       {Command{"add", add_command, "", ""}, Command{"edit", edit_command, "", ""}}) {
    for (const Parameter& parameter : help_of(command).parameters) {
      if (std::ranges::count(parameter.options, option) > 0 || option == "--version") {
        throw BadInput(message(
            "account_name_is_option",
            "--{} is an option of cmdq, so it cannot stand for an account. Choose another name.",
            option.substr(2)));
      }
    }
  }
}

void print_account_names(const Printer& out, const std::vector<Account>& accounts) {
  Table rows{headings({"NAME", "AGENT", "HOME"})};
  for (const Account& account : accounts) {
    rows.push_back({{account.name},
                    {std::string(name_of(account.agent))},
                    {os::short_path(agents::client_directory(account.agent, account.home))}});
  }
  accounts.empty()
      ? out.line("No account is named. A task uses the login of the shell that adds it.")
      : out.table(std::move(rows));
}

}  // namespace

int account_command(Invocation& in) {
  std::optional<std::string> verb;
  std::optional<std::string> name;
  std::optional<std::string> agent;
  std::optional<std::string> home;
  std::optional<std::string> codex_home;
  in.optional("ACTION", "", verb, "set NAME, list or remove NAME");
  in.optional("NAME", "", name, "What `cmdq add --NAME` is to call it");
  in.optional("--agent", "AGENT", agent, "claude or codex");
  in.optional("--home", "DIR", home, "Its CLAUDE_CONFIG_DIR or CODEX_HOME");
  in.optional("--codex-home", "DIR", codex_home, "Short for --agent codex --home DIR");
  in.parse();

  const std::string action = text::lower(verb.value_or("list"));
  const Agent usual = codex_home ? Agent::codex : in.context().caller.default_agent;
  const Agent chosen = agent ? app::parse_agent(*agent) : usual;
  std::vector<Account> accounts;
  if (action == "set" && name && home.has_value() != codex_home.has_value() &&
      (home || chosen == usual)) {
    check_is_no_option(*name);
    accounts = in.call(app::name_account, *name, chosen, home.value_or(codex_home.value_or("")));
  } else if ((action == "remove" || action == "rm") && name) {
    accounts = in.call(app::remove_account, *name);
  } else if (action == "list" && !name) {
    accounts = in.call(app::list_accounts);
  } else {
    throw BadInput(message("account_usage",
                           "write `cmdq account set NAME --agent AGENT --home DIR`, `cmdq account "
                           "list` or `cmdq account remove NAME`."));
  }
  return in.show(accounts, [&] { print_account_names(in.out, accounts); });
}

}  // namespace cmdq::cli

#include <algorithm>
#include <cctype>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/target_options.hpp"
#include "core/agents/client.hpp"
#include "core/store/operations.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// It has to serve as an option, and in a file's name.
std::string checked_name(const std::string& word) {
  constexpr std::size_t max_bytes = 64;
  std::string name = text::lower(text::trim(word));
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c >= 0x80;
  };
  if (name.empty() || name.size() > max_bytes || name.starts_with('-') || !text::is_utf8(name) ||
      !std::ranges::all_of(name, is_allowed)) {
    throw BadInput(
        message("bad_account_name",
                "an account's name is one short word of letters, digits, - and _, such as work."));
  }
  if (is_an_option_of_add(name)) {
    throw BadInput(message(
        "account_name_is_option",
        "--{} is an option of cmdq, so it cannot stand for an account. Choose another name.",
        name));
  }
  return name;
}

void note_where_tasks_went(const std::string& name, const std::optional<std::string>& automatic) {
  if (automatic) {
    note("the tasks of " + name + " keep their home, under the name " + *automatic + ".");
  }
}

void set(Context& context, const std::string& name, Agent agent, const std::string& directory) {
  if (const auto namesake = from_name<Agent>(name); namesake && namesake != agent) {
    throw BadInput(message("account_name_is_agent",
                           "--{} would then run the other agent. Choose another name.", name));
  }
  const std::string home = parse_home(agent, directory);
  std::optional<std::string> former_name;
  std::optional<std::string> displaced;
  context.edit([&](store::Store& store) {
    former_name = store.find_account(agent, home);
    displaced = name_account(store, name, agent, home);
  });
  if (former_name && former_name != name) {
    note("a home has one name, so " + *former_name + " is now " + name + ".");
  }
  note_where_tasks_went(name, displaced);
}

void remove(Context& context, const std::string& typed) {
  std::string name;
  std::optional<std::string> automatic;
  context.edit([&](store::Store& store) {
    name = named_account(store, typed).name;
    automatic = remove_account(store, name);
  });
  note_where_tasks_went(name, automatic);
}

void list(Context& context) {
  const std::vector<Account> accounts = context.store().accounts();
  if (context.json) {
    json::print_account_names(accounts);
    return;
  }
  if (accounts.empty()) {
    print("No account is named. A task uses the login of the shell that adds it.");
    return;
  }
  std::vector<std::vector<Styled>> rows{
      {{"NAME", Style::bold}, {"AGENT", Style::bold}, {"HOME", Style::bold}}};
  for (const Account& account : accounts) {
    rows.push_back({{account.name},
                    {std::string(name_of(account.agent))},
                    {short_path(agents::client_directory(account.agent, account.home))}});
  }
  print_table(rows);
}

}  // namespace

int account_command(Context& context, Arguments& arguments) {
  std::optional<std::string> verb;
  std::optional<std::string> name;
  std::optional<std::string> agent;
  std::optional<std::string> home;
  std::optional<std::string> codex_home;
  arguments.optional("ACTION", "", verb, "set NAME, list or remove NAME");
  arguments.optional("NAME", "", name, "What `cmdq add --NAME` is to call it");
  arguments.optional("--agent", "AGENT", agent, "claude or codex");
  arguments.optional("--home", "DIR", home, "Its CLAUDE_CONFIG_DIR or CODEX_HOME");
  arguments.optional("--codex-home", "DIR", codex_home, "Short for --agent codex --home DIR");
  arguments.parse();

  const std::string action = text::lower(verb.value_or("list"));
  const Agent usual = codex_home ? Agent::codex : context.default_agent();
  const Agent chosen = agent ? parse_agent(*agent) : usual;
  if (action == "set" && name && home && !codex_home) {
    set(context, checked_name(*name), chosen, *home);
  } else if (action == "set" && name && codex_home && !home && chosen == Agent::codex) {
    set(context, checked_name(*name), chosen, *codex_home);
  } else if ((action == "remove" || action == "rm") && name) {
    remove(context, *name);
  } else if (action != "list" || name) {
    throw BadInput(message("account_usage",
                           "write `cmdq account set NAME --agent AGENT --home DIR`, `cmdq account "
                           "list` or `cmdq account remove NAME`."));
  }
  list(context);
  return exit_ok;
}

}  // namespace cmdq::cli

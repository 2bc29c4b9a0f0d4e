#include "app/accounts/accounts.hpp"

#include "app/input.hpp"
#include "core/language/refusal.hpp"
#include "core/store/operations.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

// It has to serve as an option, and in a file's name.
std::string checked_account_name(const std::string& word) {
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
  return name;
}

void notice_where_tasks_went(const Context& context, const std::string& name,
                             const std::optional<std::string>& automatic) {
  if (automatic) {
    context.notice(message("tasks_keep_home", "the tasks of {} keep their home, under the name {}.",
                           name, *automatic));
  }
}

}  // namespace

std::vector<Account> list_accounts(Context& context) {
  return context.store().accounts();
}

std::vector<Account> name_account(Context& context, const std::string& name, Agent agent,
                                  const std::string& directory) {
  const std::string checked = checked_account_name(name);
  if (const auto namesake = from_name<Agent>(checked); namesake && namesake != agent) {
    throw BadInput(message("account_name_is_agent",
                           "--{} would then run the other agent. Choose another name.", checked));
  }
  const std::string home = parse_home(context.caller, agent, directory);
  std::optional<std::string> former_name;
  std::optional<std::string> displaced;
  context.edit([&](store::Store& store) {
    former_name = store.find_account(agent, home);
    displaced = store::name_account(store, checked, agent, home);
  });
  if (former_name && former_name != checked) {
    context.notice(
        message("account_renamed", "a home has one name, so {} is now {}.", *former_name, checked));
  }
  notice_where_tasks_went(context, checked, displaced);
  return list_accounts(context);
}

std::vector<Account> remove_account(Context& context, const std::string& name) {
  std::string stored;
  std::optional<std::string> automatic;
  context.edit([&](store::Store& store) {
    stored = named_account(context, name).name;
    automatic = store::remove_account(store, stored);
  });
  notice_where_tasks_went(context, stored, automatic);
  return list_accounts(context);
}

bool is_account(Context& context, const std::string& name) {
  return context.store().has_account(text::lower(text::trim(name)));
}

Account named_account(Context& context, const std::string& typed) {
  if (!is_account(context, typed)) {
    throw BadInput(message("no_such_account",
                           "there is no account \"{}\". `cmdq account list` shows them, and `cmdq "
                           "account set` names one.",
                           typed));
  }
  return context.store().account(text::lower(text::trim(typed)));
}

}  // namespace cmdq::app

#include "app/accounts/accounts.hpp"
#include "app/reports/budget.hpp"
#include "core/history/learning.hpp"

namespace cmdq::app {

std::vector<AccountsHabits> list_habits(Context& context) {
  update_usage(context);
  store::Store& store = context.store();
  std::vector<AccountsHabits> all;
  for (const Account& account : store.accounts()) {
    if (history::is_time_to_relearn(store, account, now())) {
      history::relearn(store, account, now());
    }
    all.push_back({account.name, store.learnt(account.name).habits});
  }
  return all;
}

}  // namespace cmdq::app

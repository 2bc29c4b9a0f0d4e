#include "cli/overview.hpp"

#include "cli/broker_link.hpp"

namespace cmdq::cli {

Overview overview(Context& context) {
  store::Store& store = context.store();
  const auto snapshot = store.read();
  Overview result{.broker = broker_pid(context.paths()),
                  .switches = store.switches(),
                  .counts = store.counts(),
                  .accounts = store.accounts(),
                  .holds = store.holds()};
  // Past its reset a hold only has the next task go first, which is no news to the user.
  std::erase_if(result.holds,
                [](const Hold& hold) { return hold.obstacle.until && hold.next_try <= now(); });
  return result;
}

}  // namespace cmdq::cli

#pragma once

#include "core/store/store.hpp"

namespace cmdq::history {

// Counts the tokens that the person's saved sessions have gained, and learns the account's habits
// anew. It reads before it locks the store, so call it outside a transaction.
void relearn(store::Store& store, const Account& account, WallTime now);
bool is_time_to_relearn(store::Store& store, const Account& account, WallTime now);

}  // namespace cmdq::history

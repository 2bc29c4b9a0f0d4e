// Which tasks wait only for their turn, as a condition in SQL.
#pragma once

#include <string>

namespace cmdq::store {

// Word for word the condition of the index tasks_in_turn, or SQLite would not use that.
inline const std::string in_turn =
    "status IN ('queued', 'waiting_limit', 'interrupted') AND (unmet = 0 OR runs > 0)";

}  // namespace cmdq::store

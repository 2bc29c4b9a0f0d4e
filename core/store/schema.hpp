#pragma once

#include <functional>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/store/sqlite.hpp"

namespace cmdq::store {

struct NewerStore : Refusal {
  using Refusal::Refusal;
};

// Creates the store if there is none, and migrates an older one. A damaged one is never touched.
Database open_database(const os::Path& file, const std::function<void()>& before_migrating = {});

// Throws NewerStore if a later release has migrated it.
void check_version(Database& database);

}  // namespace cmdq::store

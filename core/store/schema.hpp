#pragma once

#include <functional>
#include <stdexcept>

#include "core/store/sqlite.hpp"

namespace cmdq::store {

struct NewerStore : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Creates the store if there is none, and migrates an older one. A damaged one is never touched.
Database open_database(const os::Path& file, const std::function<void()>& before_migrating = {});

// Throws NewerStore if a later release has migrated it.
void check_version(Database& database);

}  // namespace cmdq::store

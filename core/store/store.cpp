#include "core/store/store.hpp"

#include <system_error>

#include "core/os/host.hpp"
#include "core/store/schema.hpp"

namespace cmdq::store {
namespace {

os::Path place_for_store(const os::Paths& paths) {
  paths.create_state_directories();
  try {
    os::claim_for_this_machine(paths);
  } catch (const std::system_error&) {
    return paths.store();  // The disk is full or read-only. Commands that only read may still work.
  }
  return paths.store();
}

}  // namespace

Store::Store(const os::Paths& paths, const std::function<void()>& before_migrating)
    : database_(open_database(place_for_store(paths), before_migrating)) {}

Store::Transaction::Transaction(Database& database, const char* begin) : open_on_(&database) {
  database.execute(begin);
  try {
    check_version(database);  // A long-lived process may outlast an upgrade.
  } catch (...) {
    database.roll_back();
    throw;
  }
}

Store::Transaction::~Transaction() {
  if (open_on_ != nullptr) {
    open_on_->roll_back();
  }
}

void Store::Transaction::commit() {
  open_on_->execute("COMMIT");
  open_on_ = nullptr;
}

Store::Transaction Store::write() {
  return {database_, "BEGIN IMMEDIATE"};
}

Store::Transaction Store::read() {
  return {database_, "BEGIN"};
}

void Store::verify() {
  Rows rows = database_.query("PRAGMA quick_check(1)");
  if (const std::string result = rows.next() ? rows.take<std::string>() : ""; result != "ok") {
    rows.reject(result);
  }
}

std::int64_t Store::revision() {
  return database_.value<std::int64_t>("PRAGMA data_version") + database_.total_changes();
}

Switches Store::switches() {
  Switches switches;
  if (Rows rows = database_.query("SELECT paused, stopped, away_until FROM switches");
      rows.next()) {
    rows.read(switches.paused, switches.stopped, switches.away_until);
  }
  return switches;
}

void Store::save(Switches switches) {
  database_.execute("UPDATE switches SET paused = ?, stopped = ?, away_until = ?", switches.paused,
                    switches.stopped, switches.away_until);
}

std::string Store::screen_state(const std::string& name) {
  return database_.value<std::string>("SELECT value FROM screen_state WHERE name = ?", name);
}

void Store::save_screen_state(const std::string& name, const std::string& value) {
  if (screen_state(name) != value) {
    database_.execute("REPLACE INTO screen_state VALUES (?, ?)", name, value);
  }
}

}  // namespace cmdq::store

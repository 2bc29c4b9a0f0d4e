#include "core/store/sqlite.hpp"

#include <sqlite3.h>

#include <stdexcept>

#include "core/language/refusal.hpp"

namespace cmdq::store {
namespace {

os::Path file_of(sqlite3* connection) {
  const char* name = sqlite3_db_filename(connection, "main");
  return name == nullptr ? "" : name;
}

[[noreturn]] void fail(sqlite3* connection, const os::Path& file) {
  const int code = sqlite3_errcode(connection);
  const std::string detail = sqlite3_errmsg(connection);
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    report_damage(file, detail);
  }
  throw Refusal(message(
      "store_unusable", "cannot use the store {}: {}. Nothing was changed. {}", file.string(),
      detail,
      code == SQLITE_BUSY
          ? message("close_the_locker", "Close the program that has it locked, and try again.")
          : message("check_the_disk", "Check that its disk has free space and is writable.")));
}

void check(sqlite3* connection, int result) {
  if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE) {
    fail(connection, file_of(connection));
  }
}

// SQLite calls this after each commit, in place of its own checkpoint.
//
// Up to 3.51.2, SQLite can lose a commit or damage the file if one connection starts the journal
// over while another begins a checkpoint ("The WAL-Reset Bug", sqlite.org/wal.html). Only a writer
// starts the journal over, so a second connection holds the write lock for the whole checkpoint.
// SQLite's FULL mode is no substitute: when it cannot get that lock, it goes on without it. The
// only other checkpoint, on closing the last connection, has the whole file locked.
int checkpoint_if_due(void* /*context*/, sqlite3* connection, const char* name, int journal_pages) {
  constexpr int due_at_pages = 1000;
  if (journal_pages < due_at_pages) {
    return SQLITE_OK;
  }
  // If another writer has the lock, its own commit comes here next.
  sqlite3* guard = nullptr;
  if (sqlite3_open_v2(sqlite3_db_filename(connection, name), &guard, SQLITE_OPEN_READWRITE,
                      nullptr) == SQLITE_OK &&
      sqlite3_exec(guard, "BEGIN IMMEDIATE", nullptr, nullptr, nullptr) == SQLITE_OK) {
    sqlite3_wal_checkpoint(connection, name);
  }
  sqlite3_close_v2(guard);
  return SQLITE_OK;  // The commit stands, whatever became of the checkpoint.
}

}  // namespace

void report_damage(const os::Path& file, const std::string& detail) {
  throw Refusal(message("store_damaged",
                        "the store {} is damaged ({}), and has been left as it is. Restore it from "
                        "a backup, or move {}* elsewhere to begin an empty queue.",
                        file.string(), detail, file.filename().string()));
}

void Rows::Reset::operator()(sqlite3_stmt* statement) const {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

bool Rows::next() {
  column_ = 0;
  const int result = sqlite3_step(statement_.get());
  check(sqlite3_db_handle(statement_.get()), result);
  return result == SQLITE_ROW;
}

void Rows::reject(const std::string& value) const {
  report_damage(file_of(sqlite3_db_handle(statement_.get())),
                "unexpected value \"" + value.substr(0, 40) + '"');
}

bool Rows::skip_null() {
  const bool is_null = sqlite3_column_type(statement_.get(), column_) == SQLITE_NULL;
  column_ += is_null ? 1 : 0;
  return is_null;
}

std::int64_t Rows::take_integer() {
  return sqlite3_column_int64(statement_.get(), column_++);
}

double Rows::take_real() {
  return sqlite3_column_double(statement_.get(), column_++);
}

std::string_view Rows::take_text() {
  const auto* bytes = sqlite3_column_text(statement_.get(), column_);
  const int size = sqlite3_column_bytes(statement_.get(), column_++);
  return {bytes == nullptr ? "" : reinterpret_cast<const char*>(bytes),
          static_cast<std::size_t>(size)};
}

void Rows::bind_null() {
  sqlite3_bind_null(statement_.get(), parameter_++);
}

void Rows::bind_integer(std::int64_t value) {
  sqlite3_bind_int64(statement_.get(), parameter_++, value);
}

void Rows::bind_real(double value) {
  sqlite3_bind_double(statement_.get(), parameter_++, value);
}

void Rows::bind_text(std::string_view value) {
  // SQLite would take an empty view's null pointer for NULL.
  check(sqlite3_db_handle(statement_.get()),
        sqlite3_bind_text64(statement_.get(), parameter_++, value.empty() ? "" : value.data(),
                            value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Database::Close::operator()(sqlite3* connection) const {
  sqlite3_close_v2(connection);
}

void Database::Close::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Database::Database(const os::Path& file) {
  // A command lives for milliseconds and on one thread, so locks, statistics and a block of pages
  // set aside are a good part of its cost. Once SQLite is in use, these calls do nothing.
  sqlite3_config(SQLITE_CONFIG_MULTITHREAD);
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
  sqlite3* connection = nullptr;
  const int result = sqlite3_open_v2(file.c_str(), &connection, SQLITE_OPEN_READWRITE, nullptr);
  connection_.reset(connection);
  if (result != SQLITE_OK) {
    fail(connection, file);
  }
  sqlite3_busy_timeout(connection, 30'000);
  sqlite3_wal_hook(connection, checkpoint_if_due, nullptr);
}

void Database::run_script(const std::string& sql) {
  check(connection_.get(), sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::last_inserted_id() const {
  return sqlite3_last_insert_rowid(connection_.get());
}

std::int64_t Database::total_changes() const {
  return sqlite3_total_changes64(connection_.get());
}

void Database::roll_back() noexcept {
  // This fails only if SQLite has already rolled back by itself, as it does on a full disk.
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::release_memory() {
  sqlite3_db_release_memory(connection_.get());
}

sqlite3_stmt* Database::prepared(const std::string& sql) {
  auto& cached = statements_[sql];
  if (!cached) {
    sqlite3_stmt* statement = nullptr;
    check(connection_.get(),
          sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr));
    cached.reset(statement);
  }
  return cached.get();
}

}  // namespace cmdq::store

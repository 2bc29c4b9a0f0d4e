#include <gtest/gtest.h>
#include <sqlite3.h>
#include <unistd.h>

#include "core/os/temporary_directory.hpp"
#include "core/store/store.hpp"

namespace cmdq::store {
namespace {

// SQLite ends a checkpoint by setting the file's length. There, another connection tries to write.
class Checkpoint : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(sqlite3_open(paths.store().c_str(), &rival), SQLITE_OK);
    ASSERT_TRUE(can_rival_write());
    replace_truncate(reinterpret_cast<sqlite3_syscall_ptr>(truncate_beside_rival));
  }

  void TearDown() override {
    replace_truncate(nullptr);
    sqlite3_close(rival);
  }

  static void replace_truncate(sqlite3_syscall_ptr function) {
    sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
    EXPECT_EQ(system->xSetSystemCall(system, "ftruncate", function), SQLITE_OK);
  }

  static bool can_rival_write() {
    return sqlite3_exec(rival, "BEGIN IMMEDIATE; ROLLBACK", nullptr, nullptr, nullptr) == SQLITE_OK;
  }

  static int truncate_beside_rival(int file, off_t length) {
    ++(can_rival_write() ? unguarded : guarded);
    return ::ftruncate(file, length);
  }

  static inline sqlite3* rival = nullptr;
  static inline int guarded = 0;
  static inline int unguarded = 0;

  os::TemporaryDirectory directory;
  os::Paths paths{.config_dir = directory.path(), .state_dir = directory.path()};
  Store store{paths};
};

TEST_F(Checkpoint, NobodyCanWriteDuringOneAndTheJournalStaysSmall) {
  constexpr std::size_t megabyte = std::size_t{1} << 20U;
  for (int round = 0; round < 24; ++round) {
    auto transaction = store.write();
    store.save_screen_state(std::to_string(round), std::string(megabyte, 'x'));
    transaction.commit();
  }
  EXPECT_GE(guarded, 4);
  EXPECT_EQ(unguarded, 0);
  EXPECT_LT(std::filesystem::file_size(paths.store().string() + "-wal"), 6 * megabyte);
  EXPECT_TRUE(can_rival_write());
}

}  // namespace
}  // namespace cmdq::store

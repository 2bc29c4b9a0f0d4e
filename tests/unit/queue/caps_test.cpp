#include "core/queue/caps.hpp"

#include <gtest/gtest.h>

namespace cmdq {
namespace {

TEST(Caps, QuotaIsSummedOverRunsAndAsMuchAgainIsGranted) {
  Task task{.status = Status::waiting_limit};
  const Caps usual{.quota = 10};
  enforce_caps(task, usual, {.quota = 6}, false, {});
  EXPECT_EQ(task.status, Status::waiting_limit);
  EXPECT_EQ(allowance_of(task, usual, {.quota = 6}).quota, 4);
  enforce_caps(task, usual, {.quota = 11}, true, {});
  EXPECT_EQ(task.status, Status::needs_input);
  EXPECT_EQ(task.reason.code(), "quota_cap");
  EXPECT_EQ(allowance_of(task, usual, {.quota = 11}).quota, 10);
}

TEST(Caps, ATasksOwnOutranksTheSettingAndZeroIsNone) {
  Task task;
  EXPECT_EQ(allowance_of(task, {.time = 60}, {.millis = 1000}).time, Seconds(59));
  task.options.caps.time = 0;
  EXPECT_EQ(allowance_of(task, {.time = 60}, {}).time, std::nullopt);
}

TEST(Caps, WorkThatIsFinishedIsKeptWhateverItCost) {
  Task task{.status = Status::done};
  enforce_caps(task, {.time = 1, .quota = 1}, {.millis = 9000, .quota = 9}, true, {});
  EXPECT_EQ(task.status, Status::done);
}

}  // namespace
}  // namespace cmdq

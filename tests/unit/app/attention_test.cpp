#include "app/tasks/attention.hpp"

#include <gtest/gtest.h>

namespace cmdq::app {
namespace {

TEST(Attention, AChainGoesWithItsMostPressingStepAndTheLatestFinishedComesFirst) {
  const auto task = [](int id, Status status, std::optional<TaskId> parent = {}) {
    return TaskOutline{.id = TaskId{id},
                       .parent = parent,
                       .status = status,
                       .is_ready = id == 3,
                       .finished_at = WallTime(Seconds(id))};
  };
  const std::vector tasks{task(1, Status::done),
                          task(2, Status::cancelled),
                          task(3, Status::done),
                          task(4, Status::done),
                          task(5, Status::failed, TaskId{4}),
                          task(6, Status::queued),
                          task(7, Status::running),
                          task(8, Status::todo)};
  std::string order;
  for (const auto& [group, members] : group_by_attention(tasks, std::nullopt)) {
    order += name_of(group);
    for (const TaskOutline* member : members) {
      order += label(member->id);
    }
    order += ' ';
  }
  EXPECT_EQ(order, "needs_you#4#5 running#7 waiting#6 ready#3 finished#2#1 todo#8 ");
}

}  // namespace
}  // namespace cmdq::app

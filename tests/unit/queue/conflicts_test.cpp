#include "core/queue/conflicts.hpp"

#include <gmock/gmock.h>

namespace cmdq {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

ConflictWatch::Editor editor(int id, const std::set<std::string>& files) {
  return {.run = {.id = RunId{id}, .task = TaskId{id}}, .files = &files};
}

TEST(Conflicts, RunsThatOverlappedAreReportedOnceEvenIfOneHasEnded) {
  const std::set<std::string> none;
  const std::set<std::string> shared{"/a/x"};
  ConflictWatch watch;
  EXPECT_THAT(watch.observe({editor(1, shared), editor(2, none)}, {}), IsEmpty());
  EXPECT_THAT(
      watch.observe({editor(2, shared)}, {}),
      ElementsAre(Field(&Event::title,
                        ::testing::Property(&Message::english, "#1 and #2 edited the same file"))));
  EXPECT_THAT(watch.observe({editor(2, shared)}, {}), IsEmpty());
  EXPECT_THAT(watch.observe({editor(3, shared)}, {}), IsEmpty());
  EXPECT_EQ(watch.observe({editor(3, shared), editor(4, shared)}, {}).size(), 1);
}

}  // namespace
}  // namespace cmdq

#include "core/routines/routines.hpp"

#include <ctime>

#include "core/text/times.hpp"
#include "tests/unit/app/operations.hpp"

namespace cmdq::test {
namespace {

class RoutineOperations : public Operations {
 protected:
  Json add_routine(const std::string& every, Json options = Json::object()) {
    options.update({{"every", every}, {"prompt", "Tidy up"}});
    return call("routine.add", options);
  }
  int run_once() { return call("routine.run", {{"routine", "R1"}})["id"]; }
  void end_as(int id, Status status) {
    change(id, [&](Task& task) { conclude(task, status, {}, app::now()); });
    store::Store store(paths());
    auto transaction = store.write();
    routines::count_ending(store, store.task(TaskId{id}), app::now());
    transaction.commit();
  }

  // Wakes at each of its times in 2031, as the broker does, but sleeps through March 1 to 9.
  // Returns the local times at which tasks were made.
  std::vector<std::string> year_of(const std::string& every, const char* zone) {
    ::setenv("TZ", zone, 1);
    ::tzset();
    const auto on = [](int year, int month, int day) {
      std::tm date{.tm_mday = day, .tm_mon = month - 1, .tm_year = year - 1900, .tm_isdst = -1};
      return WallTime(Seconds(std::mktime(&date)));
    };
    const RoutineId id{add_routine(every)["id"].get<int>()};
    store::Store store(paths());
    auto transaction = store.write();
    Routine routine = store.find_routine(id).value_or(Routine());
    routines::move_on(routine, on(2031, 1, 1));
    store.save(routine);
    std::vector<std::string> made;
    for (WallTime now = routine.next_at; now < on(2032, 1, 1);
         now = store.next_routine_time().value_or(now)) {
      now = now > on(2031, 3, 1) ? std::max(now, on(2031, 3, 9)) : now;
      routines::make_due_tasks(store, paths(), now);
      routines::make_due_tasks(store, paths(), now + Seconds(1));
      for (Task& task : store.tasks({.statuses = {Status::queued}})) {
        const std::time_t at =
            std::chrono::floor<Seconds>(task.created_at).time_since_epoch().count();
        std::array<char, 20> words{};
        made.emplace_back(words.data(), std::strftime(words.data(), words.size(), "%m-%d %H:%M",
                                                      std::localtime(&at)));
        conclude(task, Status::done, {}, now);
        store.save(task);
      }
    }
    store.erase(id);
    transaction.commit();
    return made;
  }
};

TEST_F(RoutineOperations, OverAYearItRunsOnceADayInEachZone) {
  using Times = std::vector<std::string>;
  // Apart from the one on waking, only a time that the clocks skip differs from 02:15.
  const std::map<const char*, Times> unusual{
      {"CET-1CEST,M3.5.0,M10.5.0/3", {"03-09 00:00", "03-30 03:15"}},
      {"EST5EDT,M3.2.0,M11.1.0", {"03-09 00:00", "03-09 03:15"}},
      {"<+1030>-10:30<+11>-11,M10.1.0,M4.1.0", {"03-09 00:00", "10-05 02:45"}}};
  for (const auto& [zone, expected] : unusual) {
    Times made = year_of("daily 02:15", zone);
    EXPECT_EQ(made.size(), 365 - 8 + 1) << zone;
    EXPECT_EQ(std::set(made.begin(), made.end()).size(), made.size()) << zone;
    std::erase_if(made, [](const std::string& time) { return time.ends_with("02:15"); });
    EXPECT_EQ(made, expected) << zone;
  }
}

TEST_F(RoutineOperations, EachTaskIsFreshAndNonePilesUpBehindAnother) {
  add_routine("6h", {{"spare", true}, {"max_time", "10m"}, {"tag", "chores"}});
  EXPECT_EQ(call("list"), Json::array());
  const Json task = show(run_once());
  EXPECT_EQ(task["routine"], 1);
  EXPECT_EQ(task["spare"], true);
  EXPECT_EQ(task["max_time_secs"], 600);
  EXPECT_EQ(task["tags"], Json::array({"chores"}));
  expect_refusal("routine.run", {{"routine", "r1"}}, "routine_is_busy");
  {
    store::Store store(paths());
    auto transaction = store.write();
    routines::make_due_tasks(store, paths(), app::now() + std::chrono::days(2));
    transaction.commit();
  }
  EXPECT_EQ(call("list").size(), 1);
  finish(1);
  EXPECT_EQ(show(run_once())["session_id"], nullptr);
  call("routine.rm", {{"routine", 1}});
  EXPECT_EQ(call("list").size(), 2);
  expect_bad_input("routine.pause", {{"routine", 1}}, "no_such_routine");
}

TEST_F(RoutineOperations, ThreeFailuresInARowPauseItAndTellThePerson) {
  add_routine("daily");
  for (const Status status :
       {Status::failed, Status::failed, Status::done, Status::failed, Status::failed}) {
    end_as(run_once(), status);
  }
  EXPECT_EQ(call("routine.list")[0]["paused"], false);
  end_as(run_once(), Status::failed);
  EXPECT_EQ(call("routine.list")[0]["paused"], true);
  EXPECT_THAT(call("notifications").dump(), ::testing::HasSubstr("R1 is paused"));
  EXPECT_EQ(call("digest", {{"lines", 1}})["paused_routines"].size(), 1);
  const Json resumed = call("routine.resume", {{"routine", "R1"}});
  EXPECT_EQ(resumed["failures"], 0);
  EXPECT_NE(resumed["next_at"], nullptr);
}

TEST_F(RoutineOperations, ItTakesNothingThatBelongsToOneTaskAndNoRunMakesOne) {
  expect_bad_input("routine.add", {{"every", "daily"}, {"prompt", "x"}, {"todo", true}},
                   "not_for_routine");
  expect_bad_input("routine.add", {{"every", "0 0 31 4 *"}, {"prompt", "x"}}, "never_comes");
  caller.role = app::Role::run;
  expect_refusal("routine.add", {{"every", "daily"}, {"prompt", "x"}}, "inside_a_run");
  EXPECT_EQ(call("routine.list"), Json::array());
}

}  // namespace
}  // namespace cmdq::test

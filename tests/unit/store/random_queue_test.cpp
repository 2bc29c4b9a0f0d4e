// Random commands and outcomes against the real store and the real decision, with no processes.

#include <gmock/gmock.h>

#include <random>

#include "core/engine/decision_input.hpp"
#include "core/engine/shortlist.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/queue/edits.hpp"
#include "core/queue/settle.hpp"
#include "core/store/operations.hpp"
#include "core/store/task_edits.hpp"

namespace cmdq::store {
namespace {

using namespace std::chrono_literals;

class RandomQueue : public ::testing::TestWithParam<unsigned> {
 protected:
  std::size_t below(std::size_t bound) { return random() % bound; }
  TaskId any_task() { return TaskId{static_cast<std::int64_t>(1 + below(added + 1))}; }
  Side any_side() { return below(2) == 0 ? Side::before : Side::after; }

  void add(std::optional<TaskId> under, std::optional<TaskId> in_session_of) {
    const Agent agent = below(3) == 0 ? Agent::codex : Agent::claude;
    Task task{.conversation = {.account = store.account_for_home(agent, directory.path()),
                               .path = "/" + std::to_string(below(3))},
              .priority = static_cast<Priority>(below(3)),
              .start_at = below(5) == 0 ? std::optional(now + Seconds(below(600))) : std::nullopt,
              .status = below(5) == 0 ? Status::todo : Status::queued};
    if (under) {
      task.conversation = store.task(*under).conversation;
      forget_session(task);
    } else if (in_session_of && store.task(*in_session_of).conversation.session_id) {
      task.conversation = store.task(*in_session_of).conversation;
      task.targets_session = true;
    }
    added = static_cast<std::size_t>(number(add_task(store, task, under).id));
  }

  void change(const std::function<void(Task&)>& edit) {
    Task task = store.task(any_task());
    edit(task);
    store.save(task);
  }

  void aim(TaskId id, Conversation target) {
    if (!target.session_id) {
      target.id = {};
    }
    Chain chain = store.chain_of(id);
    check_editable(step_of(chain, id));
    retarget(chain, id, target);
    update_task(store, step_of(chain, id));
  }

  void give_a_command() {
    const std::vector<std::function<void()>> commands{
        [&] { add({}, {}); },
        [&] { add({}, {}); },
        [&] { add(any_task(), {}); },
        [&] { add(any_task(), {}); },
        [&] { add({}, any_task()); },
        [&] { promote_task(store, any_task()); },
        [&] { park_task(store, any_task(), now); },
        [&] { move_task(store, any_task(), any_side(), std::nullopt); },
        [&] { move_task(store, any_task(), any_side(), any_task()); },
        [&] { chain_task(store, any_task(), any_task()); },
        [&] { detach_task(store, any_task()); },
        [&] { engine::run_now(store, any_task(), {settings, {}, now}); },
        [&] { engine::run_now(store, any_task(), {settings, {}, now}); },
        [&] { cancel_task(store, any_task(), now); },
        [&] { below(20) == 0 ? remove_finished_tasks(store, {}) : remove_task(store, any_task()); },
        [&] { change([&](Task& task) { retry(task, {.fresh = below(2) == 0}); }); },
        [&] { change([&](Task& task) { reply(task, "more"); }); },
        [&] { change([&](Task& task) { schedule(task, now + 5min); }); },
        [&] { change([&](Task& task) { rewrite(task, std::to_string(below(9))); }); },
        [&] { aim(any_task(), store.task(any_task()).conversation); },
        [&] { open_elsewhere = {store.task(any_task()).conversation.id}; }};
    try {
      auto transaction = store.write();
      commands[below(commands.size())]();
      transaction.commit();
    } catch (const std::invalid_argument&) {
      ++refused;
    } catch (const std::runtime_error& error) {
      ASSERT_THAT(error.what(), ::testing::Not(::testing::HasSubstr("store")));
      ++refused;
    }
  }

  Outcome any_outcome() {
    const std::vector<Outcome> outcomes{
        outcome::Done{},
        outcome::Done{},
        outcome::Done{},
        outcome::Done{},
        outcome::Failed{},
        outcome::NeedsInput{},
        outcome::Interrupted{},
        outcome::SessionMissing{},
        outcome::Held{account_limit(verbatim("limit"), now + 2min)}};
    return outcomes[below(outcomes.size())];
  }

  void end(const cmdq::Run& run, const Outcome& outcome) {
    const Report report{
        .account = run.account, .run = run.id, .newest_run = store.newest_run(), .at = now};
    if (const auto* held = std::get_if<outcome::Held>(&outcome)) {
      record_obstacle(store, held->obstacle, report, run.task, 0s);
    } else if (auto holds = store.holds(); lift_holds(holds, report, true)) {
      store.save(holds);
    }
    if (auto task = store.find_task(run.task)) {
      settle(*task, {.outcome = outcome,
                     .facts = {.session_id = "s" + std::to_string(number(run.conversation)),
                               .message_accepted = true},
                     .stop_reason = run.stop_reason,
                     .max_attempts = 3,
                     .at = now});
      store.save(*task);
    }
    store.end_run(run.id, now);
  }

  static std::vector<TaskId> ids_of(const Decision& decision) {
    std::vector<TaskId> ids;
    ids.reserve(decision.start.size());
    for (const Candidate& task : decision.start) {
      ids.push_back(task.id);
    }
    return ids;
  }

  void start_what_is_due() {
    const auto inspect = [&](Candidate& task) {
      if (task.session_id && open_elsewhere.contains(task.conversation)) {
        task.open_in = verbatim("a terminal");
      }
    };
    DecisionInput input{.waiting = store.contenders(now, inspect),
                        .runs = store.active_runs(),
                        .holds = store.holds(),
                        .max_runs = 2,
                        .max_runs_per_path = 2};
    const Decision decision = decide(input, {.wall = now});

    // Where the shortlist would spare the broker this decision, it must be one that starts nothing.
    DecisionInput few = input;
    const store::SomePaths paths = shortlist.paths_to_read(store, {.wall = now});
    few.waiting = store.contenders(now, inspect, paths);
    if (const Decision spared = decide(few, {.wall = now});
        paths && shortlist.confirms(few, spared)) {
      ASSERT_THAT(ids_of(decision), ::testing::IsEmpty());
      shortlist.learn(few, spared);
    } else {
      shortlist.learn(input, decision);
    }

    // What the store leaves out must make no difference.
    input.waiting.clear();
    for (const Task& task : store.tasks({})) {
      if (is_waiting(task.status)) {
        inspect(input.waiting.emplace_back(store.candidates({&task}).front()));
      }
    }
    ASSERT_THAT(ids_of(decision),
                ::testing::UnorderedElementsAreArray(ids_of(decide(input, {.wall = now}))));

    for (const Candidate& candidate : decision.start) {
      start(candidate);
    }
  }

  void start(const Candidate& candidate) {
    Task task = store.task(candidate.id);
    EXPECT_FALSE(candidate.open_in);
    EXPECT_LE(task.start_at, now);
    for (const Task& step : store.chain_of(task.id)) {
      // One that has begun may finish, although a person has since reopened an earlier step.
      EXPECT_TRUE(step.step >= task.step || step.status == Status::done || task.owns_path)
          << label(task.id) << " starts before " << label(step.id);
    }
    cmdq::Run run{.task = task.id,
                  .conversation = task.conversation.id,
                  .account = candidate.account,
                  .path = candidate.path,
                  .manual = task.run_now};
    begin_run(task, Stage::agent, now);
    store.save(task);
    store.insert(run);
    ++started;
  }

  void check_runs() {
    std::set<ConversationId> sessions;
    std::set<std::string> automatic_paths;
    std::map<std::string, int> in_path;
    for (const cmdq::Run& run : store.active_runs()) {
      EXPECT_TRUE(sessions.insert(run.conversation).second) << "two agents in one session";
      EXPECT_TRUE(run.manual || automatic_paths.insert(run.path).second);
      EXPECT_LE(++in_path[run.path], 2);
    }
    EXPECT_LE(automatic_paths.size(), 2);
  }

  void check_chains() {
    for (const Task& task : store.tasks({})) {
      const Task parent = store.task(task.parent.value_or(task.id));
      EXPECT_FALSE(parent.parent);
      EXPECT_EQ(task.conversation.path, parent.conversation.path);
      EXPECT_FALSE(task.parent && (task.targets_session || parent.targets_session));
    }
  }

  void pass(bool all_goes_well) {
    auto transaction = store.write();
    now += all_goes_well ? 1h : Seconds(below(40));
    for (const cmdq::Run& run : store.active_runs()) {
      if (all_goes_well || below(4) == 0) {
        end(run, all_goes_well ? outcome::Done{} : any_outcome());
      }
    }
    start_what_is_due();
    check_runs();
    transaction.commit();
  }

  std::mt19937 random{GetParam()};
  os::TemporaryDirectory directory;
  Store store{os::Paths{.state_dir = directory.path()}};
  config::Settings settings = config::default_settings();
  WallTime now{1'000'000s};
  std::set<ConversationId> open_elsewhere;
  engine::Shortlist shortlist;
  std::size_t added = 0;
  int refused = 0;
  int started = 0;
};

TEST_P(RandomQueue, KeepsItsRulesAndRunsAllThatCanRun) {
  for (int step = 0; step < 250 && !HasFailure(); ++step) {
    give_a_command();
    pass(false);
    check_chains();
  }

  open_elsewhere.clear();
  pass(true);
  while (!store.active_runs().empty() && !HasFailure()) {
    pass(true);
  }
  for (const Task& task :
       store.tasks({.statuses = {Status::queued, Status::waiting_limit, Status::interrupted}})) {
    const auto step = store.candidate(task.id).after;
    EXPECT_TRUE(step && !is_waiting(step->status)) << label(task.id) << " never ran";
  }
  EXPECT_GT(started, 20);
  EXPECT_GT(refused, 20);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomQueue, ::testing::Range(1U, 13U));

}  // namespace
}  // namespace cmdq::store

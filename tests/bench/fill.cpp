// fill COUNT
//
// Gives the queue in CMDQ_HOME a past: copies of its first task, which must be Done, each with a
// session and a run of its own, a minute apart and in twenty projects.

#include <cstdio>

#include "core/store/store.hpp"

namespace cmdq {
namespace {

void fill(int count) {
  store::Store store(os::Paths::from_environment());
  auto transaction = store.write();
  const Task first = store.task(TaskId{1});
  for (int left = count; left > 0; --left) {
    const WallTime at = first.created_at - std::chrono::minutes(left);
    Task task = first;
    task.id = {};
    task.conversation.id = {};
    task.conversation.session_id = "session-" + std::to_string(left);
    task.conversation.path += "/" + std::to_string(left % 20);
    task.created_at = at;
    task.started_at = at;
    task.finished_at = at;
    store.insert(task);
    Run run{.task = task.id,
            .conversation = task.conversation.id,
            .account = task.conversation.account,
            .path = task.conversation.path,
            .started_at = at};
    store.insert(run);
    store.insert(run, Expense());
    store.end_run(run.id, at);
  }
  store.take_undigested_tasks();
  transaction.commit();
}

}  // namespace
}  // namespace cmdq

int main(int argc, char** argv) {
  try {
    cmdq::fill(std::stoi(argc > 1 ? argv[1] : ""));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fill: %s\n", error.what());
    return 1;
  }
}

#include "app/input.hpp"
#include "app/tasks/tasks.hpp"
#include "core/store/store.hpp"

namespace cmdq::app {
namespace {

enum class Section : std::uint8_t { finished, under_way, queue, todo };

struct Place {
  Section section = Section::queue;
  Priority priority = Priority::normal;
  std::int64_t position = 0;

  auto operator<=>(const Place&) const = default;
};

TaskId chain_id(const auto& task) {
  return task.parent.value_or(task.id);
}

Place place_in_list(const auto& task) {
  if (is_finished(task.status)) {
    return {Section::finished, Priority::normal, number(chain_id(task))};
  }
  if (task.owns_path || task.status == Status::needs_input) {
    return {Section::under_way, Priority::normal, task.position};
  }
  return {task.status == Status::todo ? Section::todo : Section::queue, task.priority,
          task.position};
}

// It sorts small keys, and moves each task once.
template <class AnyTask>
std::vector<AnyTask> sorted(std::vector<AnyTask> tasks) {
  struct Entry {
    Place place;
    TaskId chain{};
    int step = 0;
    AnyTask* task = nullptr;
  };
  std::vector<Entry> entries;
  entries.reserve(tasks.size());
  for (AnyTask& task : tasks) {
    entries.push_back({place_in_list(task), chain_id(task), task.step, &task});
  }
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.chain != b.chain ? a.chain < b.chain : a.step < b.step;
  });
  for (auto first = entries.begin(); first != entries.end();) {
    const auto end = std::find_if(first, entries.end(),
                                  [&](const Entry& each) { return each.chain != first->chain; });
    const auto open = std::find_if(
        first, end - 1, [](const Entry& each) { return each.place.section != Section::finished; });
    Place place = open->place;
    // A released child goes before the rest of the queue.
    if (open != first && place.section == Section::queue) {
      place = {Section::under_way, Priority::low, place.position};
    }
    for (; first != end; ++first) {
      first->place = place;
    }
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) { return a.place < b.place; });
  std::vector<AnyTask> result;
  result.reserve(tasks.size());
  for (const Entry& entry : entries) {
    result.push_back(std::move(*entry.task));
  }
  return result;
}

// Adds the parents that are missing, so that no child is shown alone.
std::vector<Task> with_parents(store::Store& store, std::vector<Task> tasks) {
  std::set<TaskId> missing;
  for (const Task& task : tasks) {
    missing.insert(chain_id(task));
  }
  for (const Task& task : tasks) {
    missing.erase(task.id);
  }
  for (const TaskId id : missing) {
    tasks.push_back(store.task(id));
  }
  return tasks;
}

}  // namespace

std::vector<TaskView> list_tasks(Context& context, const TaskQuery& query) {
  constexpr std::size_t finished_listed = 20;
  store::TaskFilter filter{.statuses = query.statuses, .newest = query.newest};
  if (query.directory) {
    filter.path = parse_past_project(context.caller, *query.directory);
  }
  store::Store& store = context.store();
  const auto snapshot = store.read();
  auto views = explain(
      context, sorted(query.is_filtered()
                          ? store.tasks(filter)
                          : with_parents(store, store.open_and_recent_tasks(finished_listed))));
  if (query.directory && views.empty()) {
    parse_project(context.caller, *query.directory);  // It may be a typing mistake.
  }
  return views;
}

std::vector<TaskOutline> outline_tasks(Context& context, std::size_t finished) {
  return sorted(context.store().outlines(finished));
}

}  // namespace cmdq::app

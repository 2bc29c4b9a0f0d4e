#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "app/landing/landing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/language/refusal.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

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

// Where each chain that has children belongs: at its first open step, or else at its last.
template <class AnyTask>
std::map<TaskId, Place> places_of_chains(const std::vector<AnyTask>& tasks) {
  std::map<TaskId, std::map<int, Place>> chains;
  for (const AnyTask& task : tasks) {
    if (task.parent) {
      chains[*task.parent][task.step] = place_in_list(task);
    }
  }
  for (const AnyTask& task : tasks) {
    if (const auto chain = chains.find(task.id); chain != chains.end()) {
      chain->second[task.step] = place_in_list(task);
    }
  }
  std::map<TaskId, Place> places;
  for (const auto& [id, steps] : chains) {
    const auto open = std::find_if(steps.begin(), std::prev(steps.end()), [](const auto& step) {
      return step.second.section != Section::finished;
    });
    // A released child goes before the rest of the queue.
    const bool is_released = open != steps.begin() && open->second.section == Section::queue;
    places[id] = is_released ? Place{Section::under_way, Priority::low, open->second.position}
                             : open->second;
  }
  return places;
}

// It sorts small keys, moves each task once, and is quick if only the last few are out of order.
template <class AnyTask>
std::vector<AnyTask> sorted(std::vector<AnyTask> tasks) {
  using Key = std::tuple<Place, TaskId, int, AnyTask*>;
  const std::map<TaskId, Place> chains = places_of_chains(tasks);
  std::vector<Key> keys;
  keys.reserve(tasks.size());
  for (AnyTask& task : tasks) {
    const auto chain = chains.find(chain_id(task));
    keys.emplace_back(chain == chains.end() ? place_in_list(task) : chain->second, chain_id(task),
                      task.step, &task);
  }
  const auto rest = std::is_sorted_until(keys.begin(), keys.end());
  std::sort(rest, keys.end());
  std::inplace_merge(keys.begin(), rest, keys.end());
  std::vector<AnyTask> result;
  result.reserve(tasks.size());
  for (const Key& key : keys) {
    result.push_back(std::move(*std::get<AnyTask*>(key)));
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
  if (query.search && text::is_blank(*query.search)) {
    throw BadInput(message("nothing_to_search", "say what to --search for."));
  }
  filter.words = query.search;
  filter.tag = query.tag ? std::optional(parse_tag(*query.tag)) : std::nullopt;
  if (query.directory) {
    filter.path = parse_past_project(context.caller, *query.directory);
  }
  notice_landings(context);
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

bool TaskOutlines::catch_up(Context& context) {
  store::Store& store = context.store();
  const auto snapshot = store.read();
  const std::int64_t latest = store.last_task_change();
  if (last_change_ == latest) {
    return false;
  }
  if (!last_change_ || !store.update_outlines(tasks_, *last_change_)) {
    tasks_ = store.outlines(finished_);
  }
  tasks_ = sorted(std::move(tasks_));
  last_change_ = latest;
  return true;
}

std::vector<TaskOutline> outline_open_tasks(Context& context) {
  return sorted(context.store().outlines(0));
}

}  // namespace cmdq::app

#include <utility>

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

const Task& task_of(const TaskView& view) {
  return view.task;
}

const TaskOutline& task_of(const TaskOutline& outline) {
  return outline;  // NOLINT(bugprone-return-const-ref-from-parameter): it is given no temporary.
}

// Where each chain that has children belongs: at its first open step, or else at its last.
template <class Item>
std::map<TaskId, Place> places_of_chains(const std::vector<Item>& items) {
  std::map<TaskId, std::map<int, Place>> chains;
  for (const Item& item : items) {
    if (const auto& task = task_of(item); task.parent) {
      chains[*task.parent][task.step] = place_in_list(task);
    }
  }
  for (const Item& item : items) {
    const auto& task = task_of(item);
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
template <class Item>
void put_in_order(std::vector<Item>& items) {
  using Key = std::tuple<Place, TaskId, int, std::size_t>;
  const std::map<TaskId, Place> chains = places_of_chains(items);
  std::vector<Key> keys;
  keys.reserve(items.size());
  for (const Item& item : items) {
    const auto& task = task_of(item);
    const auto chain = chains.find(chain_id(task));
    keys.emplace_back(chain == chains.end() ? place_in_list(task) : chain->second, chain_id(task),
                      task.step, keys.size());
  }
  const auto rest = std::ranges::is_sorted_until(keys);
  std::sort(rest, keys.end());
  std::ranges::inplace_merge(keys, rest);

  const auto source_for = [&](std::size_t place) -> std::size_t& {
    return std::get<std::size_t>(keys[place]);
  };
  for (std::size_t first = 0; first < items.size(); ++first) {
    if (source_for(first) == first) {
      continue;
    }
    Item set_aside = std::move(items[first]);
    std::size_t gap = first;
    for (; source_for(gap) != first; gap = std::exchange(source_for(gap), gap)) {
      items[gap] = std::move(items[source_for(gap)]);
    }
    items[gap] = std::move(set_aside);
    source_for(gap) = gap;
  }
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
  const store::Extent extent = query.is_for_rows ? store::Extent::brief : store::Extent::whole;
  const auto snapshot = store.read();
  const std::vector<TaskId> ids =
      query.is_filtered() ? store.task_ids(filter) : store.open_and_recent_ids(finished_listed);
  std::vector<TaskView> views;
  views.reserve(ids.size());
  store.read_tasks(ids, extent, [&]() -> Task& { return views.emplace_back().task; });
  put_in_order(views);
  explain_in_place(context, views);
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
  put_in_order(tasks_);
  last_change_ = latest;
  return true;
}

std::vector<TaskOutline> outline_open_tasks(Context& context) {
  std::vector<TaskOutline> outlines = context.store().outlines(0);
  put_in_order(outlines);
  return outlines;
}

}  // namespace cmdq::app

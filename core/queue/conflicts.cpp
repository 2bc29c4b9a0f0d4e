#include "core/queue/conflicts.hpp"

#include <algorithm>
#include <iterator>

namespace cmdq {
namespace {

Event conflict(const Run& run, TaskId other, const std::vector<std::string>& files, WallTime now) {
  const auto [first, second] = std::minmax(run.task, other);
  const std::string more =
      files.size() > 1 ? " and " + std::to_string(files.size() - 1) + " more" : "";
  return {.at = now,
          .kind = EventKind::conflict,
          .task = second,
          .path = run.path,
          .title = label(first) + " and " + label(second) + " edited the same file",
          .detail = files.front() + more + ". One may have undone the other's change."};
}

}  // namespace

std::vector<Event> ConflictWatch::observe(const std::vector<Editor>& editors, WallTime now) {
  std::erase_if(neighbours_, [&](const auto& entry) {
    return std::ranges::none_of(editors,
                                [&](const Editor& live) { return live.run.id == entry.first; });
  });
  for (const Editor& editor : editors) {
    for (const Editor& other : editors) {
      if (other.run.id != editor.run.id) {
        Neighbour& neighbour = neighbours_[editor.run.id][other.run.id];
        neighbour.task = other.run.task;
        neighbour.files = *other.files;
      }
    }
  }

  std::vector<Event> events;
  for (const Editor& editor : editors) {
    for (auto& [id, neighbour] : neighbours_[editor.run.id]) {
      std::vector<std::string> shared;
      std::ranges::set_intersection(*editor.files, neighbour.files, std::back_inserter(shared));
      if (!shared.empty() && !neighbour.reported) {
        neighbour.reported = true;
        neighbours_[id][editor.run.id].reported = true;
        events.push_back(conflict(editor.run, neighbour.task, shared, now));
      }
    }
  }
  return events;
}

}  // namespace cmdq

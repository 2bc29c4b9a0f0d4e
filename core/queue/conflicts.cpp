#include "core/queue/conflicts.hpp"

#include <algorithm>
#include <iterator>

namespace cmdq {
namespace {

Event conflict(const Run& run, TaskId other, const std::vector<std::string>& files, WallTime now) {
  const auto [first, second] = std::minmax(run.task, other);
  const Message named = files.size() > 1
                            ? message("and_more", "{} and {} more", files.front(), files.size() - 1)
                            : verbatim(files.front());
  return {
      .at = now,
      .kind = EventKind::conflict,
      .task = second,
      .path = run.path,
      .title = message("edited_same_file", "{} and {} edited the same file", label(first),
                       label(second)),
      .detail = message("may_have_undone", "{}. One may have undone the other's change.", named)};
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

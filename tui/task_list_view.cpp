#include "tui/task_list_view.hpp"

#include "app/transcripts/transcripts.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {

void TaskListView::set_tasks(std::vector<const TaskOutline*> tasks, bool is_grouped) {
  tasks_ = std::move(tasks);
  is_grouped_ = is_grouped;
  if (is_grouped) {
    std::map<std::string_view, std::vector<const TaskOutline*>> by_path;
    for (const TaskOutline* task : std::exchange(tasks_, {})) {
      by_path[task->path].push_back(task);
    }
    for (auto& [path, group] : by_path) {
      std::ranges::move(group, std::back_inserter(tasks_));
    }
  }
  arrange();
  views_.clear();
  if (is_following_) {
    rewind();
  }
}

void TaskListView::arrange() {
  const auto before = selected() == nullptr ? std::nullopt : std::optional(selected()->task.id);
  entries_.clear();
  entries_.reserve(tasks_.size());
  open_count_ = 0;
  int place = 0;
  for (auto each = tasks_.begin(); each != tasks_.end(); ++each) {
    const TaskOutline* task = *each;
    open_count_ += is_finished(task->status) ? 0 : 1;
    const bool child_follows = each + 1 != tasks_.end() && each[1]->parent;
    const bool is_new_path = each == tasks_.begin() || each[-1]->path != task->path;
    if (task->parent && !entries_.empty() && folded_.contains(*task->parent)) {
      ++entries_.back().folded_children;
      continue;
    }
    place = is_new_path ? 0 : place;
    const bool is_in_line =
        !task->parent && !is_finished(task->status) && task->status != Status::needs_input;
    entries_.push_back({.task = {task->id, task->parent, task->status},
                        .place = is_in_line ? ++place : 0,
                        .has_children = !task->parent && child_follows,
                        .is_last_child = !child_follows,
                        .heading = is_grouped_ && is_new_path ? task->path : std::string()});
  }
  if (const int index = before ? index_of(*before) : -1; index >= 0) {
    index_ = index;
  }
  step(0);
}

void TaskListView::rewind() {
  const auto first = std::ranges::find_if(
      entries_, [](const ListEntry& entry) { return !is_finished(entry.task.status); });
  index_ = static_cast<int>(first - entries_.begin());
  step(0);
  top_ = std::max(index_ - 1, 0);
  is_following_ = true;
}

const ListEntry* TaskListView::selected() const {
  return index_ < std::ssize(entries_) ? &entry_at(index_) : nullptr;
}

int TaskListView::index_of(TaskId id) const {
  const auto found =
      std::ranges::find_if(entries_, [id](const ListEntry& entry) { return entry.task.id == id; });
  return found == entries_.end() ? -1 : static_cast<int>(found - entries_.begin());
}

bool TaskListView::select(TaskId id) {
  const auto task = std::ranges::find(tasks_, id, &TaskOutline::id);
  if (task == tasks_.end()) {
    return false;
  }
  if (const auto parent = (*task)->parent; parent && folded_.erase(*parent) > 0) {
    arrange();
  }
  index_ = index_of(id);
  is_following_ = false;
  return true;
}

const ListEntry* TaskListView::find(TaskId id) const {
  const int index = index_of(id);
  return index >= 0 ? &entry_at(index) : nullptr;
}

const ListEntry* TaskListView::above(TaskId id) const {
  const int index = index_of(id);
  return index > 0 ? &entry_at(index - 1) : nullptr;
}

const ListEntry* TaskListView::neighbour(int direction) const {
  const ListEntry* entry = selected();
  for (int index = index_ + direction;
       entry != nullptr && index >= 0 && index < std::ssize(entries_); index += direction) {
    const auto& other = entry_at(index).task;
    if (other.parent == entry->task.parent &&
        (is_waiting(other.status) || other.status == Status::todo)) {
      return &entry_at(index);
    }
  }
  return nullptr;
}

bool TaskListView::take(const Key& key) {
  const auto rows = rows_to_move(key, 5, static_cast<int>(entries_.size()));
  if (!rows) {
    return false;
  }
  if (is_expanded() && key.name.starts_with("page")) {
    lines_skipped_ += *rows;
  } else {
    step(*rows);
  }
  return true;
}

void TaskListView::step(int by) {
  is_following_ = is_following_ && by == 0;
  index_ = std::max(std::min(index_ + by, static_cast<int>(entries_.size()) - 1), 0);
}

void TaskListView::toggle_fold(TaskId parent) {
  select(parent);
  if (folded_.erase(parent) == 0) {
    folded_.insert(parent);
  }
  arrange();
}

void TaskListView::toggle_expanded() {
  expanded_ =
      is_expanded() || selected() == nullptr ? std::nullopt : std::optional(selected()->task.id);
  lines_skipped_ = 0;
}

int TaskListView::wanted_height() const {
  constexpr int border_and_actions = 5;
  return entries_.empty()
             ? 3
             : border_and_actions + (static_cast<int>(entries_.size()) * (is_grouped_ ? 3 : 2));
}

void TaskListView::load_details(int from, int to) {
  if (views_.empty()) {
    bookmarked_.clear();
    for (const Bookmark& bookmark : app::list_bookmarks(ui_.context())) {
      bookmarked_.insert(bookmark.conversation.id);
    }
  }
  std::vector<TaskId> missing;
  std::map<TaskId, app::TaskView> kept;
  for (int index = std::max(from, 0); index < std::min(to, static_cast<int>(entries_.size()));
       ++index) {
    if (auto known = views_.extract(entry_at(index).task.id)) {
      kept.insert(std::move(known));
    } else {
      missing.push_back(entry_at(index).task.id);
    }
  }
  views_ = std::move(kept);
  for (app::TaskView& view :
       missing.empty() ? std::vector<app::TaskView>() : app::views_of(ui_.context(), missing)) {
    const TaskId id = view.task.id;
    views_.emplace(id, std::move(view));
  }
}

Lines TaskListView::lines_of(int index, const Frame& frame) {
  const ListEntry& entry = entry_at(index);
  const auto view = views_.find(entry.task.id);
  if (view == views_.end()) {
    return {};  // It has just been deleted.
  }
  const int width = frame.size.width - 4;
  const bool is_selected = index == index_ && frame.has_focus;
  Lines lines =
      entry_lines(ui_, entry, view->second,
                  {.width = width,
                   .is_expanded = index == index_ && is_expanded(),
                   .is_bright = frame.is_bright,
                   .is_bookmarked = bookmarked_.contains(view->second.task.conversation.id),
                   .fold = [this, id = entry.task.id] { toggle_fold(id); }});
  constexpr int indent = 4;
  for (const Line& line : is_selected ? flowed(describe(frame.offers), width - indent) : Lines()) {
    lines.push_back(Line{gap(indent)} + line);
  }
  return lines;
}

// As many entries stay above the selected one as fit.
void TaskListView::scroll_to_selection(const Frame& frame, int height) {
  const auto height_of = [&](int index) {
    return static_cast<int>(lines_of(index, frame).size()) +
           (entry_at(index).heading.empty() ? 0 : 1);
  };
  int first = index_;
  for (int used = height_of(index_);
       first > 0 && first > index_ - height && (used += height_of(first - 1)) <= height;) {
    --first;
  }
  top_ = std::clamp(top_, first, index_);
  int used = 0;
  for (int index = top_; index < std::ssize(entries_) && used < height; ++index) {
    used += height_of(index);
  }
  while (top_ > first && (used += height_of(top_ - 1)) <= height) {
    --top_;
  }
}

void TaskListView::draw_entry(Painter& painter, const Frame& frame, int index,
                              ftxui::Elements& rows) {
  const ListEntry entry = entry_at(index);
  const bool is_selected = index == index_ && frame.has_focus;
  if (!entry.heading.empty()) {
    rows.push_back(painter.line(clipped(
        {{' ' + os::short_path(entry.heading), Tone::dim, Face::bold}}, frame.size.width - 4)));
  }
  const int room = std::max(frame.size.height - 2 - static_cast<int>(rows.size()), 0);
  Lines lines = lines_of(index, frame);
  if (index == index_) {
    lines_skipped_ =
        std::clamp(lines_skipped_, 0, std::max(static_cast<int>(lines.size()) - room, 0));
    lines.erase(lines.begin(), lines.begin() + lines_skipped_);
  }
  lines.resize(std::min(lines.size(), static_cast<std::size_t>(room)));
  const Handlers handlers{
      .click =
          [this, id = entry.task.id, is_selected] {
            wiring_.focus();
            is_selected ? toggle_expanded() : void(select(id));
          },
      .cargo = label(entry.task.id),
      .drop = [this, entry](const std::string& cargo,
                            int moved_right) { wiring_.drop(cargo, &entry, moved_right); }};
  for (const Line& line : lines) {
    rows.push_back(painter.with(painter.line(Line{{is_selected ? "▌" : " ", Tone::accent}} + line,
                                             is_selected ? Emphasis::selected : Emphasis::none),
                                handlers));
  }
}

Element TaskListView::draw(Painter& painter, const Frame& frame) {
  const int height = frame.size.height - 2;
  const int width = frame.size.width - 4;
  ftxui::Elements rows;
  shows_a_run_ = false;
  is_following_ = is_following_ && (!frame.has_focus || entries_.empty());
  int index = 0;
  if (entries_.empty()) {
    for (const Line& line : wrapped({{frame.when_empty, Tone::dim}}, width)) {
      rows.push_back(painter.line(Line{gap(1)} + line));
    }
  } else {
    load_details(index_ - height, index_ + height + 1);
    scroll_to_selection(frame, height);
    index = top_;
  }
  for (; index < std::ssize(entries_) && std::ssize(rows) < height; ++index) {
    shows_a_run_ = shows_a_run_ || entry_at(index).task.status == Status::running;
    draw_entry(painter, frame, index, rows);
  }
  Line title{{frame.title, frame.has_focus ? Tone::accent : Tone::plain, Face::bold},
             {open_count_ > 0 ? ' ' + std::to_string(open_count_) : "", Tone::dim}};
  const int below = static_cast<int>(entries_.size()) - index;
  title.emplace_back((top_ > 0 && !entries_.empty() ? "  ↑" + std::to_string(top_) : "") +
                         (below > 0 ? "  ↓" + std::to_string(below) : ""),
                     Tone::dim);
  return painter.with(
      painter.box(title, std::move(rows), frame.size, frame.has_focus),
      {.click = wiring_.focus,
       .drop = [this](const std::string& cargo,
                      int moved_right) { wiring_.drop(cargo, nullptr, moved_right); },
       .scroll = [this](int by) { is_expanded() ? void(lines_skipped_ += 3 * by) : step(by); }});
}

}  // namespace cmdq::tui

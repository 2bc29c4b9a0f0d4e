#include "tui/task_list_view.hpp"

#include "app/transcripts/transcripts.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {

void TaskListView::set_content(Content content) {
  content_ = std::move(content);
  arrange();
  views_.clear();
  if (is_following_) {
    rewind();
  }
}

void TaskListView::add_entries(app::Attention group, std::span<const TaskOutline* const> tasks,
                               std::map<std::string_view, int>& places) {
  for (auto each = tasks.begin(); each != tasks.end(); ++each) {
    const TaskOutline* task = *each;
    open_count_ += is_finished(task->status) ? 0 : 1;
    const bool child_follows = each + 1 != tasks.end() && each[1]->parent;
    if (task->parent && !entries_.empty() && folded_.contains(*task->parent)) {
      ++entries_.back().folded;
      continue;
    }
    const bool is_in_line =
        !task->parent && (is_waiting(task->status) || task->status == Status::todo);
    entries_.push_back({.task = {task->id, task->parent, task->status},
                        .group = group,
                        .place = is_in_line ? ++places[task->path] : 0,
                        .has_children = !task->parent && child_follows,
                        .is_last_child = !child_follows});
  }
}

void TaskListView::arrange() {
  constexpr std::ptrdiff_t latest_shown = 3;
  const auto before = selected() == nullptr ? std::nullopt : std::optional(*selected());
  entries_.clear();
  open_count_ = 0;
  std::map<std::string_view, int> places;
  for (std::size_t index = 0; index < names_of(app::Attention{}).size(); ++index) {
    const auto group = static_cast<app::Attention>(index);
    const std::vector<const TaskOutline*>& tasks = content_.tasks[group];
    auto cut = tasks.end();
    if (group == app::Attention::finished && !content_.shows_all_finished) {
      // The one that is being read is not folded away.
      const auto read = std::ranges::find(
          tasks, before && !shows_finished_ ? before->task.id : TaskId{}, &TaskOutline::id);
      const auto shown = std::max(latest_shown, read == tasks.end() ? 0 : read - tasks.begin() + 1);
      cut = std::find_if(tasks.begin() + std::min(shown, std::ssize(tasks)), tasks.end(),
                         [](const TaskOutline* task) { return !task->parent; });
    }
    add_entries(group, {tasks.begin(), cut}, places);
    if (cut != tasks.end()) {
      entries_.push_back({.kind = ListEntry::Kind::fold,
                          .group = group,
                          .folded = static_cast<int>(tasks.end() - cut)});
      add_entries(group, {cut, shows_finished_ ? tasks.end() : cut}, places);
    }
    for (const auto& [its_group, id] : content_.sessions) {
      if (its_group == group) {
        entries_.push_back({.kind = ListEntry::Kind::session, .session = id, .group = group});
      }
    }
  }
  const auto same = std::ranges::find_if(
      entries_, [&](const ListEntry& entry) { return before && entry.is_same_as(*before); });
  index_ = same == entries_.end() ? index_ : static_cast<int>(same - entries_.begin());
  step(0);
}

void TaskListView::rewind() {
  index_ = top_ = 0;
  is_following_ = true;
}

std::string TaskListView::heading_of(int index) const {
  const app::Attention group = entry_at(index).group;
  const bool is_first = index == 0 || entry_at(index - 1).group != group;
  return is_first && group != app::Attention::todo ? ui_.say(title_of(group)) : "";
}

const app::TaskView* TaskListView::selected_view() {
  if (selected() == nullptr || !selected()->is_task()) {
    return nullptr;
  }
  if (!views_.contains(selected()->task.id)) {
    load_details(index_, index_ + 1);
  }
  const auto found = views_.find(selected()->task.id);
  return found == views_.end() ? nullptr : &found->second;
}

void TaskListView::toggle_finished() {
  shows_finished_ = !shows_finished_;
  arrange();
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
  for (const auto& [group, tasks] : content_.tasks) {
    if (const auto task = std::ranges::find(tasks, id, &TaskOutline::id); task != tasks.end()) {
      if (index_of(id) < 0) {
        folded_.erase((*task)->parent.value_or(id));
        shows_finished_ = shows_finished_ || group == app::Attention::finished;
        arrange();
      }
      index_ = index_of(id);
      is_following_ = false;
      return true;
    }
  }
  return false;
}

const ListEntry* TaskListView::find(TaskId id) const {
  const int index = index_of(id);
  return index >= 0 ? &entry_at(index) : nullptr;
}

const ListEntry* TaskListView::above(TaskId id) const {
  const int index = index_of(id);
  return index > 0 && entry_at(index - 1).is_task() ? &entry_at(index - 1) : nullptr;
}

const ListEntry* TaskListView::neighbour(int direction) const {
  const ListEntry* entry = selected();
  for (int index = index_ + direction;
       entry != nullptr && index >= 0 && index < std::ssize(entries_); index += direction) {
    const auto& other = entry_at(index).task;
    if (entry_at(index).is_task() && other.parent == entry->task.parent &&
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
             : border_and_actions + (static_cast<int>(entries_.size()) *
                                     (content_.tasks.contains(app::Attention::todo) &&
                                              !content_.tasks.at(app::Attention::todo).empty()
                                          ? 2
                                          : 3));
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
    } else if (entry_at(index).is_task()) {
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
  constexpr int indent = 4;
  const ListEntry& entry = entry_at(index);
  const LiveBoard::Run* run = board_.run_of(entry.task.id);
  EntryLook look{.width = frame.size.width - 4,
                 .is_expanded = index == index_ && is_expanded(),
                 .is_bright = frame.is_bright,
                 .is_marked = frame.marked.contains(entry.task.id),
                 .names_project = content_.names_projects,
                 .live = run != nullptr && run->liveness && entry.task.status == Status::running
                             ? &*run->liveness
                             : nullptr,
                 .fold = [this, id = entry.task.id] { toggle_fold(id); }};
  Lines lines;  // It stays empty for one that has just gone.
  if (entry.kind == ListEntry::Kind::fold) {
    lines = {{{shows_finished_ ? "  ▾ " : "  ▸ ", Tone::accent},
              {ui_.say("{} earlier", std::to_string(entry.folded)), Tone::dim}}};
  } else if (const auto* session = entry.is_task() ? nullptr : board_.find_session(entry.session)) {
    lines = entry_lines(ui_, *session, look);
  } else if (const auto view = views_.find(entry.task.id); view != views_.end()) {
    look.is_bookmarked = bookmarked_.contains(view->second.task.conversation.id);
    lines = entry_lines(ui_, entry, view->second, look);
  }
  if (index == index_ && frame.has_focus) {
    append(lines, indented(flowed(describe(frame.offers), look.width - indent), {gap(indent)}));
  }
  return lines;
}

// As many entries stay above the selected one as fit.
void TaskListView::scroll_to_selection(const Frame& frame, int height) {
  const auto height_of = [&](int index) {
    return static_cast<int>(lines_of(index, frame).size()) + (heading_of(index).empty() ? 0 : 1);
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
  if (const std::string heading = heading_of(index); !heading.empty()) {
    rows.push_back(painter.line(
        {{' ' + heading, entry.group == app::Attention::needs_you ? Tone::warning : Tone::dim,
          Face::bold}}));
  }
  const int room = std::max(frame.size.height - 2 - static_cast<int>(rows.size()), 0);
  Lines lines = lines_of(index, frame);
  if (index == index_) {
    lines_skipped_ =
        std::clamp(lines_skipped_, 0, std::max(static_cast<int>(lines.size()) - room, 0));
    lines.erase(lines.begin(), lines.begin() + lines_skipped_);
  }
  lines.resize(std::min(lines.size(), static_cast<std::size_t>(room)));
  const Handlers handlers{.click =
                              [this, index, is_selected] {
                                wiring_.focus();
                                is_selected ? wiring_.open() : step(index - index_);
                                is_following_ = false;
                              },
                          .cargo = entry.is_task() ? label(entry.task.id) : "",
                          .drop =
                              [this, entry](const std::string& cargo, int moved_right) {
                                wiring_.drop(cargo, entry.is_task() ? &entry : nullptr,
                                             moved_right);
                              }};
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
  runs_in_view_.clear();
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
    if (entry_at(index).task.status == Status::running) {
      runs_in_view_.insert(entry_at(index).task.id);
    }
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

#include "tui/main_view.hpp"

#include "app/inbox/inbox.hpp"
#include "app/input.hpp"
#include "app/tasks/tasks.hpp"
#include "tui/global_keys.hpp"
#include "tui/reader.hpp"
#include "tui/settings_panels.hpp"
#include "tui/task_actions.hpp"

namespace cmdq::tui {
namespace {

constexpr int side_by_side_from = 130;
constexpr int cells_that_indent = 4;

}  // namespace

MainView::MainView(Ui& ui)
    : ui_(ui),
      queue_(ui, wiring_for(Focus::queue)),
      todo_(ui, wiring_for(Focus::todo)),
      add_bar_(
          ui, [this](TaskId id) { select(id); }, [this] { focus_ = Focus::add_bar; }),
      tabs_(ui, [this] { switch_tab(); }) {
  header_.open_terminals = [this] { open_terminals(ui_); };
  header_.open_inbox = [this] { open_inbox(ui_); };
  header_.open_notifications = [this] { open_notifications(ui_, [this](TaskId id) { show(id); }); };
  tasks_.catch_up(ui_.context());
  tick();
  switch_tab();
}

TaskListView::Wiring MainView::wiring_for(Focus which) {
  return {.focus = [this, which] { focus_ = list_in_use_ = which; },
          .drop =
              [this, which](const std::string& cargo, const ListEntry* onto, int moved_right) {
                if (cargo.starts_with('#')) {
                  drop(app::parse_task_id(cargo), which, onto, moved_right);
                }
              }};
}

void MainView::refresh() {
  // With many tasks this takes long enough to delay the view in front.
  if (is_stale_ = &ui_.view() != this; is_stale_) {
    return;
  }
  tabs_.refresh();
  try {
    if (tasks_.catch_up(ui_.context())) {
      fill_lists();
    }
  } catch (...) {
    fill_lists();  // The lists point into the tasks, which may have moved.
    throw;
  }
  tick();
}

void MainView::tick() {
  header_.overview = app::overview(ui_.context());
  const std::vector<Terminal> terminals = app::surviving_terminals(ui_.context());
  header_.terminals = terminals.size();
  needing_person_.clear();
  for (const TaskOutline& task : tasks_.all()) {
    if (task.status == Status::needs_input || task.status == Status::failed) {
      needing_person_.insert(task.path);
    }
  }
  for (const Terminal& terminal : terminals) {
    if (terminal.phase == Phase::needs_input || is_stuck(terminal, now())) {
      needing_person_.insert(terminal.conversation.path);
    }
  }
  for (const inbox::Card& card : app::cards_of_sessions(ui_.context())) {
    needing_person_.insert(app::project_of(ui_.context(), card.path));
  }
  queue_.forget_details();
  todo_.forget_details();
}

void MainView::fill_lists() {
  const auto project = tabs_.project();
  const std::vector<TaskOutline>& tasks = tasks_.all();
  std::vector<const TaskOutline*> queued;
  std::vector<const TaskOutline*> parked;
  for (auto first = tasks.begin(); first != tasks.end();) {
    const auto end =
        std::find_if(first + 1, tasks.end(), [](const TaskOutline& task) { return !task.parent; });
    if (!project || first->path == *project) {
      const bool is_parked = std::ranges::count(first, end, Status::todo, &TaskOutline::status) > 0;
      std::transform(first, end, std::back_inserter(is_parked ? parked : queued),
                     [](const TaskOutline& task) { return &task; });
    }
    first = end;
  }
  queue_.set_tasks(std::move(queued), !project);
  todo_.set_tasks(std::move(parked), !project);
}

void MainView::switch_tab() {
  fill_lists();
  queue_.rewind();
  todo_.rewind();
  add_bar_.aim_at(tabs_.folder());
  focus_ = list_in_use_ = Focus::todo;
}

void MainView::show(TaskId id) {
  const auto task = std::ranges::find(tasks_.all(), id, &TaskOutline::id);
  if (task == tasks_.all().end()) {
    throw std::runtime_error(ui_.say("{} is no longer listed.", label(id)));
  }
  if (tabs_.project() && tabs_.project() != task->path) {
    tabs_.open(std::string(task->path));
  }
  select(id);
  focus_ = list_in_use_;
}

void MainView::select(TaskId id) {
  list_in_use_ = todo_.select(id) ? Focus::todo : Focus::queue;
  list(list_in_use_).select(id);
}

void MainView::save() {
  tabs_.remember_front();
  add_bar_.keep_draft();
}

std::string MainView::parting_words() {
  const app::Overview overview = app::overview(ui_.context());
  const auto& counts = overview.counts;
  if (!counts.contains(Status::todo) || overview.open_tasks() > 0) {
    return "";
  }
  return ui_.say(
      "Nothing is queued, and {} in To Do will not run until promoted: `cmdq promote ID`.",
      std::to_string(counts.at(Status::todo)));
}

void MainView::arrange(TaskId moved, Call change, bool changes_session) {
  if (!tabs_.project()) {
    throw std::runtime_error(ui_.say("Reordering is locked in Show all. Open the project's tab."));
  }
  change.then = [this, moved] { show(moved); };
  const Handler run = [this, change] { ui_.run(change); };
  changes_session ? before_starting_over(ui_, app::stored_task(ui_.context(), moved), run)()
                  : run();
}

void MainView::drop(TaskId id, Focus into, const ListEntry* onto, int moved_right) {
  const Focus from = todo_.find(id) != nullptr ? Focus::todo : Focus::queue;
  const ListEntry* entry = list(from).find(id);
  if (entry == nullptr) {
    throw std::runtime_error(ui_.say("{} is no longer listed.", label(id)));
  }
  if (from != into) {
    arrange(id, call(into == Focus::queue ? app::promote_task : app::park_task, id));
  } else if (onto == nullptr) {
    arrange(id, call(app::move_task, id, Side::after, std::nullopt));
  } else if (onto->task.id != id) {
    const TaskId anchor =
        entry->task.parent ? onto->task.id : onto->task.parent.value_or(onto->task.id);
    arrange(id, call(app::move_task, id,
                     list(into).comes_before(anchor, id) ? Side::before : Side::after, anchor));
  } else if (const ListEntry* above = list(into).above(id);
             moved_right >= cells_that_indent && above != nullptr) {
    arrange(id, call(app::chain_task, id, above->task.id), true);
  } else if (moved_right <= -cells_that_indent && onto->task.parent) {
    arrange(id, call(app::detach_task, id), true);
  } else {
    show(id);  // A click that has slipped.
  }
}

Offers MainView::arranging_offers(const ListEntry& entry) {
  TaskListView& entries = list(focus_);
  const TaskId id = entry.task.id;
  const bool is_movable = is_waiting(entry.task.status) || entry.task.status == Status::todo;
  Offers all;
  const auto add = [&](Action action, const Call& change) {
    all.push_back(ui_.offer(
        action, [this, id, action, change] { arrange(id, change, action == Action::indent); }));
    all.back().is_listed = action == Action::indent && tabs_.project();
  };
  if (const ListEntry* previous = entries.neighbour(-1); is_movable && previous != nullptr) {
    add(Action::move_up, call(app::move_task, id, Side::before, previous->task.id));
  }
  // The other one is moved up, which renumbers only the tasks in between.
  if (const ListEntry* next = entries.neighbour(1); is_movable && next != nullptr) {
    add(Action::move_down, call(app::move_task, next->task.id, Side::before, id));
  }
  if (const ListEntry* above = entries.above(id);
      is_movable && above != nullptr && !entry.task.parent && !entry.has_children) {
    add(Action::indent, call(app::chain_task, id, above->task.id));
  }
  if (entry.has_children || entry.task.parent) {
    all.push_back(
        unlisted(ui_.offer(Action::fold, [&entries, parent = entry.task.parent.value_or(id)] {
          entries.toggle_fold(parent);
        })));
  }
  return all;
}

Offers MainView::selected_tasks_offers() {
  const ListEntry* entry = focus_ == Focus::add_bar ? nullptr : list(focus_).selected();
  if (entry == nullptr) {
    return {};
  }
  Offers all = offers_for_task(ui_, entry->task.id);
  std::ranges::move(arranging_offers(*entry), std::back_inserter(all));
  return all;
}

Offers MainView::panel_offers() {
  const Handler snippets = [this] {
    open_snippets(ui_, tabs_.folder(), [this](const std::string& text) {
      add_bar_.insert(text);
      focus_ = Focus::add_bar;
    });
  };
  return {ui_.offer(Action::digest, [this] { open_digest(ui_); }),
          ui_.offer(Action::plan, [this] { open_plan(ui_); }),
          ui_.offer(Action::terminals, header_.open_terminals),
          ui_.offer(Action::bookmarks, [this] { open_bookmarks(ui_); }),
          ui_.offer(Action::notifications, header_.open_notifications),
          ui_.offer(Action::snippets, snippets),
          ui_.offer(Action::settings, [this] { open_settings(ui_); }),
          ui_.offer(Action::queue, [this] { open_queue_controls(ui_, tabs_.project()); })};
}

Offers MainView::offers() {
  if (is_stale_) {
    refresh();
  }
  const Offer help = ui_.offer(Action::help, [this] { open_keys(ui_); });
  if (focus_ == Focus::add_bar) {
    Offers all = add_bar_.offers();
    // After Esc's use for the suggestions, and early enough to fit into the footer.
    all.insert(std::ranges::find(all, "ctrl+j", &Offer::key),
               {"esc", ui_.say("Back"), [this] { focus_ = list_in_use_; }});
    if (Key{help.key}.character().empty()) {
      all.push_back(unlisted(help));
    }
    std::ranges::copy_if(global_offers(ui_), std::back_inserter(all), [](const Offer& offer) {
      return offer.key.size() > 1 && offer.key.starts_with('f');
    });
    return all;
  }
  TaskListView& entries = list(focus_);
  const Handler other_list = [this] {
    focus_ = list_in_use_ = focus_ == Focus::queue ? Focus::todo : Focus::queue;
  };
  const Handler expand = [&entries] { entries.toggle_expanded(); };
  Offers all{ui_.offer(Action::add, [this] { focus_ = Focus::add_bar; }),
             {"tab", ui_.say("Switch list"), other_list},
             unlisted({"shift+tab", "", other_list}),
             {"enter", entries.is_expanded() ? ui_.say("Close") : ui_.say("Open"), expand,
              entries.selected() != nullptr},
             unlisted({"space", "", expand}),
             unlisted(ui_.offer(Action::down, [&entries] { entries.step(1); })),
             unlisted(ui_.offer(Action::up, [&entries] { entries.step(-1); })),
             ui_.offer(Action::inbox, header_.open_inbox),
             help,
             ui_.offer(Action::quit, [this] { is_closed = true; })};
  for (Offer& offer : selected_tasks_offers()) {
    const bool moves =
        offer.key == ui_.key_of(Action::move_up) || offer.key == ui_.key_of(Action::move_down);
    offer.is_listed = moves && tabs_.project();  // The entry shows the others.
    all.push_back(std::move(offer));
  }
  std::ranges::move(panel_offers(), std::back_inserter(all));
  std::ranges::move(global_offers(ui_), std::back_inserter(all));
  std::ranges::move(tabs_.offers(), std::back_inserter(all));
  return all;
}

void MainView::take(const Key& key) {
  if (focus_ == Focus::add_bar) {
    add_bar_.take(key);
  } else if (key.name == "esc" && list(focus_).is_expanded()) {
    list(focus_).toggle_expanded();
  } else {
    list(focus_).take(key);
  }
}

// Wherever the focus is, so that pasted text is never taken for keys.
void MainView::paste(const std::string& text) {
  focus_ = Focus::add_bar;
  add_bar_.paste(text);
}

Element MainView::draw_lists(Painter& painter, Size room) {
  const auto draw_one = [&](Focus which, Size size) {
    const bool is_queue = which == Focus::queue;
    const std::string add = key_label(ui_.key_of(Action::add));
    return list(which).draw(
        painter,
        {.title = is_queue ? ui_.say("Auto queue") : ui_.say("To Do"),
         .when_empty = is_queue
                           ? ui_.say("Nothing is queued. Press {}, type a task and press Ctrl-R: "
                                     "it runs by itself, and goes on after a usage limit.",
                                     add)
                           : ui_.say("What you add with Enter waits here until you promote it."),
         .size = size,
         .has_focus = focus_ == which,
         .is_bright = is_bright_,
         .offers = focus_ == which ? selected_tasks_offers() : Offers()});
  };
  if (room.width >= side_by_side_from) {
    const int left = room.width * 11 / 20;
    return ftxui::hbox({draw_one(Focus::queue, {left, room.height}),
                        draw_one(Focus::todo, {room.width - left, room.height})});
  }
  // With too little room for both, the one in use has it all.
  constexpr int least_for_both = 10;
  if (list(list_in_use_).is_expanded() || room.height < least_for_both) {
    return draw_one(list_in_use_, room);
  }
  const int lower =
      std::min(todo_.wanted_height(),
               std::max(room.height * 9 / 20, room.height - std::max(queue_.wanted_height(), 4)));
  return ftxui::vbox({draw_one(Focus::queue, {room.width, room.height - lower}),
                      draw_one(Focus::todo, {room.width, lower})});
}

Element MainView::draw(Painter& painter, Size room) {
  if (is_stale_) {
    refresh();
  }
  header_.account = add_bar_.account_among(header_.overview.accounts);
  const Lines header = header_lines(ui_, header_, room.width);
  const bool is_typing = focus_ == Focus::add_bar;
  const int for_lists =
      room.height - static_cast<int>(header.size()) - 1 - add_bar_.lay_out(room, is_typing);
  return ftxui::vbox({painter.lines(header), tabs_.draw(painter, room.width, needing_person_),
                      draw_lists(painter, {room.width, std::max(for_lists, 3)}),
                      add_bar_.draw(painter, is_typing)});
}

}  // namespace cmdq::tui

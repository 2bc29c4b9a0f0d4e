#include "tui/main_view.hpp"

#include "app/inbox/inbox.hpp"
#include "app/input.hpp"
#include "app/tasks/tasks.hpp"
#include "core/text/text.hpp"
#include "tui/backlog_panels.hpp"
#include "tui/global_keys.hpp"
#include "tui/landing_actions.hpp"
#include "tui/marked_actions.hpp"
#include "tui/morning_view.hpp"
#include "tui/reader.hpp"
#include "tui/settings_panels.hpp"
#include "tui/task_actions.hpp"

namespace cmdq::tui {
namespace {

constexpr int cells_that_indent = 4;

}  // namespace

MainView::MainView(Ui& ui)
    : ui_(ui),
      board_(ui),
      preview_(ui),
      queue_(ui, board_, wiring_for(Focus::queue)),
      todo_(ui, board_, wiring_for(Focus::todo)),
      add_bar_(
          ui, [this](TaskId id) { select(id); }, [this] { focus_ = Focus::add_bar; }),
      tabs_(ui, [this] { switch_tab(); }) {
  header_.open_terminals = [this] { open_terminals(ui_); };
  header_.open_inbox = [this] { open_inbox(ui_); };
  header_.open_notifications = [this] { open_notifications(ui_, [this](TaskId id) { show(id); }); };
  tasks_.catch_up(ui_.context());
  asking_ = app::asking_tasks(ui_.context());
  tick();
  switch_tab();
}

TaskListView::Wiring MainView::wiring_for(Focus which) {
  return {.focus = [this, which] { focus_ = list_in_use_ = which; },
          .open = [this] { open_selected(); },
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
    const std::set<TaskId> were_asking = std::exchange(asking_, app::asking_tasks(ui_.context()));
    if (tasks_.catch_up(ui_.context()) || were_asking != asking_) {
      fill_lists();
      matches_ ? apply_filter() : void();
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

void MainView::poll() {
  is_bright_ = !is_bright_;
  look_at_board();
}

void MainView::look_at_board() {
  board_.look(queue_.runs_in_view(), [this, before = sessions_to_list()] {
    if (!is_stale_ && sessions_to_list() != before) {
      fill_lists();
    }
  });
}

std::vector<std::pair<app::Attention, std::string>> MainView::sessions_to_list() const {
  std::vector<std::pair<app::Attention, std::string>> listed;
  for (const auto& [session, held] : board_.sessions()) {
    const bool is_here = tabs_.project().value_or(session.target.conversation.project()) ==
                         session.target.conversation.project();
    if (is_here && text::contains(text::folded(session.title), text::folded(filter_.text()))) {
      listed.emplace_back(app::attention_of(session), session.id());
    }
  }
  return listed;
}

void MainView::fill_lists() {
  const auto project = tabs_.project();
  app::AttentionGroups groups = app::group_by_attention(tasks_.all(), project, asking_);
  for (auto& [group, tasks] : groups) {
    std::erase_if(tasks, [this](const TaskOutline* task) {
      return matches_ && !matches_->contains(task->id);
    });
  }
  app::AttentionGroups parked;
  parked.insert(groups.extract(app::Attention::todo));
  const bool was_empty = queue_.empty();
  queue_.set_content({std::move(groups), sessions_to_list(), !project, matches_.has_value()});
  todo_.set_content({.tasks = std::move(parked), .names_projects = !project});
  if (was_empty && !queue_.empty() && todo_.empty()) {
    list_in_use_ = Focus::queue;
    focus_ = takes_text() ? focus_ : Focus::queue;
  }
  std::erase_if(marked_, [this](TaskId id) {
    return std::ranges::count(tasks_.all(), id, &TaskOutline::id) == 0;
  });
}

// One search runs at a time, and another follows it if more has been typed.
void MainView::apply_filter() {
  const std::string words = filter_.text();
  if (text::is_blank(words)) {
    matches_.reset();
    fill_lists();
  } else if (!std::exchange(is_searching_, true)) {
    const auto take = [this, words](const std::set<TaskId>& found) {
      is_searching_ = false;
      matches_ = found;
      filter_.text() == words ? fill_lists() : apply_filter();
    };
    Call search = call(app::search_tasks, words).then(take, Wait::not_at_all);
    search.if_refused = [this] { is_searching_ = false; };
    ui_.run(search);
  }
}

void MainView::clear_filter() {
  filter_.clear();
  apply_filter();
  focus_ = list_in_use_;
}

void MainView::switch_tab() {
  fill_lists();
  queue_.rewind();
  todo_.rewind();
  add_bar_.aim_at(tabs_.folder());
  marked_.clear();
  focus_ = list_in_use_ = queue_.empty() ? Focus::todo : Focus::queue;
}

void MainView::show(TaskId id) {
  const auto task = std::ranges::find(tasks_.all(), id, &TaskOutline::id);
  if (task == tasks_.all().end()) {
    throw std::runtime_error(ui_.say("{} is no longer listed.", label(id)));
  }
  if (tabs_.project() && tabs_.project() != task->path) {
    tabs_.open(std::string(task->path));
  }
  if (matches_ && !matches_->contains(id)) {
    clear_filter();
  }
  select(id);
  focus_ = list_in_use_;
}

void MainView::select(TaskId id) {
  list_in_use_ = todo_.select(id) ? Focus::todo : Focus::queue;
  list(list_in_use_).select(id);
}

void MainView::save() {
  if (is_closed) {
    tabs_.remember_front();
  }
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
    const bool has_place =
        onto != nullptr && (is_waiting(onto->task.status) || onto->task.status == Status::todo);
    const auto anchor =
        has_place ? std::optional(onto->task.parent.value_or(onto->task.id)) : std::nullopt;
    arrange(id,
            {[into, anchor, id, chain = entry->task.parent.value_or(id)](app::Context& context) {
              (into == Focus::queue ? app::promote_task : app::park_task)(context, id);
              if (anchor) {
                app::move_task(context, chain, Side::before, anchor);
              }
            }});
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

Offers MainView::session_offers(const app::SessionAtHand& at_hand) {
  const app::LiveSession& session = at_hand.session;
  return {
      {"enter", ui_.say("Go there"), [this] { open_selected(); }},
      ui_.offer(
          Action::reply, [this, session] { write_to_session(ui_, session); }, ui_.say("Message")),
      ui_.offer(Action::history, [this, id = session.id()] { open_history(ui_, id); }),
      ui_.offer(Action::attachments, [this, id = session.id()] { open_attachments(ui_, id); })};
}

Offers MainView::selected_tasks_offers() {
  const ListEntry* entry = takes_text() ? nullptr : list(focus_).selected();
  if (entry == nullptr) {
    return {};
  }
  if (!marked_.empty()) {
    return offers_for_marked(ui_, marked_, [this] { marked_.clear(); });
  }
  if (entry->kind == ListEntry::Kind::fold) {
    return {unlisted(ui_.offer(Action::fold, [this] { open_selected(); }))};
  }
  if (!entry->is_task()) {
    const auto* session = board_.find_session(entry->session);
    return session == nullptr ? Offers() : session_offers(*session);
  }
  Offers all = offers_for_task(ui_, entry->task.id);
  std::ranges::move(arranging_offers(*entry), std::back_inserter(all));
  return all;
}

void MainView::open_selected() {
  TaskListView& entries = list(list_in_use_);
  const ListEntry* entry = entries.selected();
  if (entry != nullptr && entry->kind == ListEntry::Kind::fold) {
    entries.toggle_finished();
  } else if (const auto* at_hand = entry == nullptr || entry->is_task()
                                       ? nullptr
                                       : board_.find_session(entry->session)) {
    go_to_session(ui_, app::LiveSession(at_hand->session));
  } else {
    entries.toggle_expanded();
  }
}

void MainView::toggle_mark() {
  const ListEntry* entry = list(focus_).selected();
  if (entry != nullptr && entry->is_task() && marked_.erase(entry->task.id) == 0) {
    marked_.insert(entry->task.id);
  }
  list(focus_).step(1);
}

void MainView::go_back() {
  if (list(focus_).is_expanded()) {
    list(focus_).toggle_expanded();
  } else {
    filter_.empty() ? marked_.clear() : clear_filter();
  }
}

Offers MainView::rare_offers() {
  std::vector<Choice> choices = queue_controls(ui_, tabs_.project());
  if (const app::TaskView* view = marked_.empty() ? list(list_in_use_).selected_view() : nullptr) {
    const auto possible = app::possibilities_for(ui_.context(), view->task.id);
    std::ranges::move(possible ? ways_to_land(ui_, *possible) : std::vector<Choice>(),
                      std::back_inserter(choices));
  }
  Offers all;
  std::ranges::transform(choices, std::back_inserter(all),
                         [](const Choice& choice) { return Offer{"", choice.label, choice.run}; });
  return all;
}

Offers MainView::panel_offers() {
  const Handler snippets = [this] {
    open_snippets(ui_, tabs_.folder(), [this](const std::string& text) {
      return Offers{{"enter", ui_.say("Into the add bar"), [this, text] {
                       ui_.close_front();
                       add_bar_.insert(text);
                       focus_ = Focus::add_bar;
                     }}};
    });
  };
  return {ui_.offer(Action::plan, [this] { open_plan(ui_); }),
          ui_.offer(Action::import_plan, [this] { ask_for_import(ui_, tabs_.folder()); }),
          ui_.offer(Action::routines, [this] { open_routines(ui_, tabs_.folder()); }),
          ui_.offer(Action::terminals, header_.open_terminals),
          ui_.offer(Action::bookmarks, [this] { open_bookmarks(ui_); }),
          ui_.offer(Action::notifications, header_.open_notifications),
          ui_.offer(Action::snippets, snippets),
          ui_.offer(Action::settings, [this] { open_settings(ui_); }),
          ui_.offer(Action::queue, [this] { open_queue_controls(ui_, tabs_.project()); })};
}

Offers MainView::typing_offers() {
  if (focus_ == Focus::filter) {
    const Focus with_matches = queue_.empty() ? Focus::todo : Focus::queue;
    return {
        {"enter", ui_.say("Done"), [this, with_matches] { focus_ = list_in_use_ = with_matches; }},
        {"esc", ui_.say("Clear"), [this] { clear_filter(); }}};
  }
  const Offer help = ui_.offer(Action::help, [this] { open_keys(ui_); });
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

Offers MainView::offers() {
  if (is_stale_) {
    refresh();
  }
  if (takes_text()) {
    return typing_offers();
  }
  TaskListView& entries = list(focus_);
  const Handler other_list = [this] {
    focus_ = list_in_use_ = focus_ == Focus::queue ? Focus::todo : Focus::queue;
  };
  Offers all{ui_.offer(Action::add, [this] { focus_ = Focus::add_bar; }),
             ui_.offer(Action::inbox, header_.open_inbox),
             ui_.offer(Action::digest, [this] { open_digest(ui_); }),
             ui_.offer(
                 Action::search, [this] { focus_ = Focus::filter; }, ui_.say("Filter")),
             global_offers(ui_).front(),
             ui_.offer(Action::help, [this] { open_keys(ui_); }),
             ui_.offer(Action::quit, [this] { is_closed = true; }),
             {"tab", ui_.say("Switch list"), other_list},
             {"space", ui_.say("Mark"), [this] { toggle_mark(); }, !entries.empty()},
             {"enter", entries.is_expanded() ? ui_.say("Close") : ui_.say("Open"),
              [this] { open_selected(); }, !entries.empty()},
             unlisted({"esc", "", [this] { go_back(); }}),
             unlisted({"shift+tab", "", other_list}),
             unlisted(ui_.offer(Action::down, [&entries] { entries.step(1); })),
             unlisted(ui_.offer(Action::up, [&entries] { entries.step(-1); }))};
  std::ranges::move(preview_.scrolling_offers(), std::back_inserter(all));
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
  } else if (focus_ == Focus::filter && key.name != "up" && key.name != "down" &&
             filter_.take(key)) {
    apply_filter();
  } else {
    list(list_in_use_).take(key);
  }
}

// Wherever the focus is, so that pasted text is never taken for keys.
void MainView::paste(const std::string& text) {
  if (focus_ == Focus::filter) {
    filter_.insert(text::opening_line(text, 200));
    apply_filter();
    return;
  }
  focus_ = Focus::add_bar;
  add_bar_.paste(text);
}

Element MainView::draw_preview(Painter& painter, Size size) {
  TaskListView& entries = list(list_in_use_);
  const Offers offers = selected_tasks_offers();
  if (const app::TaskView* view = entries.selected_view()) {
    return preview_.draw(painter, size, *view, board_.run_of(view->task.id), offers);
  }
  const auto* session =
      entries.empty() ? nullptr : board_.find_session(entries.selected()->session);
  return session != nullptr ? preview_.draw(painter, size, *session, offers)
                            : painter.box({}, Lines(), size, false);
}

Element MainView::draw_lists(Painter& painter, Size room, bool has_preview) {
  const auto draw_one = [&](Focus which, Size size) {
    const bool is_queue = which == Focus::queue;
    const std::string advice =
        is_queue ? ui_.say(
                       "Nothing is queued. Press {}, type a task and press Ctrl-R: it runs by "
                       "itself, and goes on after a usage limit.",
                       key_label(ui_.key_of(Action::add)))
                 : ui_.say("What you add with Enter waits here until you promote it.");
    return list(which).draw(
        painter, {.title = is_queue ? ui_.say("Auto queue") : ui_.say("To Do"),
                  .when_empty = matches_ ? ui_.say("Nothing matches.") : advice,
                  .size = size,
                  .has_focus = focus_ == which,
                  .is_bright = is_bright_,
                  .offers = focus_ == which && !has_preview ? selected_tasks_offers() : Offers(),
                  .marked = marked_});
  };
  // With too little room for both, the one in use has it all.
  constexpr int least_for_both = 10;
  if (list(list_in_use_).is_expanded() || room.height < least_for_both) {
    return draw_one(list_in_use_, room);
  }
  const int lower = std::min(todo_.wanted_height(),
                             std::max(room.height * (list_in_use_ == Focus::todo ? 9 : 5) / 20,
                                      room.height - std::max(queue_.wanted_height(), 4)));
  return ftxui::vbox({draw_one(Focus::queue, {room.width, room.height - lower}),
                      draw_one(Focus::todo, {room.width, lower})});
}

Element MainView::draw(Painter& painter, Size room) {
  if (is_stale_) {
    refresh();
  }
  header_.account = add_bar_.account_among(header_.overview.accounts);
  const Lines header = header_lines(ui_, header_, room.width);
  Lines state;
  if (focus_ == Focus::filter || !filter_.empty() || !marked_.empty()) {
    const Line words = focus_ == Focus::filter || !filter_.empty()
                           ? Line{{" / ", Tone::accent, Face::bold}} +
                                 filter_.rows(room.width - 24, 1, focus_ == Focus::filter).front()
                           : Line();
    state.push_back(
        spread(words,
               {{marked_.empty() ? "" : ui_.say("{} marked", std::to_string(marked_.size())) + ' ',
                 Tone::accent, Face::bold}},
               room.width));
  }
  const bool is_typing = focus_ == Focus::add_bar;
  const int height = std::max(room.height - static_cast<int>(header.size() + state.size()) - 1 -
                                  add_bar_.lay_out(room, is_typing),
                              3);
  const bool has_preview = room.width >= Preview::from_width;
  const int left = has_preview ? room.width * 9 / 20 : room.width;
  const std::set<TaskId> runs_before = queue_.runs_in_view();
  ftxui::Elements body{draw_lists(painter, {left, height}, has_preview)};
  if (has_preview) {
    body.push_back(draw_preview(painter, {room.width - left, height}));
  }
  if (queue_.runs_in_view() != runs_before) {
    look_at_board();
  }
  return ftxui::vbox({painter.lines(header), tabs_.draw(painter, room.width, needing_person_),
                      painter.lines(state), ftxui::hbox(std::move(body)),
                      add_bar_.draw(painter, is_typing)});
}

}  // namespace cmdq::tui

#include "cli/tui/home.hpp"

#include <algorithm>

#include "cli/arguments.hpp"
#include "cli/task_list.hpp"
#include "cli/tui/anywhere.hpp"
#include "cli/tui/card_actions.hpp"
#include "cli/tui/inbox/inbox_view.hpp"
#include "cli/tui/reader.hpp"
#include "cli/tui/session_panels.hpp"
#include "cli/tui/settings_panels.hpp"
#include "cli/tui/side_panels.hpp"

namespace cmdq::cli::tui {
namespace {

constexpr std::size_t finished_tasks_shown = 1000;
constexpr int side_by_side_from = 130;
constexpr int cells_that_indent = 4;

}  // namespace

Home::Home(Desk& desk)
    : desk_(desk),
      queue_(desk, wiring_for(Focus::queue)),
      todo_(desk, wiring_for(Focus::todo)),
      add_bar_(
          desk, [this](TaskId id) { select(id); }, [this] { focus_ = Focus::add_bar; }),
      tabs_(desk, [this] { switch_tab(); }) {
  header_.open_terminals = [this] { open_terminals(desk_); };
  header_.open_inbox = [this] { open_inbox(desk_); };
  header_.open_notifications = [this] {
    open_notifications(desk_, [this](TaskId id) { show(id); });
  };
  tasks_ = in_list_order(desk_.store().outlines(finished_tasks_shown));
  tick();
  switch_tab();
}

TaskListView::Wiring Home::wiring_for(Focus which) {
  return {.focus = [this, which] { focus_ = list_in_use_ = which; },
          .drop =
              [this, which](const std::string& cargo, const Card* onto, int moved_right) {
                if (cargo.starts_with('#')) {
                  drop(parse_task_id(cargo), which, onto, moved_right);
                }
              }};
}

void Home::refresh() {
  // With many tasks this takes long enough to delay the view in front.
  if (is_stale_ = &desk_.view() != this; is_stale_) {
    return;
  }
  tabs_.refresh();
  tasks_ = in_list_order(desk_.store().outlines(finished_tasks_shown));
  fill_lists();
  tick();
}

void Home::tick() {
  header_.overview = overview(desk_.context());
  const std::vector<Terminal> terminals = current_terminals(desk_);
  header_.terminals = terminals.size();
  needing_person_.clear();
  for (const TaskOutline& task : tasks_) {
    if (task.status == Status::needs_input || task.status == Status::failed) {
      needing_person_.insert(task.path);
    }
  }
  for (const Terminal& terminal : terminals) {
    if (terminal.phase == Phase::needs_input || is_stuck(terminal, now())) {
      needing_person_.insert(terminal.conversation.path);
    }
  }
  for (const inbox::Card& card : desk_.store().cards_of_sessions()) {
    needing_person_.insert(desk_.store().project_of(card.path));
  }
  queue_.forget_details();
  todo_.forget_details();
}

void Home::fill_lists() {
  const auto project = tabs_.project();
  std::vector<TaskOutline> queued;
  std::vector<TaskOutline> parked;
  for (auto first = tasks_.begin(); first != tasks_.end();) {
    const auto end =
        std::find_if(first + 1, tasks_.end(), [](const TaskOutline& task) { return !task.parent; });
    if (!project || first->path == *project) {
      const bool is_parked = std::ranges::count(first, end, Status::todo, &TaskOutline::status) > 0;
      std::copy(first, end, std::back_inserter(is_parked ? parked : queued));
    }
    first = end;
  }
  queue_.set_tasks(std::move(queued), !project);
  todo_.set_tasks(std::move(parked), !project);
}

void Home::switch_tab() {
  fill_lists();
  queue_.rewind();
  todo_.rewind();
  add_bar_.aim_at(tabs_.folder());
  focus_ = list_in_use_ = Focus::todo;
}

void Home::show(TaskId id) {
  const auto task = std::ranges::find(tasks_, id, &TaskOutline::id);
  if (task == tasks_.end()) {
    throw std::runtime_error(desk_.say("{} is no longer listed.", label(id)));
  }
  if (tabs_.project() && tabs_.project() != task->path) {
    tabs_.open(std::string(task->path));
  }
  select(id);
  focus_ = list_in_use_;
}

void Home::select(TaskId id) {
  list_in_use_ = todo_.select(id) ? Focus::todo : Focus::queue;
  list(list_in_use_).select(id);
}

void Home::save() {
  tabs_.remember_front();
  add_bar_.keep_draft();
}

std::string Home::parting_words() {
  const auto counts = desk_.store().counts();
  const bool has_queued_work = std::ranges::any_of(counts, [](const auto& count) {
    return is_waiting(count.first) || count.first == Status::running;
  });
  if (!counts.contains(Status::todo) || has_queued_work) {
    return "";
  }
  return desk_.say(
      "Nothing is queued, and {} in To Do will not run until promoted: `cmdq promote ID`.",
      std::to_string(counts.at(Status::todo)));
}

void Home::arrange(const Words& words, TaskId moved) {
  if (!tabs_.project()) {
    throw std::runtime_error(
        desk_.say("Reordering is locked in Show all. Open the project's tab."));
  }
  const Handler run = [this, words, moved] {
    desk_.run(
        {.words = words, .then = [this, moved](const std::string& /*output*/) { show(moved); }});
  };
  words.front() == "chain" || words.front() == "detach"
      ? before_starting_over(desk_, desk_.store().task(moved), run)()
      : run();
}

void Home::drop(TaskId id, Focus into, const Card* onto, int moved_right) {
  const Focus from = todo_.find(id) != nullptr ? Focus::todo : Focus::queue;
  const Card* card = list(from).find(id);
  const std::string name = label(id);
  if (card == nullptr) {
    throw std::runtime_error(desk_.say("{} is no longer listed.", name));
  }
  if (from != into) {
    arrange({into == Focus::queue ? "promote" : "park", name}, id);
  } else if (onto == nullptr) {
    arrange({"move", name, "--bottom"}, id);
  } else if (onto->task.id != id) {
    const TaskId anchor =
        card->task.parent ? onto->task.id : onto->task.parent.value_or(onto->task.id);
    arrange(
        {"move", name, list(into).comes_before(anchor, id) ? "--before" : "--after", label(anchor)},
        id);
  } else if (const Card* above = list(into).above(id);
             moved_right >= cells_that_indent && above != nullptr) {
    arrange({"chain", name, "--under", label(above->task.id)}, id);
  } else if (moved_right <= -cells_that_indent && onto->task.parent) {
    arrange({"detach", name}, id);
  } else {
    show(id);  // A click that has slipped.
  }
}

Offers Home::arranging_offers(const Card& card) {
  TaskListView& cards = list(focus_);
  const TaskId id = card.task.id;
  const bool is_movable = is_waiting(card.task.status) || card.task.status == Status::todo;
  Offers all;
  const auto add = [&](Action action, const Card* other, const char* verb, const char* side) {
    if (is_movable && other != nullptr) {
      Words words{verb, label(id), side, label(other->task.id)};
      if (action == Action::move_down) {
        std::swap(words[1], words[3]);  // Moving up renumbers only the tasks in between.
      }
      all.push_back(desk_.offer(action, [this, id, words] { arrange(words, id); }));
      all.back().is_listed = action == Action::indent && tabs_.project();
    }
  };
  add(Action::move_up, cards.neighbour(-1), "move", "--before");
  add(Action::move_down, cards.neighbour(1), "move", "--before");
  add(Action::indent, card.task.parent || card.has_children ? nullptr : cards.above(id), "chain",
      "--under");
  if (card.has_children || card.task.parent) {
    all.push_back(
        unlisted(desk_.offer(Action::fold, [&cards, parent = card.task.parent.value_or(id)] {
          cards.toggle_fold(parent);
        })));
  }
  return all;
}

Offers Home::selected_cards_offers() {
  const Card* card = focus_ == Focus::add_bar ? nullptr : list(focus_).selected();
  if (card == nullptr) {
    return {};
  }
  Offers all = card_offers(desk_, card->task.id);
  std::ranges::move(arranging_offers(*card), std::back_inserter(all));
  return all;
}

Offers Home::panel_offers() {
  const Handler snippets = [this] {
    open_snippets(desk_, tabs_.folder(), [this](const std::string& text) {
      add_bar_.insert(text);
      focus_ = Focus::add_bar;
    });
  };
  return {
      desk_.offer(Action::digest, [this] { open_output(desk_, desk_.say("Digest"), {"digest"}); }),
      desk_.offer(Action::plan, [this] { open_output(desk_, desk_.say("Plan"), {"plan"}); }),
      desk_.offer(Action::terminals, header_.open_terminals),
      desk_.offer(Action::bookmarks, [this] { open_bookmarks(desk_); }),
      desk_.offer(Action::notifications, header_.open_notifications),
      desk_.offer(Action::snippets, snippets),
      desk_.offer(Action::settings, [this] { open_settings(desk_); }),
      desk_.offer(Action::queue, [this] { open_queue_controls(desk_); })};
}

Offers Home::offers() {
  if (is_stale_) {
    refresh();
  }
  const Offer help = desk_.offer(Action::help, [this] { open_keys(desk_); });
  if (focus_ == Focus::add_bar) {
    Offers all = add_bar_.offers();
    // After Esc's use for the suggestions, and early enough to fit into the footer.
    all.insert(std::ranges::find(all, "ctrl+j", &Offer::key),
               {"esc", desk_.say("Back"), [this] { focus_ = list_in_use_; }});
    if (Key{help.key}.character().empty()) {
      all.push_back(unlisted(help));
    }
    std::ranges::copy_if(offers_anywhere(desk_), std::back_inserter(all), [](const Offer& offer) {
      return offer.key.size() > 1 && offer.key.starts_with('f');
    });
    return all;
  }
  TaskListView& cards = list(focus_);
  const Handler other_list = [this] {
    focus_ = list_in_use_ = focus_ == Focus::queue ? Focus::todo : Focus::queue;
  };
  const Handler expand = [&cards] { cards.toggle_expanded(); };
  Offers all{desk_.offer(Action::add, [this] { focus_ = Focus::add_bar; }),
             {"tab", desk_.say("Switch list"), other_list},
             unlisted({"shift+tab", "", other_list}),
             {"enter", cards.is_expanded() ? desk_.say("Close") : desk_.say("Open"), expand,
              cards.selected() != nullptr},
             unlisted({"space", "", expand}),
             unlisted(desk_.offer(Action::down, [&cards] { cards.step(1); })),
             unlisted(desk_.offer(Action::up, [&cards] { cards.step(-1); })),
             desk_.offer(Action::inbox, header_.open_inbox),
             help,
             desk_.offer(Action::quit, [this] { is_closed = true; })};
  for (Offer& offer : selected_cards_offers()) {
    const bool moves =
        offer.key == desk_.key_of(Action::move_up) || offer.key == desk_.key_of(Action::move_down);
    offer.is_listed = moves && tabs_.project();  // The card shows the others.
    all.push_back(std::move(offer));
  }
  std::ranges::move(panel_offers(), std::back_inserter(all));
  std::ranges::move(offers_anywhere(desk_), std::back_inserter(all));
  std::ranges::move(tabs_.offers(), std::back_inserter(all));
  return all;
}

void Home::take(const Key& key) {
  if (focus_ == Focus::add_bar) {
    add_bar_.take(key);
  } else if (key.name == "esc" && list(focus_).is_expanded()) {
    list(focus_).toggle_expanded();
  } else {
    list(focus_).take(key);
  }
}

// Wherever the focus is, so that pasted text is never taken for keys.
void Home::paste(const std::string& text) {
  focus_ = Focus::add_bar;
  add_bar_.paste(text);
}

Element Home::draw_lists(Painter& painter, Size room) {
  const auto draw_one = [&](Focus which, Size size) {
    const bool is_queue = which == Focus::queue;
    const std::string add = key_label(desk_.key_of(Action::add));
    return list(which).draw(
        painter,
        {.title = is_queue ? desk_.say("Auto queue") : desk_.say("To Do"),
         .when_empty = is_queue
                           ? desk_.say("Nothing is queued. Press {}, type a task and press Ctrl-R: "
                                       "it runs by itself, and goes on after a usage limit.",
                                       add)
                           : desk_.say("What you add with Enter waits here until you promote it."),
         .size = size,
         .has_focus = focus_ == which,
         .is_bright = is_bright_,
         .offers = focus_ == which ? selected_cards_offers() : Offers()});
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

Element Home::draw(Painter& painter, Size room) {
  if (is_stale_) {
    refresh();
  }
  header_.account = add_bar_.account();
  const Lines header = header_lines(desk_, header_, room.width);
  const bool is_typing = focus_ == Focus::add_bar;
  const int for_lists =
      room.height - static_cast<int>(header.size()) - 1 - add_bar_.lay_out(room, is_typing);
  return ftxui::vbox({painter.lines(header), tabs_.draw(painter, room.width, needing_person_),
                      draw_lists(painter, {room.width, std::max(for_lists, 3)}),
                      add_bar_.draw(painter, is_typing)});
}

}  // namespace cmdq::cli::tui

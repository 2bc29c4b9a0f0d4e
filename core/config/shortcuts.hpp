#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

// The screen's actions whose keys can be reassigned. Each is a setting.
namespace cmdq::config {

enum class Action : std::uint8_t {
  add,
  quit,
  help,
  down,
  up,
  move_down,
  move_up,
  indent,
  detach,
  fold,
  run,
  promote,
  promote_batch,
  retry,
  reply,
  accept,
  park,
  edit,
  options,
  target,
  cancel,
  remove,
  response,
  review,
  diff,
  merge,
  landing,
  log,
  history,
  terminal,
  bookmark,
  attachments,
  copy,
  copy_resume,
  search,
  export_to,
  next_tab,
  previous_tab,
  open_tab,
  close_tab,
  tab_left,
  tab_right,
  show_all,
  bookmarks,
  terminals,
  snippets,
  notifications,
  settings,
  queue,
  plan,
  digest,
  theme,
  inbox,
  new_session,
  workspace,
  mode,
  tour,
  pick_target,
  pick_agent,
  pick_model,
  pick_priority,
  pick_options,
  paste_image,
  attach,
};

struct Shortcut {
  Action action;
  std::string_view setting;
  std::string_view default_key;
  std::string_view label;
  bool is_for_typing = false;  // It works in the add bar, so its key cannot be a character.
};

// In the order of the enumerators.
constexpr std::array shortcuts{
    Shortcut{Action::add, "keys.add", "a", "Add"},
    Shortcut{Action::quit, "keys.quit", "q", "Quit"},
    Shortcut{Action::help, "keys.help", "f1", "All keys"},
    Shortcut{Action::down, "keys.down", "j", "Next task"},
    Shortcut{Action::up, "keys.up", "k", "Previous task"},
    Shortcut{Action::move_down, "keys.move_down", "J", "Move down"},
    Shortcut{Action::move_up, "keys.move_up", "K", "Move up"},
    Shortcut{Action::indent, "keys.indent", ">", "Chain"},
    Shortcut{Action::detach, "keys.detach", "<", "Detach"},
    Shortcut{Action::fold, "keys.fold", "z", "Fold"},
    Shortcut{Action::run, "keys.run", "r", "Run"},
    Shortcut{Action::promote, "keys.promote", "p", "Promote"},
    Shortcut{Action::promote_batch, "keys.promote_batch", "Y", "Promote its batch"},
    Shortcut{Action::retry, "keys.retry", "R", "Retry"},
    Shortcut{Action::reply, "keys.reply", "m", "Reply"},
    Shortcut{Action::accept, "keys.accept", "A", "Accept"},
    Shortcut{Action::park, "keys.park", "P", "Park"},
    Shortcut{Action::edit, "keys.edit", "e", "Edit"},
    Shortcut{Action::options, "keys.options", "E", "Options"},
    Shortcut{Action::target, "keys.target", "s", "Target"},
    Shortcut{Action::cancel, "keys.cancel", "x", "Cancel"},
    Shortcut{Action::remove, "keys.remove", "d", "Delete"},
    Shortcut{Action::response, "keys.response", "v", "Response"},
    Shortcut{Action::review, "keys.review", "V", "Review"},
    Shortcut{Action::diff, "keys.diff", "=", "Diff"},
    Shortcut{Action::merge, "keys.merge", "G", "Merge"},
    Shortcut{Action::landing, "keys.landing", "L", "Landing"},
    Shortcut{Action::log, "keys.log", "l", "Log"},
    Shortcut{Action::history, "keys.history", "h", "History"},
    Shortcut{Action::terminal, "keys.terminal", "o", "Terminal"},
    Shortcut{Action::bookmark, "keys.bookmark", "b", "Bookmark"},
    Shortcut{Action::attachments, "keys.attachments", "f", "Attachments"},
    Shortcut{Action::copy, "keys.copy", "c", "Copy"},
    Shortcut{Action::copy_resume, "keys.copy_resume", "C", "Copy resume command"},
    Shortcut{Action::search, "keys.search", "/", "Search"},
    Shortcut{Action::export_to, "keys.export", "w", "Export"},
    Shortcut{Action::next_tab, "keys.next_tab", "]", "Next tab"},
    Shortcut{Action::previous_tab, "keys.previous_tab", "[", "Previous tab"},
    Shortcut{Action::open_tab, "keys.open_tab", "+", "Open a folder"},
    Shortcut{Action::close_tab, "keys.close_tab", "-", "Close tab"},
    Shortcut{Action::tab_left, "keys.tab_left", "{", "Move tab left"},
    Shortcut{Action::tab_right, "keys.tab_right", "}", "Move tab right"},
    Shortcut{Action::show_all, "keys.show_all", "0", "Show all"},
    Shortcut{Action::bookmarks, "keys.bookmarks", "B", "Bookmarks"},
    Shortcut{Action::terminals, "keys.terminals", "T", "Terminals"},
    Shortcut{Action::snippets, "keys.snippets", "S", "Snippets"},
    Shortcut{Action::notifications, "keys.notifications", "n", "Notifications"},
    Shortcut{Action::settings, "keys.settings", ",", "Settings"},
    Shortcut{Action::queue, "keys.queue", "Q", "Queue controls"},
    Shortcut{Action::plan, "keys.plan", "F", "Plan"},
    Shortcut{Action::digest, "keys.digest", "D", "Digest"},
    Shortcut{Action::theme, "keys.theme", "t", "Theme"},
    Shortcut{Action::inbox, "keys.inbox", "i", "Inbox"},
    Shortcut{Action::new_session, "keys.new_session", "N", "New session"},
    Shortcut{Action::workspace, "keys.workspace", "O", "Workspace"},
    Shortcut{Action::mode, "keys.mode", "M", "Next mode"},
    Shortcut{Action::tour, "keys.tour", "f2", "Tour"},
    Shortcut{Action::pick_target, "keys.pick_target", "ctrl+t", "Target", true},
    Shortcut{Action::pick_agent, "keys.pick_agent", "ctrl+g", "Agent", true},
    Shortcut{Action::pick_model, "keys.pick_model", "ctrl+o", "Model", true},
    Shortcut{Action::pick_priority, "keys.pick_priority", "ctrl+p", "Priority", true},
    Shortcut{Action::pick_options, "keys.pick_options", "ctrl+n", "Options", true},
    Shortcut{Action::paste_image, "keys.paste_image", "ctrl+v", "Paste image", true},
    Shortcut{Action::attach, "keys.attach", "ctrl+f", "Attach", true},
};

constexpr const Shortcut& shortcut_for(Action action) {
  return shortcuts.at(static_cast<std::size_t>(action));
}

// By action; empty where it has been cleared.
using Keys = std::array<std::string, shortcuts.size()>;

// In its one spelling: "x", "X", "ctrl+x", "alt+x" or "f5". "none" gives empty, and "default" the
// default. Throws std::invalid_argument, also for a key whose meaning is fixed.
std::string parse_key(Action action, std::string_view typed);
// Throws std::invalid_argument, naming the other action, if this one shares its key.
void check_no_clash(const Keys& keys, Action action);

}  // namespace cmdq::config

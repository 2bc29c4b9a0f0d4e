#include "core/config/shortcuts.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::config {
namespace {

static_assert(std::ranges::all_of(shortcuts, [](const Shortcut& each) {
  return shortcut_for(each.action).setting == each.setting;
}));

struct FixedKey {
  std::string_view key;
  std::string_view use;
};

constexpr std::array fixed_keys{FixedKey{"enter", "Add to To Do"},
                                FixedKey{"ctrl+m", "Add to To Do"},
                                FixedKey{"ctrl+j", "New line"},
                                FixedKey{"alt+enter", "New line"},
                                FixedKey{"ctrl+r", "Add to the queue"},
                                FixedKey{"ctrl+c", "Quit"},
                                FixedKey{"ctrl+z", "Suspend"},
                                FixedKey{"ctrl+l", "Redraw"},
                                FixedKey{"tab", "Switch list"},
                                FixedKey{"ctrl+i", "Switch list"},
                                FixedKey{"esc", "Back"},
                                FixedKey{"space", "Select"},
                                FixedKey{"ctrl+h", "editing text"},
                                FixedKey{"ctrl+a", "editing text"},
                                FixedKey{"ctrl+e", "editing text"},
                                FixedKey{"ctrl+u", "editing text"},
                                FixedKey{"ctrl+w", "editing text"},
                                FixedKey{"ctrl+k", "editing text"}};

bool is_a_character(std::string_view key) {
  return key.size() == 1 && key[0] > ' ' && key[0] <= '~';
}

std::string one_spelling(std::string_view typed) {
  const std::string lowered = text::lower(typed);
  for (const auto& [written, modifier] :
       std::array<std::pair<std::string_view, std::string_view>, 7>{{{"ctrl+", "ctrl+"},
                                                                     {"ctrl-", "ctrl+"},
                                                                     {"c-", "ctrl+"},
                                                                     {"^", "ctrl+"},
                                                                     {"alt+", "alt+"},
                                                                     {"alt-", "alt+"},
                                                                     {"m-", "alt+"}}}) {
    if (lowered.size() > written.size() && lowered.starts_with(written)) {
      return std::string(modifier) + lowered.substr(written.size());
    }
  }
  return is_a_character(typed) ? std::string(typed) : lowered;
}

bool is_a_key(std::string_view key) {
  if (key.starts_with("ctrl+")) {
    return key.size() == 6 && key.back() >= 'a' && key.back() <= 'z';
  }
  const int function =
      key.starts_with('f') ? text::parse_number<int>(key.substr(1)).value_or(0) : 0;
  return is_a_character(key.substr(key.starts_with("alt+") ? 4 : 0)) ||
         (function >= 1 && function <= 12);
}

}  // namespace

std::string parse_key(Action action, std::string_view typed) {
  const Shortcut& shortcut = shortcut_for(action);
  std::string key = one_spelling(text::trim(typed));
  if (key.empty() || key == "none" || key == "default") {
    return std::string(key == "default" ? shortcut.default_key : "");
  }
  if (const auto* fixed = std::ranges::find(fixed_keys, key, &FixedKey::key);
      fixed != fixed_keys.end()) {
    throw BadInput(message("key_is_fixed", "{} is fixed for {}.", key, phrase(fixed->use)));
  }
  if (!is_a_key(key)) {
    throw BadInput(message(
        "bad_key",
        "{} must be a key such as x, X, ctrl+x, alt+x or f5, or none or default, not \"{}\"",
        shortcut.setting, typed));
  }
  if (shortcut.is_for_typing() && is_a_character(key)) {
    throw BadInput(message("key_would_be_typed",
                           "{} would be typed into the add bar. Choose a key with ctrl or alt.",
                           key));
  }
  return key;
}

void check_no_clash(const Keys& keys, Action action) {
  const std::string& key = keys.at(static_cast<std::size_t>(action));
  for (const Shortcut& other : shortcuts) {
    if (!key.empty() && other.action != action &&
        keys.at(static_cast<std::size_t>(other.action)) == key) {
      throw BadInput(message("key_is_taken", "{} is taken by {} ({}). Clear or change that first.",
                             key, phrase(other.label), other.setting));
    }
  }
}

}  // namespace cmdq::config

#include "core/store/bookmarks.hpp"

#include <stdexcept>
#include <utility>

#include "core/language/refusal.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace cmdq::store {
namespace {

constexpr std::size_t automatic_name_length = 60;
constexpr std::size_t max_name_length = 200;
constexpr std::size_t id_prefix_length = 8;

// Digits as many as an id prefix has are one of those.
bool looks_like_a_task(std::string_view name) {
  const std::string_view digits = name.substr(name.starts_with('#') ? 1 : 0);
  return digits.size() < id_prefix_length && text::parse_number<unsigned>(digits);
}

// It would hide that session, since bookmarks are looked up first.
bool looks_like_another_session(std::string_view name, const Conversation& own) {
  const std::string id = text::lower(name);
  return id.size() >= id_prefix_length &&
         id.find_first_not_of("0123456789abcdef") >= id_prefix_length &&
         id.find_first_not_of("0123456789abcdef-") == std::string::npos &&
         !own.session_id.value_or("").starts_with(id);
}

std::string checked_name(const std::string& typed, const Conversation& conversation) {
  std::string name = text::as_name(typed, max_name_length).value_or("");
  if (text::is_blank(name)) {
    throw BadInput(message("bad_bookmark_name", "a bookmark's name is 1 to {} characters of UTF-8.",
                           max_name_length));
  }
  if (looks_like_a_task(name) || looks_like_another_session(name, conversation)) {
    throw BadInput(
        message("confusing_bookmark_name",
                "\"{}\" would be taken for a task or another session. Choose another name.", name));
  }
  return name;
}

[[noreturn]] void refuse_taken(const Bookmark& holder) {
  throw Refusal(message("bookmark_exists",
                        "there is a bookmark \"{}\" already, in {}. Choose another name.",
                        holder.name, holder.conversation.path));
}

}  // namespace

std::optional<Bookmark> find_bookmark(Store& store, const std::string& typed) {
  const std::string wanted = text::folded(text::one_line(typed));
  for (Bookmark& bookmark : store.bookmarks()) {
    if (text::folded(bookmark.name) == wanted) {
      return std::move(bookmark);
    }
  }
  return std::nullopt;
}

Bookmark add_bookmark(Store& store, const Conversation& conversation, const std::string& name,
                      WallTime now) {
  Bookmark bookmark{
      .name = checked_name(name, conversation), .conversation = conversation, .created_at = now};
  if (auto holder = find_bookmark(store, bookmark.name)) {
    if (holder->conversation.id != conversation.id) {
      refuse_taken(*holder);
    }
    return std::move(*holder);
  }
  store.insert(bookmark);
  return bookmark;
}

Bookmark add_unnamed_bookmark(Store& store, const Conversation& conversation,
                              const std::string& prompt, WallTime now) {
  for (Bookmark& bookmark : store.bookmarks()) {
    if (bookmark.conversation.id == conversation.id) {
      return std::move(bookmark);
    }
  }
  std::string stem = text::opening_line(prompt, automatic_name_length);
  if (text::is_blank(stem) || looks_like_a_task(stem) ||
      looks_like_another_session(stem, conversation)) {
    stem = conversation.session_id.value_or("session").substr(0, id_prefix_length);
  }
  std::string name = stem;
  for (int count = 2; find_bookmark(store, name); ++count) {
    const std::string suffix = " (" + std::to_string(count) + ")";
    name = text::opening_line(stem, automatic_name_length - suffix.size()) + suffix;
  }
  return add_bookmark(store, conversation, name, now);
}

Bookmark rename_bookmark(Store& store, Bookmark bookmark, const std::string& name) {
  const std::string old_name =
      std::exchange(bookmark.name, checked_name(name, bookmark.conversation));
  if (const auto holder = find_bookmark(store, bookmark.name); holder && holder->name != old_name) {
    refuse_taken(*holder);
  }
  store.rename_bookmark(old_name, bookmark.name);
  return bookmark;
}

}  // namespace cmdq::store

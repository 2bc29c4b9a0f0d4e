#include "core/store/bookmarks.hpp"

#include "app/sessions/attaching.hpp"
#include "app/sessions/naming.hpp"
#include "app/transcripts/transcripts.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

std::string opening_prompt(Context& context, const std::string& session) {
  const NamedSession named = find_named_session(context, session);
  if (named.task) {
    return named.task->prompt;
  }
  if (engine::find_transcript(named.target)) {
    return Transcript(context, session).history().opening(200);
  }
  const std::vector<Task> tasks = context.store().tasks_in(named.target.conversation.id);
  return tasks.empty() ? "" : tasks.front().prompt;
}

Bookmark named_bookmark(Context& context, const std::string& typed) {
  if (auto bookmark = store::find_bookmark(context.store(), typed)) {
    return std::move(*bookmark);
  }
  std::vector<Bookmark> bookmarks = context.store().bookmarks();
  try {
    const ConversationId id = find_named_session(context, typed).target.conversation.id;
    std::erase_if(bookmarks, [&](const Bookmark& each) { return each.conversation.id != id; });
  } catch (const std::invalid_argument&) {
    bookmarks.clear();
  }
  if (bookmarks.size() != 1) {
    throw BadInput(joined(
        {bookmarks.empty() ? message("no_such_bookmark", "there is no bookmark \"{}\".", typed)
                           : message("several_bookmarks", "that session has several bookmarks."),
         message("see_bookmarks", " `cmdq bookmark list` shows the names.")}));
  }
  return bookmarks.front();
}

}  // namespace

std::vector<BookmarkView> search_bookmarks(Context& context, const std::string& word) {
  const std::string wanted = text::folded(text::one_line(word));
  std::vector<BookmarkView> found;
  for (const Bookmark& each : list_bookmarks(context)) {
    const Conversation& conversation = each.conversation;
    if (text::contains(text::folded(each.name), wanted) ||
        text::contains(text::folded(os::short_path(conversation.path)), wanted) ||
        conversation.session_id.value_or("").starts_with(wanted)) {
      found.push_back({each, conversation.session_id && !engine::find_transcript(engine::target_of(
                                                            context.store(), conversation))});
    }
  }
  return found;
}

std::vector<Bookmark> list_bookmarks(Context& context) {
  return context.store().bookmarks();
}

Bookmark add_bookmark(Context& context, const std::string& session,
                      const std::optional<std::string>& name) {
  const std::string prompt = name ? "" : opening_prompt(context, session);
  Bookmark bookmark;
  context.edit([&](store::Store& store) {
    const Conversation conversation =
        stored_conversation(store, find_named_session(context, session).target);
    bookmark = name ? store::add_bookmark(store, conversation, *name, now())
                    : store::add_unnamed_bookmark(store, conversation, prompt, now());
  });
  return bookmark;
}

Bookmark rename_bookmark(Context& context, const std::string& which, const std::string& name) {
  Bookmark bookmark;
  context.edit([&](store::Store& store) {
    bookmark = store::rename_bookmark(store, named_bookmark(context, which), name);
  });
  return bookmark;
}

RemovedBookmark remove_bookmark(Context& context, const std::string& which) {
  RemovedBookmark removed;
  context.edit([&](store::Store& store) {
    removed.bookmark = named_bookmark(context, which);
    removed.attachments = store.erase(removed.bookmark);
    if (removed.attachments > 0) {
      context.caller.require_consent(message(
          "takes_attachments", "Nothing else refers to its session, so {} would be deleted too.",
          counted(removed.attachments, "attachment")));
    }
  });
  delete_unused_copies(context);
  return removed;
}

}  // namespace cmdq::app

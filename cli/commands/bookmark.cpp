#include <algorithm>
#include <stdexcept>

#include "cli/attaching.hpp"
#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/named_session.hpp"
#include "core/history/history.hpp"
#include "core/store/bookmarks.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

constexpr const char* bookmark_help = "Its name, or its session";

std::string describe_session(const Conversation& conversation) {
  return conversation.session_id ? short_id(conversation.agent, *conversation.session_id)
                                 : "not begun";
}

void report(const Context& context, const std::string& what, const Bookmark& bookmark) {
  if (context.json) {
    json::print_bookmark(bookmark);
  } else {
    print_quoted(what + " \"" + bookmark.name + "\" (session " +
                 describe_session(bookmark.conversation) + ", in " +
                 short_path(bookmark.conversation.path) + ").");
  }
}

std::string opening_prompt(Context& context, const NamedSession& named) {
  if (named.task) {
    return named.task->prompt;
  }
  const auto [agent, home] = named.target.home;
  if (const auto file = live::find_transcript(named.target)) {
    const auto transcripts = agents::transcripts_in(agent, agents::client_directory(agent, home));
    return history::History(*transcripts, *file, context.config().global).opening(200);
  }
  const std::vector<Task> tasks = context.store().tasks_in(named.target.conversation.id);
  return tasks.empty() ? "" : tasks.front().prompt;
}

Bookmark named_bookmark(store::Store& store, const std::string& typed) {
  if (auto bookmark = store::find_bookmark(store, typed)) {
    return std::move(*bookmark);
  }
  const Message advice = message("see_bookmarks", " `cmdq bookmark list` shows the names.");
  std::vector<Bookmark> bookmarks = store.bookmarks();
  try {
    const ConversationId id = find_named_session(store, typed).target.conversation.id;
    std::erase_if(bookmarks, [&](const Bookmark& each) { return each.conversation.id != id; });
  } catch (const std::invalid_argument&) {
    bookmarks.clear();
  }
  if (bookmarks.size() != 1) {
    throw BadInput(joined(
        {bookmarks.empty() ? message("no_such_bookmark", "there is no bookmark \"{}\".", typed)
                           : message("several_bookmarks", "that session has several bookmarks."),
         advice}));
  }
  return bookmarks.front();
}

int add_bookmark(Context& context, Arguments& arguments) {
  std::string session;
  std::optional<std::string> name;
  arguments.required("SESSION", session, session_help);
  arguments.optional("NAME", "", name, "By default, the opening line of its prompt");
  arguments.optional("--name", "NAME", name, "The same");
  arguments.parse();
  const std::string prompt =
      name ? "" : opening_prompt(context, find_named_session(context.store(), session));
  Bookmark bookmark;
  context.edit([&](store::Store& store) {
    const Conversation conversation =
        stored_conversation(store, find_named_session(store, session).target);
    bookmark = name ? add_bookmark(store, conversation, *name, now())
                    : add_unnamed_bookmark(store, conversation, prompt, now());
  });
  report(context, "Bookmarked as", bookmark);
  return exit_ok;
}

void print_by_project(Context& context, const std::vector<Bookmark>& bookmarks) {
  for (auto group = bookmarks.begin(); group != bookmarks.end();) {
    const std::string& path = group->conversation.path;
    print((group == bookmarks.begin() ? "" : "\n") + text::one_line(short_path(path)), Style::bold);
    std::vector<std::vector<Styled>> rows;
    for (; group != bookmarks.end() && group->conversation.path == path; ++group) {
      const Conversation& conversation = group->conversation;
      const bool is_gone = conversation.session_id &&
                           !live::find_transcript(live::target_of(context.store(), conversation));
      rows.push_back({{},
                      {describe_session(conversation)},
                      {std::string(name_of(conversation.agent))},
                      {group->name},
                      {is_gone ? "(transcript deleted)" : "", Style::yellow}});
    }
    print_table(rows);
  }
}

int list_bookmarks(Context& context, Arguments& arguments) {
  std::optional<std::string> word;
  arguments.optional("WORD", "", word, "Only those with this in the name, project or id");
  arguments.parse();
  const std::string wanted = text::folded(text::one_line(word.value_or("")));
  std::vector<Bookmark> bookmarks = context.store().bookmarks();
  std::erase_if(bookmarks, [&](const Bookmark& each) {
    return !text::contains(text::folded(each.name), wanted) &&
           !text::contains(text::folded(short_path(each.conversation.path)), wanted) &&
           !each.conversation.session_id.value_or("").starts_with(wanted);
  });
  if (context.json) {
    json::print_bookmarks(bookmarks);
  } else if (bookmarks.empty()) {
    print(word ? "No bookmark matches." : "No bookmarks. Set one with: cmdq bookmark add '#12'");
  } else {
    print_by_project(context, bookmarks);
  }
  return exit_ok;
}

int rename_bookmark(Context& context, Arguments& arguments) {
  std::string typed;
  std::string name;
  arguments.required("BOOKMARK", typed, bookmark_help);
  arguments.required("NAME", name, "Its new name");
  arguments.parse();
  Bookmark bookmark;
  context.edit([&](store::Store& store) {
    bookmark = rename_bookmark(store, named_bookmark(store, typed), name);
  });
  report(context, "Renamed to", bookmark);
  return exit_ok;
}

void agree_on_loss(const Context& context, std::size_t attachments) {
  confirm("Nothing else refers to its session, so " + text::count_of(attachments, "attachment") +
              " would be deleted too.",
          attachments == 0 || context.yes);
}

int remove_bookmark(Context& context, Arguments& arguments) {
  std::string typed;
  arguments.required("BOOKMARK", typed, bookmark_help);
  arguments.parse();
  refuse_inside_a_run();
  const std::size_t agreed = [&] {
    const auto rolled_back = context.store().write();
    return context.store().erase(named_bookmark(context.store(), typed));
  }();
  agree_on_loss(context, agreed);

  Bookmark bookmark;
  std::size_t deleted = 0;
  context.edit([&](store::Store& store) {
    bookmark = named_bookmark(store, typed);
    deleted = store.erase(bookmark);
    if (deleted > agreed && !context.yes) {
      throw Refusal(
          message("session_changed", "its session has changed in the meantime. Try again."));
    }
  });
  delete_unused_copies(context);
  if (context.json) {
    json::print_removed_bookmark(bookmark, deleted);
  } else {
    print_quoted("Removed \"" + bookmark.name + '"' +
                 (deleted > 0 ? " and " + text::count_of(deleted, "attachment") + "." : "."));
  }
  return exit_ok;
}

constexpr std::array bookmark_actions{
    Command{"add", add_bookmark, "Name a session, and keep it when its task is deleted",
            "cmdq bookmark add '#12' checkout"},
    Command{"list", list_bookmarks, "List the bookmarks by project", "cmdq bookmark list shop"},
    Command{"rename", rename_bookmark, "Rename one", "cmdq bookmark rename checkout payments"},
    Command{"rm", remove_bookmark, "Remove one", "cmdq bookmark rm payments"},
};

}  // namespace

int bookmark_command(Context& context, Arguments& arguments) {
  return run_action(context, arguments, bookmark_actions);
}

}  // namespace cmdq::cli

#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

constexpr const char* bookmark_help = "Its name, or its session";

std::string describe_session(const Conversation& conversation) {
  return conversation.session_id ? app::short_id(conversation.agent, *conversation.session_id)
                                 : "not begun";
}

int show_bookmark(Invocation& in, const std::string& what, const Bookmark& bookmark) {
  return in.show(bookmark, [&] {
    in.out.line(what + " \"" + bookmark.name + "\" (session " +
                describe_session(bookmark.conversation) + ", in " +
                os::short_path(bookmark.conversation.path) + ").");
  });
}

int bookmark_add(Invocation& in) {
  std::string session;
  std::optional<std::string> name;
  in.required("SESSION", session, session_help);
  in.optional("NAME", "", name, "By default, the opening line of its prompt");
  in.optional("--name", "NAME", name, "The same");
  in.parse();
  return show_bookmark(in, "Bookmarked as", in.call(app::add_bookmark, session, name));
}

void print_by_project(const Printer& out, const std::vector<app::BookmarkView>& views) {
  for (auto view = views.begin(); view != views.end();) {
    const std::string& path = view->bookmark.conversation.path;
    out.line((view == views.begin() ? "" : "\n") + text::one_line(os::short_path(path)),
             Style::bold);
    Table rows;
    for (; view != views.end() && view->bookmark.conversation.path == path; ++view) {
      const Conversation& conversation = view->bookmark.conversation;
      rows.push_back({{},
                      {describe_session(conversation)},
                      {std::string(name_of(conversation.agent))},
                      {view->bookmark.name},
                      {view->has_lost_transcript ? "(transcript deleted)" : "", Style::yellow}});
    }
    out.table(std::move(rows));
  }
}

int bookmark_list(Invocation& in) {
  std::optional<std::string> word;
  in.optional("WORD", "", word, "Only those with this in the name, project or id");
  in.parse();
  const std::vector<app::BookmarkView> views = in.call(app::search_bookmarks, word.value_or(""));
  const std::string none =
      word ? "No bookmark matches."
           : "No bookmarks. Set one with: " + in.out.program() + " bookmark add '#12'";
  return in.show(views,
                 [&] { views.empty() ? in.out.line(none) : print_by_project(in.out, views); });
}

int bookmark_rename(Invocation& in) {
  std::string which;
  std::string name;
  in.required("BOOKMARK", which, bookmark_help);
  in.required("NAME", name, "Its new name");
  in.parse();
  return show_bookmark(in, "Renamed to", in.call(app::rename_bookmark, which, name));
}

int bookmark_rm(Invocation& in) {
  std::string which;
  in.required("BOOKMARK", which, bookmark_help);
  in.parse();
  const app::RemovedBookmark removed = in.call(app::remove_bookmark, which);
  return in.show(removed, [&] {
    in.out.line("Removed \"" + removed.bookmark.name + '"' +
                (removed.attachments > 0
                     ? " and " + counted(removed.attachments, "attachment").english() + "."
                     : "."));
  });
}

constexpr std::array bookmark_actions{
    Command{"add", bookmark_add, "Name a session, and keep it when its task is deleted",
            "cmdq bookmark add '#12' checkout"},
    Command{"list", bookmark_list, "List the bookmarks by project", "cmdq bookmark list shop"},
    Command{"rename", bookmark_rename, "Rename one", "cmdq bookmark rename checkout payments"},
    Command{"rm", bookmark_rm, "Remove one", "cmdq bookmark rm payments"},
};

}  // namespace

int bookmark_command(Invocation& in) {
  return in.run_action(bookmark_actions);
}

}  // namespace cmdq::cli

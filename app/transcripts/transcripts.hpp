#pragma once

#include "app/inbox/inbox.hpp"
#include "app/sessions/live_sessions.hpp"
#include "app/web/web.hpp"
#include "core/history/catalog.hpp"
#include "core/history/history.hpp"
#include "core/queue/bookmark.hpp"

// The operations that read a client's transcripts or its output. They need simdjson, a shared
// library that would slow every command, so `cmdq` hands them over to `cmdq-browse`.
namespace cmdq::app {

// history.cpp. The newest first.
std::vector<history::Listed> list_sessions(Context& context, history::Query query);

// A session's saved conversation.
class Transcript {
 public:
  // `session` is as find_named_session() takes it.
  Transcript(Context& context, const std::string& session);

  history::History history() const { return {*reader_, file_, settings_}; }
  const engine::Target& target() const { return target_; }
  // The session's own name, or else its project's.
  std::string title() const;

 private:
  engine::Target target_;
  os::Path file_;
  config::Settings settings_;
  std::unique_ptr<agents::Transcripts> reader_;
};

// at_hand.cpp
struct SessionAtHand {
  LiveSession session;
  std::vector<std::string> held;  // The prompts that wait to enter it.
};
// The live sessions and all terminals. One that has no name is titled by its first prompt.
std::vector<SessionAtHand> sessions_at_hand(Context& context);

struct Exchange {
  std::string prompt;
  std::string reply;
};
// The start of a session's latest prompt, and of the last that the agent has said since. Both are
// empty if nothing of it has been saved.
Exchange latest_exchange(Context& context, const std::string& session);
// The same for the session that has raised a card.
Exchange lead_up_to(Context& context, inbox::CardId id);

// "2", "1,3-5" or "all". Empty stands for all.
std::vector<text::Range> parse_questions(const std::string& typed);

struct Asked {
  int number = 0;
  std::optional<WallTime> at;
  Exchange exchange;
};
// The last 200 of those questions, with up to 64 KB of each and of its reply.
std::vector<Asked> read_history(Context& context, const std::string& session,
                                const std::optional<std::string>& questions);
// The newest 200, in that project or in all.
std::vector<history::Listed> search_sessions(Context& context,
                                             const std::optional<std::string>& directory,
                                             const std::optional<std::string>& words);

// export.cpp
struct Exported {
  std::vector<std::string> files;  // A picture that would be too tall goes on in more.
  std::size_t questions = 0;
  std::vector<Message> warnings;
};
// The file's extension picks the format. A file of that name is replaced only by a whole export.
Exported export_history(Context& context, const std::string& session, const std::string& questions,
                        const std::string& name);

// `format` is md or pdf.
Download download_history(Context& context, const std::string& session, const std::string& format);

// bookmarks.cpp. `which` is a bookmark's name, or its session.
struct BookmarkView {
  Bookmark bookmark;
  bool has_lost_transcript = false;
};
// With that word in the name, the project or the id. By project, and then the newest first.
std::vector<BookmarkView> search_bookmarks(Context& context, const std::string& word);
// Quicker, since it looks for no transcript.
std::vector<Bookmark> list_bookmarks(Context& context);
// By default it is named after its opening prompt.
Bookmark add_bookmark(Context& context, const std::string& session,
                      const std::optional<std::string>& name);
Bookmark rename_bookmark(Context& context, const std::string& which, const std::string& name);
struct RemovedBookmark {
  Bookmark bookmark;
  std::size_t attachments = 0;  // That went with it, which needs consent.
};
RemovedBookmark remove_bookmark(Context& context, const std::string& which);

// side_questions.cpp. These put a question to the model that the session never hears of.
struct QuizStep {
  CardView view;
  std::optional<inbox::QuizQuestion> graded;  // Unset if the answer has not been counted.
};
// Has the questions written if there are none yet, and otherwise the answer graded.
QuizStep take_quiz(Context& context, inbox::CardId id, const std::optional<std::string>& answer);
struct Progress {
  std::string session_id;
  std::string summary;
};
Progress summarize_progress(Context& context, const std::string& session);
// A fork of the session answers, with no tools. It may be a task's, and need not be open.
Progress ask_aside(Context& context, const std::string& session, const std::string& question);

}  // namespace cmdq::app

#include "app/sessions/naming.hpp"
#include "app/transcripts/transcripts.hpp"
#include "core/agents/client.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {

std::vector<history::Listed> list_sessions(Context& context, history::Query query) {
  query.worktrees = os::one_spelling(context.paths().worktrees());
  if (query.words && text::is_blank(*query.words)) {
    throw BadInput(message("nothing_to_search", "say what to --search for."));
  }
  return history::list_sessions(engine::known_homes(context.store(), context.caller.environment),
                                open_sessions(context), context.settings(), query);
}

Transcript::Transcript(Context& context, const std::string& session)
    : target_(find_named_session(context, session).target),
      file_(transcript_of(context.store(), target_)),
      settings_(context.settings()),
      reader_(agents::transcripts_in(
          target_.home.agent,
          agents::client_directory(target_.home.agent, target_.home.directory))) {}

std::string Transcript::title() const {
  const auto outline = reader_->outline(session_id_of(target_), file_,
                                        [](const std::string& /*path*/) { return true; });
  const std::string name = text::one_line(outline ? outline->name : "");
  return name.empty() ? project_name(target_.conversation.path) : name;
}

std::vector<text::Range> parse_questions(const std::string& typed) {
  if (text::same_ignoring_case(text::trim(typed), "all")) {
    return {};
  }
  if (auto ranges = text::parse_ranges(typed)) {
    return std::move(*ranges);
  }
  throw BadInput(
      message("bad_questions", "\"{}\" names no questions. Write 2, 1,3-5 or all.", typed));
}

}  // namespace cmdq::app

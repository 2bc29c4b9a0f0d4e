#include "api/json.hpp"

namespace cmdq::api {

Json JsonWriter::of(const history::Listed& listed) {
  const engine::Session& session = listed.session;
  return {{"session_id", session.id},
          {"path", session.path},
          {"title", unless_empty(session.title)},
          {"state", name_of(session.state)},
          {"context_percent", session.context_percent ? Json(*session.context_percent) : Json()},
          {"updated_at", time_or_null(session.updated_at)},
          {"agent", name_of(listed.home.agent)},
          {"interactive", listed.is_interactive},
          {"in_use", listed.is_in_use()},
          {"pid", session.pid > 0 ? Json(session.pid) : Json()},
          {"tmux_pane", unless_empty(session.tmux_pane)},
          {"match", text_or_null(listed.match)}};
}

Json JsonWriter::of(const app::ResumeCommand& resume) {
  return {{"session_id", resume.session_id}, {"command", resume.command}};
}

Json JsonWriter::of(const app::Exported& exported) const {
  return {{"files", exported.files},
          {"questions", exported.questions},
          {"warnings", of(exported.warnings)}};
}

Json JsonWriter::of(const Bookmark& bookmark) {
  const Conversation& conversation = bookmark.conversation;
  return {{"name", bookmark.name},           {"session_id", text_or_null(conversation.session_id)},
          {"path", conversation.path},       {"agent", name_of(conversation.agent)},
          {"account", conversation.account}, {"created_at", time_or_null(bookmark.created_at)}};
}

Json JsonWriter::of(const app::RemovedBookmark& removed) {
  return {{"name", removed.bookmark.name}, {"removed", true}, {"attachments", removed.attachments}};
}

Json JsonWriter::of(const app::AttachmentView& view) {
  const attachments::Attachment& attachment = view.attachment;
  return {{"number", attachment.number},
          {"kind", name_of(attachment.kind)},
          {"name", attachment.name},
          {"path", view.file ? Json(*view.file) : Json()},
          {"bytes", view.bytes ? Json(*view.bytes) : Json()},
          {"task", id_or_null(attachment.task)}};
}

Json JsonWriter::of(const app::AttachmentContent& content) {
  Json document = of(content.view);
  document["text"] = text_or_null(content.text);
  return document;
}

Json JsonWriter::of(const app::LiveSession& session) const {
  const Terminal terminal = session.terminal.value_or(Terminal());
  return {{"id", label(terminal.id)},
          {"name", session.title},
          {"title", unless_empty(terminal.title)},
          {"session_id", text_or_null(terminal.conversation.session_id)},
          {"path", terminal.conversation.path},
          {"task", id_or_null(terminal.task)},
          {"state", name_of(session.state)},
          {"reason", of(session.reason)},
          {"reason_code", unless_empty(std::string(session.reason.code()))},
          {"resets_at", time_or_null(terminal.resets_at)},
          {"pid", terminal.has_process() ? Json(terminal.pid) : Json()},
          {"opened_by_cmdq", !terminal.is_adopted},
          {"opened_at", time_or_null(terminal.opened_at)}};
}

Json JsonWriter::of_addressees(const std::vector<app::LiveSession>& sessions) {
  Json all = Json::array();
  for (const app::LiveSession& each : sessions) {
    all.push_back({{"name", each.project()},
                   {"session_id", unless_empty(each.id())},
                   {"path", each.target.conversation.path},
                   {"title", unless_empty(each.title)},
                   {"state", name_of(each.state)},
                   {"terminal", each.terminal ? Json(label(each.terminal->id)) : Json()}});
  }
  return all;
}

Json JsonWriter::of(const app::Sent& sent) const {
  return {{"session_id", text_or_null(sent.to.session_id)},
          {"path", sent.to.path},
          {"status", name_of(sent.fate)},
          {"reason", of(sent.why_held)},
          {"reason_code", unless_empty(std::string(sent.why_held.code()))},
          {"proposal", sent.proposal ? Json(*sent.proposal) : Json()}};
}

Json JsonWriter::of(const outbox::Proposal& proposal) {
  return {{"id", proposal.id},
          {"session_id", text_or_null(proposal.conversation.session_id)},
          {"path", proposal.conversation.path},
          {"from", proposal.sender},
          {"text", proposal.text},
          {"at", time_or_null(proposal.at)}};
}

Json JsonWriter::of(const std::vector<app::OutboxView>& outboxes) const {
  Json all = Json::array();
  for (const auto& [conversation, outbox, reason] : outboxes) {
    int row = 0;
    for (const outbox::Entry& entry : outbox.entries) {
      all.push_back({{"session_id", text_or_null(conversation.session_id)},
                     {"path", conversation.path},
                     {"row", ++row},
                     {"text", entry.text},
                     {"source", name_of(entry.source)},
                     {"state", name_of(entry.delivery)},
                     {"reason", of(reason)},
                     {"reason_code", unless_empty(std::string(reason.code()))},
                     {"held_at", time_or_null(entry.held_at)}});
    }
  }
  return all;
}

Json JsonWriter::of(const outbox::Snippet& snippet) {
  return {{"name", snippet.name}, {"path", text_or_null(snippet.path)}, {"text", snippet.text}};
}

Json JsonWriter::of(const app::Progress& progress) {
  return {{"session_id", progress.session_id}, {"summary", progress.summary}};
}

}  // namespace cmdq::api

#include "cli/live/documents.hpp"

#include "cli/json_parts.hpp"

namespace cmdq::cli::json {
namespace {

Json terminal_json(const Addressee& view) {
  const Terminal terminal = view.terminal.value_or(Terminal());
  return {{"id", label(terminal.id)},
          {"name", view.title},
          {"title", unless_empty(terminal.title)},
          {"session_id", text_or_null(terminal.conversation.session_id)},
          {"path", terminal.conversation.path},
          {"task", terminal.task ? Json(number(*terminal.task)) : Json()},
          {"state", view.state},
          {"reason", unless_empty(view.reason)},
          {"resets_at", time_or_null(terminal.resets_at)},
          {"pid", terminal.has_process() ? Json(terminal.pid) : Json()},
          {"opened_by_cmdq", !terminal.is_adopted},
          {"opened_at", time_or_null(terminal.opened_at)}};
}

Json snippet_json(const outbox::Snippet& snippet) {
  return {{"name", snippet.name}, {"path", text_or_null(snippet.path)}, {"text", snippet.text}};
}

Json outcome_json(const Conversation& to, const char* status, const std::string& reason,
                  Json proposal) {
  return {{"session_id", text_or_null(to.session_id)},
          {"path", to.path},
          {"status", status},
          {"reason", unless_empty(reason)},
          {"proposal", std::move(proposal)}};
}

}  // namespace

void print_terminal(const Addressee& terminal) {
  print_document(terminal_json(terminal));
}

void print_terminals(const std::vector<Addressee>& terminals) {
  print_array(terminals, terminal_json);
}

void print_live_sessions(const std::vector<Addressee>& sessions) {
  print_array(sessions, [](const Addressee& each) {
    return Json{{"name", each.project()},
                {"session_id", text_or_null(each.target.conversation.session_id)},
                {"path", each.target.conversation.path},
                {"title", unless_empty(each.title)},
                {"state", each.state},
                {"terminal", each.terminal ? Json(label(each.terminal->id)) : Json()}};
  });
}

void print_sent(const Conversation& to, const Sent& sent) {
  print_document(outcome_json(to, sent.is_delivered ? "delivered" : "held", sent.why_not, {}));
}

void print_proposed(const outbox::Proposal& proposal) {
  print_document(outcome_json(proposal.conversation, "proposed", "", proposal.id));
}

void print_proposals(const std::vector<outbox::Proposal>& proposals) {
  print_array(proposals, [](const outbox::Proposal& each) {
    return Json{{"id", each.id},
                {"session_id", text_or_null(each.conversation.session_id)},
                {"path", each.conversation.path},
                {"from", each.sender},
                {"text", each.text},
                {"at", time_or_null(each.at)}};
  });
}

void print_held(const std::vector<HeldIn>& outboxes) {
  Json array = Json::array();
  for (const auto& [conversation, outbox, waiting] : outboxes) {
    int row = 0;
    for (const outbox::Entry& entry : outbox.entries) {
      array.push_back({{"session_id", text_or_null(conversation.session_id)},
                       {"path", conversation.path},
                       {"row", ++row},
                       {"text", entry.text},
                       {"source", name_of(entry.source)},
                       {"state", name_of(entry.delivery)},
                       {"reason", unless_empty(waiting)},
                       {"held_at", time_or_null(entry.held_at)}});
    }
  }
  print_document(array);
}

void print_snippet(const outbox::Snippet& snippet) {
  print_document(snippet_json(snippet));
}

void print_snippets(const Snippets& snippets) {
  print_array(snippets, snippet_json);
}

}  // namespace cmdq::cli::json

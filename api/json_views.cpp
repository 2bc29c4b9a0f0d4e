#include "api/json.hpp"
#include "core/git/diff_styles.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/base64.hpp"
#include "core/text/text.hpp"

namespace cmdq::api {

Json JsonWriter::of(const app::Board& board) const {
  Json projects = Json::array();
  for (const auto& [path, needing] : board.projects) {
    projects.push_back({{"path", path}, {"needs_you", needing}});
  }
  Json groups = Json::array();
  for (const app::Board::Group& group : board.groups) {
    Json tasks = Json::array();
    for (const auto& [view, live] : group.cards) {
      tasks.push_back(of(app::TaskDetails{.view = view, .live = live}));
    }
    groups.push_back({{"attention", name_of(group.attention)},
                      {"title", of(title_of(group.attention))},
                      {"total", group.total},
                      {"tasks", tasks}});
  }
  return {{"projects", projects}, {"groups", groups}};
}

Json JsonWriter::of(const app::Possibilities& possible) {
  return {{"promote", possible.can_promote},
          {"run", possible.can_run},
          {"park", possible.can_park},
          {"detach", possible.can_detach},
          {"edit", possible.can_edit},
          {"reply", possible.can_reply},
          {"accept", possible.can_accept},
          {"cancel", possible.can_cancel},
          {"retry", possible.can_retry},
          {"start_afresh", possible.can_start_afresh},
          {"allow_denied", possible.can_allow_denied},
          {"diff", possible.can_diff},
          {"merge", possible.can_merge},
          {"discard", possible.can_discard},
          {"undo", possible.can_undo},
          {"restore", possible.can_restore},
          {"follow_up", possible.can_follow_up},
          {"open_terminal", possible.can_open_terminal}};
}

Json JsonWriter::of(const app::FeedEntry& entry) const {
  return {{"kind", name_of(entry.kind)}, {"text", language_.say(entry.text)}};
}

Json JsonWriter::of(const app::Suggestion& suggestion) const {
  return {{"value", suggestion.value},
          {"label", suggestion.label},
          {"detail", suggestion.detail},
          {"tag", of(suggestion.tag)}};
}

Json JsonWriter::of(const StyledDiff& diff) {
  constexpr std::array kinds{"heading", "context", "added", "removed", "note"};
  const std::vector<git::DiffRow> rows = rows_of(diff.file);
  Json all = Json::array();
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const git::DiffRow& row = rows[index];
    const bool is_code = row.kind != git::RowKind::heading && row.kind != git::RowKind::note;
    Json pieces = Json::array();
    for (const git::Piece& piece : is_code ? git::pieces_of(rows, index, diff.file.path)
                                           : std::vector<git::Piece>{{row.text}}) {
      pieces.push_back({{"text", text::revealed(piece.text)},
                        {"syntax", name_of(piece.syntax)},
                        {"changed", piece.is_changed}});
    }
    all.push_back({{"kind", kinds.at(static_cast<std::size_t>(row.kind))},
                   {"old", row.old_line},
                   {"new", row.new_line},
                   {"pieces", pieces}});
  }
  return all;
}

Json JsonWriter::of(const SettingsForm& form) const {
  Json all = Json::array();
  for (const config::Setting& setting : config::all_settings()) {
    if (!form.is_of_a_project || setting.is_per_project()) {
      all.push_back({{"key", setting.key},
                     {"group", language_.say(group_of(setting))},
                     {"help", language_.say(setting.help)},
                     {"value", of_value(setting.get(form.values))},
                     {"default", of_value(setting.default_value)},
                     {"choices", setting.choices},
                     {"only_at_a_terminal", setting.is_grave()}});
    }
  }
  return all;
}

Json JsonWriter::of(const app::SessionAtHand& at_hand) const {
  const app::LiveSession& session = at_hand.session;
  return {{"session_id", session.id()},
          {"path", session.target.conversation.project()},
          {"title", unless_empty(session.title)},
          {"state", name_of(session.state)},
          {"state_title", of(session.describe_state())},
          {"terminal", session.terminal ? Json(label(session.terminal->id)) : Json()},
          {"held", at_hand.held}};
}

Json JsonWriter::of(const app::Exchange& exchange) {
  return {{"prompt", exchange.prompt}, {"reply", exchange.reply}};
}

Json JsonWriter::of(const app::Asked& asked) {
  return {{"number", asked.number},
          {"at", time_or_null(asked.at)},
          {"question", asked.exchange.prompt},
          {"reply", unless_empty(asked.exchange.reply)}};
}

Json JsonWriter::of(const app::Upload& upload) {
  return {{"path", upload.path}};
}

Json JsonWriter::of(const app::Download& download) {
  return {
      {"name", download.name}, {"type", download.type}, {"data", text::to_base64(download.bytes)}};
}

}  // namespace cmdq::api

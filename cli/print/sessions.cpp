#include "cli/print/print.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using board::SessionState;

Styled describe(SessionState state, bool among_live) {
  switch (state) {
    case SessionState::working:
      return {"Working", Style::cyan};
    case SessionState::needs_input:
      return {"Needs you", Style::yellow};
    case SessionState::limited:
      return {"Limited", Style::yellow};
    case SessionState::ended:
      return {};
    case SessionState::idle:
      break;
  }
  return among_live ? Styled{"Idle"} : Styled{"In use", Style::green};
}

// In its largest unit.
std::string age_of(WallTime time) {
  const std::string span = text::span(std::max(std::chrono::floor<Seconds>(now() - time), {}));
  return span.substr(0, span.find(' '));
}

// Titles need all the width that they can get.
void drop_empty_columns(Table& rows) {
  for (auto column = std::ssize(rows.front()) - 1; column >= 0; --column) {
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](const auto& row) { return row.begin()[column].text.empty(); })) {
      for (auto& row : rows) {
        row.erase(row.begin() + column);
      }
    }
  }
}

}  // namespace

Style style_of(app::Activity state) {
  if (state == app::Activity::starting || state == app::Activity::idle) {
    return Style::plain;
  }
  return state == app::Activity::working ? Style::cyan : Style::yellow;
}

void print_sessions(const Printer& out, const std::vector<history::Listed>& sessions,
                    const history::Query& query) {
  Table rows{headings({"SESSION", "AGENT", "AGE", "CTX", "KIND", "STATE", "PROJECT",
                       query.words ? "ASKED" : "TITLE"})};
  for (const history::Listed& listed : sessions) {
    const engine::Session& session = listed.session;
    rows.push_back({{app::short_id(listed.home.agent, session.id)},
                    {query.only_live ? "" : std::string(name_of(listed.home.agent))},
                    {age_of(session.updated_at)},
                    {session.context_percent ? text::percent(*session.context_percent) : "-"},
                    {listed.is_interactive && !query.only_live ? "Interactive" : "", Style::dim},
                    describe(session.state, query.only_live),
                    {query.path ? "" : os::short_path(session.path)},
                    {listed.match.value_or(session.title)}});
  }
  drop_empty_columns(rows);
  out.table(std::move(rows));
}

void print_attachments(const Printer& out, const app::AttachmentViews& views) {
  Table rows{headings({"NUMBER", "KIND", "SIZE", "NAME"})};
  for (const app::AttachmentView& each : views) {
    rows.push_back({{std::to_string(each.attachment.number)},
                    {app::describe_kind(each.attachment).english()},
                    {each.bytes ? text::size_of(*each.bytes) : "-"},
                    {each.attachment.name}});
  }
  views.empty() ? out.line("No attachments.") : out.table(std::move(rows));
}

}  // namespace cmdq::cli

#include "statusline/figures.hpp"

namespace cmdq::statusline {
namespace {

using board::Figures;
using board::Quota;
using board::Window;

// A window that has reset simply goes missing, which says nothing new of the other.
bool brings_change(const Payload& payload, const Quota& before) {
  return (payload.five_hour.is_known() && payload.five_hour != before.five_hour) ||
         (payload.seven_day.is_known() && payload.seven_day != before.seven_day);
}

// After /clear a process carries its figures into a new session, where they must keep their date.
std::optional<Quota> quota_carried_over(const board::Board& board, const Payload& payload,
                                        std::int64_t pid) {
  for (const board::Session& session : board.sessions()) {
    if (session.figures && session.figures->origin.pid == pid &&
        !brings_change(payload, session.figures->quota)) {
      return session.figures->quota;
    }
  }
  return std::nullopt;
}

Quota date_quota(const board::Board& board, const Payload& payload, const board::Origin& origin,
                 const std::optional<Figures>& before) {
  Quota quota{
      .five_hour = payload.five_hour, .seven_day = payload.seven_day, .seen_at = origin.written_at};
  if (!before) {
    return quota_carried_over(board, payload, origin.pid).value_or(quota);
  }
  // A refused request changes the figures and not the time spent on requests.
  if (payload.api_millis > before->api_millis || brings_change(payload, before->quota)) {
    quota.age = board::Age::fresh;
    return quota;
  }
  return before->quota;
}

bool is_full(const Window& window) {
  return window.used_percent >= 100;
}

}  // namespace

bool publish_figures(board::Board& board, const Payload& payload, const board::Origin& origin) {
  board::Cell<Figures>& cell = board.claim(payload.session_id, origin.written_at).figures;
  std::optional<Figures> before = cell.load();
  if (before && before->origin.session_id.view() != origin.session_id.view()) {
    before.reset();
  }
  const Quota quota = date_quota(board, payload, origin, before);
  cell.store({.origin = origin,
              .title = board::Text<128>(payload.title),
              .context_percent = payload.context_percent,
              .api_millis = payload.api_millis,
              .quota = quota});

  if (quota.seen_at != origin.written_at) {
    return false;
  }
  if (is_full(quota.five_hour) || is_full(quota.seven_day)) {
    return !before || brings_change(payload, before->quota);
  }
  return board.summary().load().value_or(board::Summary()).limit_holds > 0;
}

}  // namespace cmdq::statusline

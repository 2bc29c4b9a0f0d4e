#include <nlohmann/json.hpp>

#include "core/store/store.hpp"

// These names are in the store, so add members and rename none.
namespace cmdq::git {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FileDiff, path, old_path, is_new, is_deleted,
                                                is_binary, is_cut, added, removed, hunks)
}

namespace cmdq::inbox {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Verdict, allows, message, answers, rules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Text, text, rules, turn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Option, label, description)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Question, text, options, takes_several)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Comment, path, first, last, is_on_removed, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Attempt, answer, grade, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(QuizQuestion, hunk, text, attempts, explanation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Changes, root, before, after, diff, rounds, is_read,
                                                comments, ticked, quiz)
}  // namespace cmdq::inbox

namespace cmdq::store {
namespace {

using inbox::Card;
using inbox::Kind;
using nlohmann::json;

constexpr int closed_cards_kept = 100;

// A task's card tells of the task as it is now.
const std::string select_card = R"sql(
  SELECT c.id, kind, at, coalesce(c.session_id, s.session_id), home, c.path, task, proposal, client, client_birth,
    hook, hook_birth, call, subagent, closed,
    summary, status = 'failed', reason, verdict
  FROM cards c LEFT JOIN tasks t ON t.id = task LEFT JOIN conversations s ON s.id = conversation )sql";

std::string dumped(const json& document) {
  return document.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string dumped(const inbox::Content& content) {
  return dumped(std::visit([](const auto& held) { return json(held); }, content));
}

template <class Type>
Type parsed(const Rows& row, const std::string& text) {
  try {
    return json::parse(text).get<Type>();
  } catch (const json::exception&) {
    row.reject(text.substr(0, 200));
  }
}

Card read_card(Rows& row) {
  Card card;
  row.read(card.id, card.kind, card.at, card.session_id, card.home, card.path, card.task,
           card.proposal, card.client.pid, card.client.birth, card.hook.pid, card.hook.birth,
           card.call, card.subagent, card.closed, card.summary);
  // A trigger can store only the English.
  if (card.closed && card.closed->code() == "text") {
    card.closed = phrase(card.closed->english());
  }
  const Status status = row.take<bool>() ? Status::failed : Status::needs_input;
  if (const auto reason = row.take<Message>(); card.kind == inbox::Kind::task) {
    card.summary = joined(
        {joined({verbatim(label(card.task.value_or(TaskId{}))), title_of(status)}, " "), reason},
        ": ");
  }
  if (const auto verdict = row.take<std::optional<std::string>>()) {
    card.verdict = parsed<inbox::Verdict>(row, *verdict);
  }
  return card;
}

}  // namespace

void Store::insert(Card& card, const inbox::Content& content) {
  database_.execute(
      "INSERT INTO cards (kind, at, session_id, home, path, task, client, client_birth, hook, "
      "hook_birth, call, subagent, summary, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "?, ?)",
      card.kind, card.at, card.session_id, card.home, card.path, card.task, card.client.pid,
      card.client.birth, card.hook.pid, card.hook.birth, card.call, card.subagent, card.summary,
      dumped(content));
  card.id = inbox::CardId{database_.last_inserted_id()};
  database_.execute("DELETE FROM cards WHERE closed IS NOT NULL AND id <= ?",
                    number(card.id) - closed_cards_kept);
}

void Store::save(inbox::CardId id, const inbox::Content& content) {
  database_.execute("UPDATE cards SET content = ? WHERE id = ?", dumped(content), id);
}

void Store::close(inbox::CardId id, const Message& why,
                  const std::optional<inbox::Verdict>& verdict) {
  database_.execute("UPDATE cards SET closed = ?, verdict = ? WHERE id = ? AND closed IS NULL", why,
                    verdict ? std::optional(dumped(json(*verdict))) : std::nullopt, id);
}

void Store::leave_to_dialog(inbox::CardId id, WallTime now) {
  database_.execute("UPDATE cards SET hook = 0, at = ? WHERE id = ? AND closed IS NULL", now, id);
}

std::optional<Card> Store::find_card(inbox::CardId id) {
  Rows rows = database_.query(select_card + "WHERE c.id = ?", id);
  return rows.next() ? std::optional(read_card(rows)) : std::nullopt;
}

bool Store::has_given_out(inbox::CardId id) {
  return database_.value<bool>("SELECT seq >= ? FROM sqlite_sequence WHERE name = 'cards'", id);
}

inbox::Content Store::content_of(const Card& card) {
  if (const auto task = card.kind == Kind::task && card.task ? find_task(*card.task) : std::nullopt;
      task && awaits_reply(*task)) {
    return inbox::Text{task->response.value_or("")};
  }
  Rows row = database_.query("SELECT content FROM cards WHERE id = ?", card.id);
  const std::string text = row.next() ? row.take<std::string>() : "";
  switch (card.kind) {
    case Kind::edit:
      return parsed<git::FileDiff>(row, text);
    case Kind::question:
      return parsed<inbox::Questions>(row, text);
    case Kind::review:
    case Kind::quiz:
      return parsed<inbox::Changes>(row, text);
    default:
      return parsed<inbox::Text>(row, text);
  }
}

std::vector<Card> Store::open_cards() {
  return collect(database_.query(select_card + "WHERE closed IS NULL ORDER BY call = '', at, c.id"),
                 read_card);
}

std::vector<Card> Store::cards_of_sessions() {
  return collect(
      database_.query(select_card + "WHERE closed IS NULL AND kind != 'task' ORDER BY at"),
      read_card);
}

std::vector<Card> Store::refused_permissions(const std::string& session) {
  return collect(database_.query(select_card + "WHERE kind = 'permission' AND c.session_id = ? AND "
                                               "NOT json_extract(verdict, '$.allows')",
                                 session),
                 read_card);
}

std::optional<WallTime> Store::last_review_of(TaskId task) {
  return database_.value<std::optional<WallTime>>(
      "SELECT max(at) FROM cards WHERE task = ? AND kind = 'review' AND closed IS NOT NULL", task);
}

std::size_t Store::count_open_cards() {
  return database_.value<std::size_t>("SELECT count(*) FROM cards WHERE closed IS NULL");
}

}  // namespace cmdq::store

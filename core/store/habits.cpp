#include <cmath>

#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::store {

void Store::note_window(const std::string& account, const UsageWindow& window, bool is_weekly) {
  if (!window.resets_at) {
    return;
  }
  const auto known = database_.value<std::optional<WallTime>>(
      "SELECT resets_at FROM past_windows WHERE account = ? AND resets_at BETWEEN ? AND ? AND "
      "is_weekly = ?",
      account, *window.resets_at - same_reset, *window.resets_at + same_reset, is_weekly);
  // One that stays full keeps the time at which it filled.
  database_.execute(R"sql(
    INSERT INTO past_windows (account, is_weekly, resets_at, used, seen_at) VALUES (?1, ?2, ?3, ?4, ?5)
    ON CONFLICT DO UPDATE SET used = ?4, seen_at = ?5 WHERE used < 100 OR ?4 < 100)sql",
                    account, is_weekly, known.value_or(*window.resets_at), window.used_percent,
                    window.seen_at);
}

void Store::note_prompt(const std::string& account, WallTime at) {
  constexpr std::chrono::minutes a_turn{5};
  database_.execute(
      "UPDATE past_windows SET was_met = 1 WHERE account = ? AND resets_at > ? AND seen_at <= ? "
      "AND used >= 100 AND NOT was_met",
      account, at, at + a_turn);
}

void Store::add(const std::string& account, const TokenCounts& tokens) {
  for (const auto& [start, count] : tokens) {
    database_.execute(
        "INSERT INTO own_tokens VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET tokens = tokens + ?3",
        account, start, count);
  }
}

Evidence Store::evidence(const std::string& account, WallTime since) {
  Evidence evidence;
  for (Rows rows = database_.query(
           "SELECT half_hour, tokens FROM own_tokens WHERE account = ? AND half_hour >= ?", account,
           since);
       rows.next();) {
    const auto start = rows.take<WallTime>();
    evidence.own_tokens[start] = rows.take<double>();
  }
  evidence.windows = collect(
      database_.query("SELECT is_weekly, resets_at, used, seen_at, was_met FROM past_windows WHERE "
                      "account = ? AND resets_at > ? ORDER BY resets_at",
                      account, since),
      [](Rows& row) {
        PastWindow window;
        row.read(window.is_weekly, window.resets_at, window.used, window.seen_at, window.was_met);
        return window;
      });
  evidence.runs = collect(
      database_.query("SELECT started_at, ended_at, five_hour, seven_day, input_tokens, "
                      "cached_tokens, output_tokens FROM ledger WHERE account "
                      "= ? AND ended_at >= ? AND five_hour + seven_day > 0 ORDER BY started_at",
                      account, since - seven_days),
      [](Rows& row) {
        QueuesUse run;
        Tokens tokens;
        row.read(run.from, run.to, run.shares.five_hour, run.shares.seven_day, tokens.input,
                 tokens.cached, tokens.output);
        run.tokens = weight_of(tokens);
        return run;
      });
  return evidence;
}

std::multimap<std::string, std::pair<WallTime, WallTime>> Store::queues_turns(WallTime since) {
  std::multimap<std::string, std::pair<WallTime, WallTime>> turns;
  Rows rows = database_.query(R"sql(
    SELECT session_id, started_at, ended_at FROM runs JOIN conversations c ON c.id = runs.conversation
    WHERE session_id IS NOT NULL AND coalesce(ended_at, ?1) >= ?1)sql",
                              since);
  while (rows.next()) {
    std::string session;
    WallTime from;
    std::optional<WallTime> to;
    rows.read(session, from, to);
    turns.emplace(session, std::pair(from, to.value_or(WallTime::max())));
  }
  return turns;
}

const Learnt& Store::learnt(const std::string& account) {
  Learnt& known = learnt_[account];
  Rows row = database_.query(
      "SELECT learnt_at, had_figures, first_slot, utc_offset, week_per_window, use FROM habits "
      "WHERE account = ?",
      account);
  if (!row.next()) {
    known = {};
  } else if (const auto at = row.take<WallTime>(); at != known.at) {
    const bool had_figures = row.take<bool>();
    Habits::Record record{.first = Slot(HalfHours(row.take<std::int64_t>())),
                          .utc_offset = Seconds(row.take<std::int64_t>()),
                          .week_per_window = row.take<double>()};
    for (const std::string& hundredths : text::split(row.take<std::string>(), ' ')) {
      record.use.push_back(static_cast<float>(text::parse_number<long>(hundredths).value_or(0)) /
                           100);
    }
    known = {Habits(std::move(record)), at, had_figures};
  }
  return known;
}

void Store::save(const std::string& account, const Learnt& learnt) {
  const Habits::Record& record = learnt.habits.record();
  std::string use;
  for (const float percent : record.use) {
    use += std::to_string(std::lround(100 * percent)) + ' ';
  }
  database_.execute("REPLACE INTO habits VALUES (?, ?, ?, ?, ?, ?, ?)", account, learnt.at,
                    learnt.had_figures, record.first.time_since_epoch().count(),
                    record.utc_offset.count(), record.week_per_window, use);
  database_.execute("DELETE FROM own_tokens WHERE account = ? AND half_hour < ?", account,
                    learnt.at - memory);
  database_.execute("DELETE FROM past_windows WHERE account = ? AND resets_at < ?", account,
                    learnt.at - memory);
}

}  // namespace cmdq::store

#include "api/json.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/text.hpp"

namespace cmdq::api {
namespace {

Json ceiling_json(const Ceiling& ceiling) {
  return ceiling.budget.empty() ? Json()
                                : Json{{"percent", ceiling.percent},
                                       {"budget", ceiling.budget},
                                       {"until", time_or_null(ceiling.until)}};
}

Json window_json(const std::optional<UsageWindow>& window) {
  if (!window) {
    return {};
  }
  return {{"used_percent", window->used_percent},
          {"resets_at", time_or_null(window->resets_at)},
          {"seen_at", time_or_null(window->seen_at)}};
}

Json spending_json(const Spending& spending) {
  return {{"runs", spending.runs},
          {"seconds", std::chrono::duration<double>(spending.time).count()},
          {"input_tokens", spending.tokens.input},
          {"cached_tokens", spending.tokens.cached},
          {"output_tokens", spending.tokens.output},
          {"five_hour_percent", spending.shares.five_hour},
          {"seven_day_percent", spending.shares.seven_day},
          {"estimated", spending.shares.is_estimate}};
}

}  // namespace

Json JsonWriter::account_in(const app::Overview& overview, const Account& account) const {
  Json holds = Json::array();
  for (const Hold& hold : overview.holds) {
    if (const Obstacle& obstacle = hold.obstacle; hold.account == account.name) {
      holds.push_back(with_reason({{"kind", name_of(obstacle.kind)},
                                   {"model", unless_empty(obstacle.model_family)},
                                   {"until", time_or_null(obstacle.until)},
                                   {"next_try", time_or_null(hold.next_try)}},
                                  obstacle.reason, obstacle.advice));
    }
  }
  const Ceilings ceilings = overview.ceilings_of(account.name);
  Json document = of(account);
  document.update({{"plan", unless_empty(account.check.plan)},
                   {"check",
                    {{"result", name_of(account.check.result)},
                     {"at", time_or_null(account.check.finished_at)},
                     {"error", unless_empty(account.check.error)}}},
                   {"holds", holds},
                   {"five_hour", window_json(account.usage.five_hour)},
                   {"seven_day", window_json(account.usage.seven_day)},
                   {"ceilings",
                    {{"five_hour", ceiling_json(ceilings.five_hour)},
                     {"seven_day", ceiling_json(ceilings.seven_day)}}}});
  return document;
}

Json JsonWriter::of(const Account& account) {
  return {{"name", account.name},
          {"agent", name_of(account.agent)},
          {"home", unless_empty(account.home)}};
}

Json JsonWriter::usage_of(const app::Overview& overview) const {
  Json accounts = Json::array();
  for (const Account& account : overview.accounts) {
    accounts.push_back(account_in(overview, account));
  }
  return {{"accounts", accounts}};
}

Json JsonWriter::of(const app::Overview& overview) const {
  Json counts = Json::object();
  for (const auto& [status, count] : overview.counts) {
    counts[std::string(name_of(status))] = count;
  }
  Json blocked = Json::array();
  for (const BlockedTask& task : overview.blocked) {
    blocked.push_back(with_reason({{"task", task.id}}, task.blocker.reason, task.blocker.advice));
  }
  return {{"broker",
           {{"running", overview.broker.has_value()},
            {"pid", overview.broker ? Json(*overview.broker) : Json()},
            {"paused", overview.switches.paused},
            {"stopped", overview.switches.stopped}}},
          {"away_until", time_or_null(overview.switches.away_until)},
          {"counts", counts},
          {"blocked", blocked},
          {"unread", overview.unread},
          {"inbox", overview.cards},
          {"budget_set", overview.has_budget},
          {"accounts", usage_of(overview)["accounts"]}};
}

Json JsonWriter::of(const app::SpendingRow& row) {
  Json item{{"task", id_or_null(row.spent.task)},
            {"path", row.spent.project},
            {"account", row.spent.account}};
  item.update(spending_json(row.spent));
  return item;
}

Json JsonWriter::of(const app::AccountsHabits& learnt) {
  return {{"account", learnt.account},
          {"known", learnt.habits.is_known()},
          {"days_of_history", learnt.habits.days_of_history()},
          {"week", learnt.habits.week()}};
}

Json JsonWriter::of(const app::Day& day) {
  Json item{{"from", time_or_null(day.from)}};
  item.update(spending_json(day.spent));
  return item;
}

Json JsonWriter::of(const app::WebServer& server) {
  return {{"url", server.url}, {"token", server.token}};
}

Json JsonWriter::of(const app::Pairing& pairing) {
  return {{"url", pairing.url}, {"expires_at", time_or_null(pairing.expires_at)}};
}

Json JsonWriter::of(const WebKey& device) {
  return {{"id", device.id}, {"name", device.name}, {"paired_at", time_or_null(device.created_at)}};
}

Json JsonWriter::of(const Event& event) const {
  return Json::parse(notify::to_json(event, language_));
}

Json JsonWriter::of(const app::Plan& plan) const {
  Json tasks = Json::array();
  Json routines = Json::array();
  for (const Outlook& outlook : plan.forecast.outlooks) {
    const Message reason = outlook.done_at ? Message() : outlook.obstacle;
    (outlook.routine ? routines : tasks)
        .push_back({{"id", outlook.routine ? Json() : Json(outlook.task)},
                    {"routine", outlook.routine ? Json(*outlook.routine) : Json()},
                    {"title", text::opening_line(plan.tasks.at(outlook.task).prompt, 120)},
                    {"starts_at",
                     outlook.periods.empty() ? Json() : time_or_null(outlook.periods.front().from)},
                    {"done_at", time_or_null(outlook.done_at)},
                    {"earliest", time_or_null(outlook.earliest)},
                    {"latest", time_or_null(outlook.latest)},
                    {"reason", of(reason)},
                    {"reason_code", unless_empty(std::string(reason.code()))}});
  }
  Json resets = Json::array();
  for (const Reset& reset : plan.forecast.resets) {
    resets.push_back({{"account", reset.account},
                      {"window", reset.is_weekly ? "seven_day" : "five_hour"},
                      {"at", time_or_null(reset.at)}});
  }
  Json left = Json::array();
  for (const auto& [account, usage] : plan.forecast.at_return) {
    left.push_back({{"account", account},
                    {"five_hour_percent", percent_left(usage.five_hour)},
                    {"seven_day_percent", percent_left(usage.seven_day)}});
  }
  return {{"budget", of(plan.budget)},
          {"history", plan.history},
          {"little_history", plan.history < enough_history},
          {"tasks", tasks},
          {"routines", routines},
          {"left_out", plan.left_out},
          {"resets", resets},
          {"back_at", time_or_null(plan.back_at)},
          {"left_at_back_at", left}};
}

Json JsonWriter::of(const app::DigestEntry& entry) const {
  Json item = of(entry.view);
  item["diff"] = Json();
  if (entry.diff) {
    const git::Size size = size_of(*entry.diff);
    item["diff"] = {
        {"files", entry.diff->size()}, {"added", size.added}, {"removed", size.removed}};
  }
  item.update({{"last_line", unless_empty(entry.last_line())},
               {"used", spending_json(entry.spent)},
               {"next_command",
                program_ + ' ' + as_command(entry.view.next_step.move, entry.view.task.id)}});
  return item;
}

Json JsonWriter::of(const app::Digest& digest) const {
  Json paused = Json::array();
  for (const Routine& routine : digest.failing_routines) {
    paused.push_back(routine.id);
  }
  Json holds = Json::array();
  for (const Hold& hold : digest.holds) {
    holds.push_back(
        with_reason({{"account", hold.account}}, hold.obstacle.reason, hold.obstacle.advice));
  }
  Json limits = Json::array();
  for (const auto& [account, bargain] : digest.bargains) {
    if (const auto& window = bargain.limit_met) {
      limits.push_back({{"account", account},
                        {"window", window->is_weekly ? "seven_day" : "five_hour"},
                        {"at", time_or_null(window->seen_at)},
                        {"queue_percent", bargain.part_in_limit}});
    }
  }
  return {{"since", time_or_null(digest.since)},
          {"needs_you", of(digest.needing)},
          {"holds", holds},
          {"other_cards", digest.other_cards},
          {"finished", of(digest.finished)},
          {"open_tasks", digest.open_tasks},
          {"ready", digest.ready},
          {"quiet_runs", digest.quiet_runs},
          {"paused_routines", paused},
          {"stuck_tasks", digest.stuck.size()},
          {"used", spending_json(digest.spent)},
          {"would_have_lapsed_percent", digest.would_have_lapsed()},
          {"limits_met", limits},
          {"quota_note", of(digest.quota_note())}};
}

Json JsonWriter::of(const app::SetupChanges& setup) const {
  return {{"changed", !setup.changes.empty()}, {"changes", of(setup.changes)}};
}

Json JsonWriter::of_value(const config::Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json JsonWriter::of(const config::Settings& settings) {
  Json values = Json::object();
  for (const config::Setting& setting : config::all_settings()) {
    values[std::string(setting.key)] = of_value(setting.get(settings));
  }
  return values;
}

Json JsonWriter::of(const app::Update& update) {
  return {{"status", name_of(update.status)},
          {"installed", update.status == app::UpdateStatus::updated ? text_or_null(update.newest)
                                                                    : Json(app::own_version())},
          {"newest", text_or_null(update.newest)},
          {"source", text_or_null(update.installation.source)},
          {"way", name_of(update.installation.way)}};
}

Json JsonWriter::of_checkup(const std::vector<app::Finding>& findings, const os::Paths& paths) {
  Json checks = Json::array();
  for (const app::Finding& finding : findings) {
    checks.push_back({{"name", finding.name},
                      {"status", name_of(finding.health)},
                      {"detail", finding.detail},
                      {"fix", unless_empty(finding.fix)}});
  }
  return {{"checks", checks},
          {"paths",
           {{"config", paths.config_file()},
            {"state", paths.state_dir},
            {"store", paths.store()},
            {"board", paths.board()}}}};
}

}  // namespace cmdq::api

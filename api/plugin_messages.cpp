#include "api/plugin_messages.hpp"

#include "core/text/json.hpp"

namespace cmdq::api {
namespace {

namespace news = app::plugin::news;
using app::plugin::Draft;
using app::plugin::News;

std::optional<outbox::EntryId> id_in(const Json& object, const char* name) {
  return object.contains(name) ? std::optional<outbox::EntryId>(object.at(name)) : std::nullopt;
}

News parse_news(const Json& event) {
  const std::string kind = event.at("kind");
  if (kind == "loaded") {
    return news::Loaded{};
  }
  if (kind == "turn_began") {
    return news::TurnBegan{event.at("text")};
  }
  if (kind == "turn_ended") {
    return news::TurnEnded{.reason = event.at("reason"),

                           .began_at = WallTime(Millis(event.at("began_at").get<std::int64_t>()))};
  }
  if (kind == "typed") {
    return news::Typed{event.at("text")};
  }
  if (kind == "noticed") {
    return news::Noticed{event.at("text")};
  }
  if (kind == "pressed") {
    return news::Pressed{.verb = from_name<outbox::Verb>(event.at("verb").get<std::string>())
                                     .value_or(outbox::Verb::list),
                         .id = id_in(event, "id")};
  }
  if (kind == "rewrote") {
    return news::Rewrote{.id = event.at("id"), .text = event.at("text")};
  }
  if (kind == "delivered") {
    return news::Delivered{event.at("ids")};
  }
  if (kind == "dropped") {
    return news::Dropped{.ids = event.at("ids"), .reason = event.at("reason")};
  }
  return news::Changed{};
}

Json draft_json(const Draft& draft) {
  return {{"id", draft.id}, {"text", draft.text}};
}

Json dispatch_json(const outbox::Dispatch& dispatch) {
  Json document{{"ids", dispatch.ids}, {"text", dispatch.text}, {"into_turn", dispatch.into_turn}};
  if (dispatch.command) {
    document["command"] = {{"command", dispatch.command->name},
                           {"args", dispatch.command->arguments}};
  }
  return document;
}

}  // namespace

app::plugin::Report parse_plugin_report(const std::string& text) {
  try {
    const Json report = Json::parse(text::mended_json(text));
    const std::string status = report.at("status");
    return {.session_id = report.at("session_id"),
            .directory = report.at("directory"),
            .transcript = report.at("transcript"),
            .cleared_from = report.value("cleared_from", ""),
            .permission_mode = report.value("permission_mode", ""),
            .is_busy = status == "busy",
            .in_menu = report.value("waiting_for", "") == "dialog open",
            .prompt_box = report.value("prompt_box", ""),
            .has_restored = report.value("has_restored", false),
            .moment = {.in_turn = report.at("in_turn"),
                       .in_dialog = status == "waiting",
                       .joined = report.at("joined"),
                       .editing = id_in(report, "editing")},
            .news = parse_news(report.at("news"))};
  } catch (const Json::exception& error) {
    throw std::invalid_argument(std::string("that is no report from the plugin: ") + error.what());
  }
}

Json plugin_reply_json(const app::plugin::Reply& reply) {
  Json rows = Json::array();
  const std::vector<std::string> lines = describe_rows(reply.outbox);
  for (const outbox::Entry& entry : reply.outbox.entries) {
    rows.push_back({{"id", entry.id}, {"line", lines.at(rows.size())}});
  }
  Json document{{"rows", rows}, {"waiting", reply.waiting.english()}, {"say", reply.say}};
  if (reply.fill) {
    document["fill"] = draft_json(*reply.fill);
  }
  if (reply.edit) {
    document["edit"] = draft_json(*reply.edit);
  }
  if (reply.restore) {
    document["restore"] = *reply.restore;
  }
  if (reply.send) {
    document["send"] = dispatch_json(*reply.send);
  }
  return document;
}

}  // namespace cmdq::api

#include "api/request.hpp"

#include "app/input.hpp"
#include "core/text/text.hpp"

namespace cmdq::api {
namespace {

std::string key_for(const std::string& names) {
  return text::replace_all(names.substr(names.rfind("--") + 2), "-", "_");
}

[[noreturn]] void reject_field(const std::string& key) {
  throw BadInput(
      message("bad_field", "the field \"{}\" is missing, or has the wrong kind of value.", key));
}

// A text as it is, and a whole number as its digits.
std::string word_in(const Json& value, const std::string& key) {
  if (!value.is_string() && !value.is_number_integer()) {
    reject_field(key);
  }
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

Request::Request(const Json& object) : object_(object) {
  if (!object.is_object()) {
    throw BadInput(message("request_not_object", "a request is a JSON object."));
  }
}

const Json& Request::take(const std::string& key) {
  static const Json nothing;
  taken_.insert(key);
  return object_.contains(key) ? object_.at(key) : nothing;
}

void Request::finish() const {
  for (const auto& field : object_.items()) {
    if (!taken_.contains(field.key())) {
      throw BadInput(message("unknown_field", "this request has no field \"{}\".", field.key()));
    }
  }
}

void Request::flag(const std::string& names, bool& value, const std::string& /*help*/) {
  read(key_for(names), value);
}

void Request::optional(const std::string& names, const std::string& /*placeholder*/,
                       std::optional<std::string>& value, const std::string& /*help*/) {
  read(key_for(names), value);
}

void Request::each(const std::string& names, const std::string& /*placeholder*/,
                   const std::function<void(const std::string&)>& on_value,
                   const std::string& /*help*/) {
  std::vector<std::string> values;
  read(key_for(names), values);
  std::ranges::for_each(values, on_value);
}

void Request::read(const std::string& key, bool& value) {
  const Json& given = take(key);
  if (!given.is_null() && !given.is_boolean()) {
    reject_field(key);
  }
  value = given == true;
}

void Request::read(const std::string& key, std::vector<std::string>& values) {
  const Json& given = take(key);
  if (given.is_object()) {
    reject_field(key);
  }
  // A single value counts as a list of one, and null as an empty one.
  for (const Json& item : given) {
    values.push_back(word_in(item, key));
  }
}

void Request::read(const std::string& key, std::string& value) {
  value = word_in(take(key), key);
}

void Request::read(const std::string& key, std::size_t& value) {
  const auto number = text::parse_number<std::size_t>(word_in(take(key), key));
  if (!number) {
    reject_field(key);
  }
  value = *number;
}

void Request::read(const std::string& key, TaskId& value) {
  value = app::parse_task_id(word_in(take(key), key));
}

void Request::read(const std::string& key, inbox::CardId& value) {
  value = app::parse_card_id(word_in(take(key), key));
}

void Request::read(const std::string& key, Agent& value) {
  value = app::parse_agent(word_in(take(key), key));
}

void Request::read(const std::string& key, Side& value) {
  if (take(key) != "before" && take(key) != "after") {
    reject_field(key);
  }
  value = take(key) == "before" ? Side::before : Side::after;
}

void Request::read(const std::string& /*key*/, app::TaskSpec& spec) {
  read("prompt", spec.prompt);
  taken_.contains("id") ? declare_task_edit(*this, spec) : declare_new_task(*this, spec);
}

void Request::read(const std::string& /*key*/, app::TaskQuery& query) {
  each(
      "--status", "",
      [&](const std::string& word) { query.statuses.push_back(app::parse_status(word)); }, "");
  read("repo", query.directory);
  read("limit", query.newest);
  read("all", query.all);
  read("tag", query.tag);
  read("search", query.search);
}

void Request::read(const std::string& /*key*/, std::vector<app::NewAttachment>& given) {
  declare_attachments(*this, given);
}

void Request::read(const std::string& /*key*/, app::Selection& selection) {
  read("ids", selection.words);
  read("tag", selection.tag);
}

void Request::read(const std::string& /*key*/, app::ImportSpec& spec) {
  declare_import(*this, spec);
}

void Request::read(const std::string& /*key*/, RetryOptions& options) {
  read("fresh", options.fresh);
  read("allow_denied", options.allow_denied);
  read("allow", options.allow);
}

void Request::read(const std::string& /*key*/, app::MergeSpec& spec) {
  declare_merge(*this, spec);
}

void Request::read(const std::string& key, std::vector<TaskId>& ids) {
  each(
      "--" + key, "", [&](const std::string& word) { ids.push_back(app::parse_task_id(word)); },
      "");
}

void Request::read(const std::string& /*key*/, app::Response& response) {
  read("allow", response.allows);
  read("deny", response.denies);
  read("always", response.is_for_always);
  each(
      "--choose", "", [&](const std::string& label) { response.replies.push_back({label, true}); },
      "");
  each(
      "--text", "", [&](const std::string& words) { response.replies.push_back({words, false}); },
      "");
}

void Request::read(const std::string& /*key*/, app::ReviewEdit& edit) {
  if (object_.contains("tick")) {
    read("tick", edit.emplace<app::ToggleTick>().file);
  } else if (object_.contains("uncomment")) {
    read("uncomment", edit.emplace<app::RemoveComment>().number);
  } else {
    auto& comment = edit.emplace<app::AddComment>();
    read("place", comment.place);
    read("removed", comment.is_on_removed);
    read("text", comment.text);
  }
}

}  // namespace cmdq::api

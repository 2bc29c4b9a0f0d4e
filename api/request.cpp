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

const Json& no_fields() {
  static const Json empty = Json::object();
  return empty;
}

// A project is a "path", as in results, or a "repo", as on the command line.
std::string shown_key(const std::string& key) {
  return key == "repo" ? "path" : key;
}

}  // namespace

Request::Request() : object_(no_fields()), is_describing_(true) {}

bool Request::notes(const std::string& key, const char* shape) {
  if (is_describing_) {
    taken_.insert(key);
    shape_[shown_key(key)] = shape;
  }
  return is_describing_;
}

void Request::mark_optional(const std::string& key) {
  if (is_describing_) {
    shape_[shown_key(key) + '?'] = shape_[shown_key(key)].get<std::string>() + '?';
    shape_.erase(shown_key(key));
  }
}

Request::Request(const Json& object) : object_(object) {
  if (!object.is_object()) {
    throw BadInput(message("request_not_object", "a request is a JSON object."));
  }
}

const Json& Request::take(const std::string& key) {
  static const Json nothing;
  const std::string given = object_.contains(key) ? key : shown_key(key);
  taken_.insert(given);
  return object_.contains(given) ? object_.at(given) : nothing;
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
  if (notes(key, "boolean")) {
    mark_optional(key);
    return;
  }
  const Json& given = take(key);
  if (!given.is_null() && !given.is_boolean()) {
    reject_field(key);
  }
  value = given == true;
}

void Request::read(const std::string& key, std::vector<std::string>& values) {
  if (notes(key, "word[]")) {
    mark_optional(key);
    return;
  }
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
  if (notes(key, "word")) {
    return;
  }
  value = word_in(take(key), key);
}

void Request::read(const std::string& key, std::size_t& value) {
  if (notes(key, "integer")) {
    return;
  }
  const auto number = text::parse_number<std::size_t>(word_in(take(key), key));
  if (!number) {
    reject_field(key);
  }
  value = *number;
}

void Request::read(const std::string& key, TaskId& value) {
  if (notes(key, "word")) {
    return;
  }
  value = app::parse_task_id(word_in(take(key), key));
}

void Request::read(const std::string& key, inbox::CardId& value) {
  if (notes(key, "word")) {
    return;
  }
  value = app::parse_card_id(word_in(take(key), key));
}

void Request::read(const std::string& key, Agent& value) {
  if (notes(key, "claude|codex")) {
    return;
  }
  value = app::parse_agent(word_in(take(key), key));
}

void Request::read(const std::string& key, Side& value) {
  if (notes(key, "before|after")) {
    return;
  }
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
  if (is_describing_) {
    for (const char* key : {"tick", "uncomment", "place", "text", "removed"}) {
      notes(key, key == std::string_view("removed") ? "boolean" : "word");
      mark_optional(key);
    }
  } else if (object_.contains("tick")) {
    read("tick", edit.emplace<app::ToggleTick>().file);
  } else if (object_.contains("uncomment")) {
    read("uncomment", edit.emplace<app::RemoveComment>().number);
  } else {
    read_comment(edit.emplace<app::AddComment>());
  }
}

void Request::read_comment(app::AddComment& comment) {
  read("place", comment.place);
  read("removed", comment.is_on_removed);
  read("text", comment.text);
}

void Request::read(const std::string& key, std::vector<app::AddComment>& comments) {
  notes(key, "Comment[]");
  for (const Json& each : take(key)) {
    Request inner(each);
    inner.read_comment(comments.emplace_back());
    inner.finish();
  }
}

}  // namespace cmdq::api

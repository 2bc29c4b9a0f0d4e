#include "api/json.hpp"

#include "core/text/times.hpp"

namespace cmdq::api {

std::string dumped(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json text_or_null(const std::optional<std::string>& text) {
  return text ? Json(*text) : Json();
}

Json unless_empty(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json time_or_null(std::optional<WallTime> time) {
  return time ? Json(text::rfc3339(*time)) : Json();
}

Json id_or_null(std::optional<TaskId> id) {
  return id ? Json(number(*id)) : Json();
}

Json JsonWriter::with_reason(Json object, const Message& reason, const Message& advice) const {
  object["reason"] = of(reason);
  object["reason_code"] = unless_empty(std::string(reason.code()));
  object["next_step"] = of(advice);
  return object;
}

}  // namespace cmdq::api

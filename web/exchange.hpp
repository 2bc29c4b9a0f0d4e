#pragma once

#include <httplib.h>

#include "api/json.hpp"

namespace cmdq::web {

// What every request is served with.
struct Site {
  os::Paths paths;
  app::Caller caller;

  // For what gives no notices that anybody would read.
  app::Context context() const {
    return {paths, caller, [](const Message& /*unsaid*/) {}};
  }
};

// httplib would spend longer on compressing the bare type than loopback does on sending it.
constexpr const char* json_type = "application/json; charset=utf-8";

inline api::JsonWriter writer_for(const httplib::Request& request) {
  return api::JsonWriter("cmdq", request.get_header_value("Cmdq-Language") == "ko" ? "ko" : "en");
}

struct Answer {
  int status = 200;
  api::Json body;
  api::Json notices = api::Json::array();
};

inline Answer failure(const httplib::Request& request, int status, const Message& cause) {
  return {status, {{"error", writer_for(request).of(cause)}, {"code", cause.code()}}};
}

inline void send(const Answer& answer, httplib::Response& response) {
  response.status = answer.status;
  response.set_content(api::dumped(answer.body), json_type);
  if (!answer.notices.empty()) {
    response.set_header("Cmdq-Notices",
                        answer.notices.dump(-1, ' ', true, api::Json::error_handler_t::replace));
  }
}

}  // namespace cmdq::web

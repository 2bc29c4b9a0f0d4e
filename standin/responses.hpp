#pragma once

#include <map>
#include <string>

#include "standin/script.hpp"

namespace cmdq::standin {

struct Response {
  int status = 200;
  std::map<std::string, std::string> headers;
  std::string content_type;
  std::string body;
};

// One step in the form of the Messages API, with a subscription's quota headers.
Response respond(const Step& step, const std::string& model);

}  // namespace cmdq::standin

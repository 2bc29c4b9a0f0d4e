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

// One step in the form of the Messages API or the Responses API, with a subscription's quota.
Response answer_claude(const Step& step, const std::string& model);
Response answer_codex(const Step& step);

// What Codex is told when it asks for usage figures.
Response codex_usage();

}  // namespace cmdq::standin

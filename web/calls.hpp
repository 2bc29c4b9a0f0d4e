#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "web/exchange.hpp"

namespace cmdq::web {

// Carries out POST /api/NAME.
class Calls {
 public:
  explicit Calls(const Site& site) : site_(site) {}

  // One that repeats the Idempotency-Key and the body of a recent success gets that answer again.
  Answer answer(const httplib::Request& request, const std::string& name, const std::string& body);

 private:
  Answer carry_out(const httplib::Request& request, const std::string& name,
                   const std::string& body) const;

  const Site& site_;
  std::mutex mutex_;
  std::deque<std::pair<std::string, std::shared_future<Answer>>> recent_;
};

// Throws BadInput unless it is a JSON object. Nothing counts as an empty one.
api::Json object_in(const std::string& body);

}  // namespace cmdq::web

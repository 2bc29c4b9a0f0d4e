#pragma once

#include <deque>
#include <mutex>

#include "web/exchange.hpp"

namespace cmdq::web {

constexpr std::size_t max_body_bytes = std::size_t{32} << 20U;

// Decides from a request's head whether its body is read at all.
class Guard {
 public:
  explicit Guard(const Site& site) : site_(site) {}

  // Unset if it may go on.
  std::optional<Answer> refusal_of(const httplib::Request& request);
  // For a wrong key or code. A right one never comes here, so nobody can lock it out.
  Answer count_failure(const httplib::Request& request);

 private:
  const Site& site_;
  std::mutex mutex_;
  std::deque<Millis> failures_;
};

std::string key_in(const httplib::Request& request);
httplib::Headers protective_headers();

}  // namespace cmdq::web

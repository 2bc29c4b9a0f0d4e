#include "broker/log.hpp"

#include <cstdio>

#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::broker {

void log(const std::string& message) {
  const std::string line =
      text::rfc3339(std::chrono::system_clock::now()) + ' ' + text::one_line(message) + '\n';
  std::fputs(line.c_str(), stderr);
}

}  // namespace cmdq::broker

#include "broker/log.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>

#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::broker {
namespace {

os::Fd copy;

}  // namespace

void log(const std::string& message) {
  const std::string line =
      text::rfc3339(std::chrono::system_clock::now()) + ' ' + text::one_line(message) + '\n';
  std::fputs(line.c_str(), stderr);
  if (copy) {
    ::dprintf(copy.get(), "%s", line.c_str());
  }
}

void copy_log_to(const os::Path& file) {
  os::Fd opened = os::open_file(file, O_WRONLY | O_CREAT | O_APPEND);
  struct stat own{};
  struct stat other{};
  if (::fstat(STDERR_FILENO, &own) == 0 && ::fstat(opened.get(), &other) == 0 &&
      (own.st_dev != other.st_dev || own.st_ino != other.st_ino)) {
    copy = std::move(opened);
  }
}

}  // namespace cmdq::broker

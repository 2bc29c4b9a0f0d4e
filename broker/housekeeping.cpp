#include "broker/housekeeping.hpp"

#include <fcntl.h>

#include "broker/log.hpp"
#include "core/os/process.hpp"

namespace cmdq::broker {

void Housekeeping::tend(const config::Settings& settings, WallTime now) {
  const std::pair ages(settings.compress_after_days, settings.delete_after_days);
  const bool is_due =
      !tidied_at_ || ages != ages_ || std::chrono::abs(now - *tidied_at_) >= std::chrono::days(1);
  try {
    if (is_due) {
      tidied_at_ = now;
      ages_ = ages;
      const os::Fd nothing = os::open_file("/dev/null", O_RDWR);
      os::spawn({.argv = {os::sibling_program("cmdq-keeper"), "logs", paths_.state_dir,
                          std::to_string(ages.first), std::to_string(ages.second)},
                 .fds = {nothing.get(), nothing.get(), STDERR_FILENO},
                 .lifetime = os::Lifetime::with_parent});
    }
    rotate_own_log();
  } catch (const std::exception& error) {
    if (is_due) {
      log(std::string("the logs were not tidied: ") + error.what());
    }
  }
}

// Copied and emptied rather than renamed, since the keepers and a service manager hold it open.
void Housekeeping::rotate_own_log() const {
  namespace fs = std::filesystem;
  constexpr std::uintmax_t max_bytes = std::uintmax_t{1} << 20U;
  std::error_code missing;
  if (fs::file_size(paths_.broker_log(), missing) > max_bytes && !missing) {
    fs::copy_file(paths_.broker_log(), paths_.older_broker_log(),
                  fs::copy_options::overwrite_existing);
    fs::resize_file(paths_.broker_log(), 0);
  }
}

}  // namespace cmdq::broker

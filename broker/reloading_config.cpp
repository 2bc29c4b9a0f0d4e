#include "broker/reloading_config.hpp"

#include "broker/log.hpp"
#include "core/os/process.hpp"

namespace cmdq::broker {

ReloadingConfig::ReloadingConfig(os::Paths paths) : paths_(std::move(paths)) {
  if (auto last_good = config::load_last_good(paths_)) {
    config_ = std::move(*last_good);
    refresh();
  } else {
    load();
  }
}

void ReloadingConfig::refresh() {
  try {
    load();
    last_error_.clear();
  } catch (const std::exception& error) {
    if (std::exchange(last_error_, error.what()) != error.what()) {
      log(last_error_ + " Keeping the last good settings.");
    }
  }
}

void ReloadingConfig::load() {
  std::string text = config::read_text(paths_.config_file());
  if (text == text_) {
    return;
  }
  // An editor that saves in place leaves the file empty for a moment.
  os::poll_until(std::chrono::milliseconds(text_ ? 100 : 0), [&] {
    return !text.empty() || !(text = config::read_text(paths_.config_file())).empty();
  });
  config_ = config::parse(text, paths_.config_file());
  config::keep_as_last_good(paths_, text);
  text_ = std::move(text);
  ++revision_;
  for (const Message& warning : config_.warnings) {
    log(warning.english());
  }
}

}  // namespace cmdq::broker

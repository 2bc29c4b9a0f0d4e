#pragma once

#include <optional>
#include <string>

#include "core/config/config.hpp"

namespace cmdq::broker {

// The settings as they are in the file or, while that is broken, as they last were.
class ReloadingConfig {
 public:
  // Throws if the file is broken and there are no earlier settings: defaults could grant runs
  // more than the user meant to.
  explicit ReloadingConfig(os::Paths paths);

  void refresh();
  const config::Config& get() const { return config_; }
  // Goes up whenever the settings have changed.
  int revision() const { return revision_; }

 private:
  void load();

  os::Paths paths_;
  config::Config config_;
  std::optional<std::string> text_;
  std::string last_error_;
  int revision_ = 0;
};

}  // namespace cmdq::broker

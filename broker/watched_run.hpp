#pragma once

#include <optional>

#include "core/agents/reader.hpp"
#include "core/config/settings.hpp"
#include "core/os/line_reader.hpp"
#include "core/os/paths.hpp"
#include "core/os/platform.hpp"
#include "core/queue/settle.hpp"

namespace cmdq::broker {

// What a run has that is not its account's. A fault in one of these stops no other task.
struct OwnSetup {
  bool login = false;    // Its address, its provider or its key.
  bool network = false;  // Its proxies or certificates.
  bool sandbox = false;
  bool env_command = false;
};

// The broker's view of a run that has not been settled. It is built from the run's files alone, so
// one that an earlier broker started is no different from one that this broker did.
class WatchedRun {
 public:
  // `never_started` is the outcome of a launch that failed.
  WatchedRun(const Run& run, const Account& account, os::RunFiles files,
             const os::GrowthWatch& watch, Now now,
             std::optional<Outcome> never_started = std::nullopt);

  // Reads new output, but only so much at once that commands are not kept waiting.
  void catch_up(Now now);
  bool is_behind() const { return behind_; }
  // A run that waits for a person prints nothing, and that is not silence.
  void set_asking(bool is_asking, Now now);
  // Its processes are gone and all of its output has been read.
  bool is_over() const { return !lifeline_ && !behind_; }
  int lifeline() const { return lifeline_.get(); }
  // No broker may have been running then.
  WallTime ended_at(WallTime now) const;

  const Facts& facts() const { return reader_->facts(); }
  // The obstacle in the facts, unless this has returned it before.
  std::optional<Obstacle> take_new_obstacle();
  Pulse pulse(const config::Settings& settings) const;
  Ending ending(const Run& run, const config::Settings& settings, WallTime now) const;

  void stop();
  void set_own_setup(OwnSetup own) { own_setup_ = own; }
  void remove_scratch_files() const;

 private:
  void notice_end();
  Footprint footprint() const;
  Aftermath aftermath(const Run& run) const;
  Watchdogs watchdogs_in(const config::Settings& settings) const;

  os::RunFiles files_;
  os::Fd lifeline_;
  os::Fd growth_;
  os::LineReader log_;
  Agent agent_;
  Stage stage_;
  std::unique_ptr<agents::Reader> reader_;
  AwakeTime last_output_;
  std::optional<Outcome> never_started_;
  OwnSetup own_setup_;
  std::optional<agents::Exit> exit_;
  std::optional<Obstacle> obstacle_taken_;
  bool behind_ = true;
  bool has_printed_ = false;
  bool is_asking_ = false;
  bool told_to_stop_ = false;
};

}  // namespace cmdq::broker

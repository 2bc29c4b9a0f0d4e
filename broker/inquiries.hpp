#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/agents/inquiry.hpp"
#include "core/store/store.hpp"

namespace cmdq::broker {

// Asks clients for their version and login without waiting for them, and stores what they say.
class Inquiries {
 public:
  explicit Inquiries(os::Paths paths) : paths_(std::move(paths)) {}

  // Does nothing if the same is being asked already, or too many others are. Throws
  // std::runtime_error if it cannot start.
  void begin(Agent agent, agents::Inquiry inquiry, Now now);
  // Stores the answers that have come, and returns true if there were any. Call it in a write
  // transaction.
  bool collect(store::Store& store, Now now);
  void abandon_all();

  // One of these becomes ready when a client has ended.
  std::vector<int> fds() const;
  std::optional<Millis> time_to_next_deadline(Now now) const;

 private:
  struct Running {
    Agent agent = Agent::claude;
    os::Fd input;  // Open while the client has yet to answer, if it needs that.
    os::Fd lifeline;
    Seconds timeout{};
    AwakeTime deadline{};
    bool is_abandoned = false;
    bool has_timed_out = false;
  };

  os::RunFiles files_for(const std::string& fingerprint) const;
  // True once it has ended.
  static bool advance(Running& inquiry, const os::RunFiles& files, Now now);

  os::Paths paths_;
  std::map<std::string, Running> running_;  // By fingerprint.
};

}  // namespace cmdq::broker

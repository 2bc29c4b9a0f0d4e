#pragma once

#include <optional>
#include <string>

#include "core/language/message.hpp"
#include "core/queue/ids.hpp"
#include "core/queue/time.hpp"

namespace cmdq {

// Why a task cannot be started with the client, login and variables that it would get. Unlike a
// hold it stops no other task.
struct Blocker {
  Message reason;
  Message advice;
  bool may_pass = false;  // It may well go away without a person.

  Message explanation() const { return joined({reason, advice}, ". "); }
  bool operator==(const Blocker&) const = default;
};

// What a client said about itself when it was started just as a run would be. Asking it makes no
// model request.
struct ClientReport {
  WallTime at{};
  std::string version;               // Empty if it did not say.
  std::optional<std::string> login;  // What it would use: empty for none, unset if it did not say.
  bool is_billed = false;            // That login is paid for by the token.
  std::string key_variable;          // The variable in which its provider expects a key.
  std::string withheld;              // The keys that cmdq kept from it, by name.
  std::optional<Blocker> trouble;    // Set if it could not be asked, or must not be started.
  int troubles_in_a_row = 0;
};

// A task that stands for all that are blocked for the same cause.
struct BlockedTask {
  TaskId id{};
  bool is_fallback = false;  // Only its move to the fallback agent is blocked.
  Blocker blocker;
};

}  // namespace cmdq

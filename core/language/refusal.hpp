#pragma once

#include <stdexcept>

#include "core/language/message.hpp"

// The ways in which cmdq says no. Any other exception is a failure of the system or a fault of
// cmdq's, and has only its English.
namespace cmdq {

class Explained {
 public:
  explicit Explained(Message why) : why_(std::move(why)) {}
  const Message& why() const { return why_; }

 private:
  Message why_;
};

// The request makes no sense, whatever state things are in. The exit code is 2.
struct BadInput : std::invalid_argument, Explained {
  explicit BadInput(const Message& cause) : invalid_argument(cause.english()), Explained(cause) {}
};

// It cannot be done as things stand, and nothing was changed. The exit code is 1.
struct Refusal : std::runtime_error, Explained {
  explicit Refusal(const Message& cause) : runtime_error(cause.english()), Explained(cause) {}
};

// It would be done if the person agreed to this consequence.
struct NeedsConsent : Refusal {
  using Refusal::Refusal;
};

inline Message why(const std::exception& error) {
  const auto* explained = dynamic_cast<const Explained*>(&error);
  return explained != nullptr ? explained->why() : verbatim(error.what());
}

}  // namespace cmdq

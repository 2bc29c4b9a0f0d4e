#pragma once

#include "tests/e2e/fixture.hpp"

namespace cmdq::test {

// libfaketime moves the wall clock of all of cmdq's processes, and leaves the monotonic one alone.
template <class Fixture>
class WithJumpingClock : public Fixture {
 protected:
  WithJumpingClock() {
    jump_to("+0");
    this->home.environment().insert({{"LD_PRELOAD", "/usr/$LIB/faketime/libfaketime.so.1"},
                                     {"FAKETIME_TIMESTAMP_FILE", this->gate("clock")},
                                     {"FAKETIME_NO_CACHE", "1"},
                                     {"FAKETIME_DONT_FAKE_MONOTONIC", "1"},
                                     {"NO_FAKE_STAT", "1"}});
  }

  void jump_to(const std::string& offset) {
    os::replace_file(this->gate("clock"), offset, os::Survive::crash);
  }
};

}  // namespace cmdq::test

#include <algorithm>
#include <thread>

#include "broker/keeper/keeper.hpp"
#include "broker/log.hpp"
#include "core/os/paths.hpp"
#include "core/os/process.hpp"

namespace cmdq::keeper {

bool keep_broker() {
  using namespace std::chrono_literals;
  const os::Command broker{.argv = {os::sibling_program("cmdq-broker")},
                           .environment = os::current_environment(),
                           .fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}};
  int short_lives = 0;
  while (true) {
    const auto began = std::chrono::steady_clock::now();
    const int code = os::wait_for_exit(os::spawn(broker));
    if (code == 0) {
      return true;
    }
    short_lives = std::chrono::steady_clock::now() - began < 10s ? short_lives + 1 : 0;
    // One that keeps refusing to start has logged why, and the next command will try again.
    if (code < 128 && short_lives >= 3) {
      return false;
    }
    broker::log("the broker ended with status " + std::to_string(code) + "; starting it again");
    std::this_thread::sleep_for(50ms * std::min(short_lives * short_lives, 200));
    if (!std::filesystem::exists(os::Paths::from_environment().store())) {
      return true;  // The queue has been deleted meanwhile, and a broker would make a new one.
    }
  }
}

}  // namespace cmdq::keeper

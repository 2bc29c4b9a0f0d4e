#pragma once

#include <list>

#include "core/os/process.hpp"
#include "core/queue/time.hpp"

namespace cmdq::cli::tui {

using Words = std::vector<std::string>;

// The screen changes nothing itself: it runs `cmdq`, so both have the same rules and messages.
class Jobs {
 public:
  using OnEnd = std::function<void(const os::Finished&)>;
  using OnOutput = std::function<void(std::string_view)>;

  Jobs() = default;
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs();

  // A quick command ends within this call, so that the next key sees its effect. One that takes
  // longer than `patience` goes on behind the screen, and even after that has closed.
  void run(const Words& words, std::string_view input, Millis patience, OnEnd on_end);
  // For a command that only prints. It is ended by stop(), or with the screen.
  pid_t follow(const Words& words, OnOutput on_output);
  void stop(pid_t job);

  std::vector<int> fds() const;
  // Takes in what has arrived.
  void tend();

 private:
  struct Job {
    pid_t process = 0;
    os::Fd output;
    os::Fd errors;
    std::string collected;
    OnOutput on_output;
    OnEnd on_end;
  };

  Job& start(const Words& words, std::string_view input);

  std::list<Job> jobs_;
};

os::Command cmdq_command(Words words);

}  // namespace cmdq::cli::tui

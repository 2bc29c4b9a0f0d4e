#pragma once

#include <sys/wait.h>

#include <csignal>
#include <list>
#include <random>

#include "core/os/platform.hpp"
#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {

// Commands in the background, and kills at random. CMDQ_KILLS and CMDQ_SEED choose a longer or
// another storm.
class Storm : public WithFakeClient {
 protected:
  struct Request {
    pid_t process = 0;
    std::string mark;  // Must be in one prompt, if the command succeeds.
  };

  static unsigned chosen(const char* variable, unsigned otherwise) {
    return text::parse_number<unsigned>(os::env(variable).value_or("")).value_or(otherwise);
  }

  void collect_answers(int wait_options) {
    under_way.remove_if([&](const Request& request) {
      int status = 0;
      if (::waitpid(request.process, &status, wait_options) != request.process) {
        return false;
      }
      if (status == 0 && !request.mark.empty()) {
        acknowledged.push_back(request.mark);
      }
      return true;
    });
  }

  std::vector<pid_t> processes() const {
    return os::processes_started_with("HOME=" + home.root().string());
  }

  // As many of each, or the short-lived ones would hardly ever be hit.
  Words kinds_to_kill(const Words& kinds, unsigned usual_count) {
    const unsigned kills = chosen("CMDQ_KILLS", usual_count);
    Words victims;
    while (victims.size() < kills) {
      victims.push_back(kinds[victims.size() % kinds.size()]);
    }
    std::ranges::shuffle(victims, random);
    return victims;
  }

  bool kill_one(const std::string& kind) {
    std::vector<pid_t> victims = processes();
    std::erase_if(victims, [&](pid_t process) {
      std::error_code gone;
      return std::filesystem::read_symlink("/proc/" + std::to_string(process) + "/exe", gone)
                 .filename() != kind;
    });
    return !victims.empty() && ::kill(victims[random() % victims.size()], SIGKILL) == 0;
  }

  std::mt19937 random{chosen("CMDQ_SEED", 1)};
  std::list<Request> under_way;
  Words acknowledged;
};

}  // namespace cmdq::test

// measure ROUNDS NAME INPUT COMMAND [NAME INPUT COMMAND]…
//
// Runs the commands in turn, so that changes in the machine's load hit all alike, and prints each
// one's median CPU time and its ratio to the first. COMMAND is split at spaces. Words before the
// program, as in HOME=/h, are added to its environment, and with DAEMON=PID the time of that
// process counts too.

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <stdexcept>
#include <thread>

#include "core/text/text.hpp"

namespace {

struct Subject {
  std::string name;
  std::string input;
  std::vector<std::string> words;
  std::vector<std::string> environment;
  pid_t daemon = 0;
  std::vector<double> millis;
};

Subject make_subject(const std::string& name, const std::string& input,
                     const std::string& command) {
  Subject subject{.name = name, .input = input};
  for (const std::string& word : cmdq::text::split(command, ' ')) {
    if (word.starts_with("DAEMON=")) {
      subject.daemon = std::stoi(word.substr(word.find('=') + 1));
    } else if (subject.words.empty() && cmdq::text::contains(word, "=")) {
      subject.environment.push_back(word);
    } else {
      subject.words.push_back(word);
    }
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    subject.environment.emplace_back(*entry);
  }
  return subject;
}

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

// Not os::spawn: the fork there would be charged to the child, and flatter every ratio.
double cpu_millis(Subject& subject) {
  const std::vector<char*> argv = c_strings(subject.words);
  const std::vector<char*> environment = c_strings(subject.environment);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, subject.input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = 0;
  rusage used{};
  const int error =
      posix_spawn(&child, argv.front(), &files, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0 || wait4(child, &status, 0, &used) != child || status != 0) {
    throw std::runtime_error(subject.name + " failed");
  }
  return (static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000) +
         (static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000);
}

double cpu_millis_so_far(pid_t process) {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0) {
    throw std::runtime_error("a daemon has gone");
  }
  return (static_cast<double>(used.tv_sec) * 1000) + (static_cast<double>(used.tv_nsec) / 1e6);
}

double cpu_millis_with_daemon(Subject& subject) {
  const double before = cpu_millis_so_far(subject.daemon);
  const double client = cpu_millis(subject);
  std::this_thread::sleep_for(std::chrono::milliseconds(30));  // It may work on after answering.
  return client + cpu_millis_so_far(subject.daemon) - before;
}

void measure(const std::vector<std::string>& words) {
  std::vector<Subject> subjects;
  for (std::size_t at = 1; at + 2 < words.size(); at += 3) {
    subjects.push_back(make_subject(words[at], words[at + 1], words[at + 2]));
  }
  for (int round = std::stoi(words.at(0)); round > 0; --round) {
    for (Subject& subject : subjects) {
      subject.millis.push_back(subject.daemon == 0 ? cpu_millis(subject)
                                                   : cpu_millis_with_daemon(subject));
    }
  }
  const auto median = [](Subject& subject) {
    std::ranges::sort(subject.millis);
    return subject.millis.at(subject.millis.size() / 2);
  };
  for (Subject& subject : subjects) {
    std::printf("%-32s %9.3f ms %9.2f x\n", subject.name.c_str(), median(subject),
                median(subject) / median(subjects.front()));
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    measure({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "measure: %s\n", error.what());
    return 1;
  }
}

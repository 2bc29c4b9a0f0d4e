// measure ROUNDS NAME INPUT COMMAND [NAME INPUT COMMAND]…
//
// Runs the commands in turn, so that changes in the machine's load hit all alike, and prints each
// one's median CPU time and its ratio to the first. COMMAND is split at spaces.

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "core/text/text.hpp"

namespace {

struct Subject {
  std::string name;
  std::string input;
  std::vector<std::string> words;
  std::vector<double> millis;
};

// Not os::spawn: the fork there would be charged to the child, and flatter every ratio.
double cpu_millis(Subject& subject) {
  std::vector<char*> argv(subject.words.size() + 1);
  std::ranges::transform(subject.words, argv.begin(),
                         [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, subject.input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = 0;
  rusage used{};
  const int error = posix_spawn(&child, argv.front(), &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0 || wait4(child, &status, 0, &used) != child || status != 0) {
    throw std::runtime_error(subject.name + " failed");
  }
  return (static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000) +
         (static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000);
}

void measure(const std::vector<std::string>& words) {
  std::vector<Subject> subjects;
  for (std::size_t at = 1; at + 2 < words.size(); at += 3) {
    subjects.push_back({words[at], words[at + 1], cmdq::text::split(words[at + 2], ' ')});
  }
  for (int round = std::stoi(words.at(0)); round > 0; --round) {
    for (Subject& subject : subjects) {
      subject.millis.push_back(cpu_millis(subject));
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

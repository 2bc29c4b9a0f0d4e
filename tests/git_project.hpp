#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "core/os/files.hpp"
#include "core/os/process.hpp"

namespace cmdq::test {

// Runs shell commands in a directory, as a person who has set up git, and returns what they print.
inline std::string shell(const os::Path& directory, const std::string& commands) {
  const os::Finished finished = os::run({.argv = {"/bin/sh", "-ec", commands},
                                         .environment = {{"PATH", "/usr/local/bin:/usr/bin:/bin"},
                                                         {"GIT_AUTHOR_NAME", "Test"},
                                                         {"GIT_COMMITTER_NAME", "Test"},
                                                         {"EMAIL", "test@example.com"}},
                                         .directory = directory});
  if (finished.code != 0) {
    throw std::runtime_error(commands + " failed: " + finished.err);
  }
  return finished.out;
}

// With one commit, of a.txt with the lines "one" to "nine".
inline os::Path make_repository(const os::Path& directory) {
  std::filesystem::create_directories(directory);
  os::write_file(directory / "a.txt", "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n");
  shell(directory, "git init -q -b main; git add .; git commit -qm first");
  return directory;
}

}  // namespace cmdq::test

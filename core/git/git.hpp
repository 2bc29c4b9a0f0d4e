#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/os/process.hpp"

namespace cmdq::git {

using Words = std::vector<std::string>;

// The nearest directory at or above this one that has a .git. It runs no program.
std::optional<os::Path> enclosing_repository(const os::Path& directory);

// The same, unless the directory is no part of that repository: it is ignored there, or that only
// tracks the home's dotfiles.
std::optional<os::Path> repository_of(const os::Path& directory);

// Runs git in one directory, with no hooks and no questions, until its time is used up.
class Git {
 public:
  static constexpr std::size_t max_output_bytes = std::size_t{64} << 20U;

  explicit Git(os::Path directory, std::chrono::seconds time = std::chrono::minutes(2));

  void set(const std::string& variable, const std::string& value) {
    environment_[variable] = value;
  }

  // Both throw std::runtime_error if git is missing or too slow.
  os::Finished attempt(const Words& words, std::string_view input = {}) const;
  // Returns its output, less the last newline. It also throws, with git's words, if that fails.
  std::string run(const Words& words, std::string_view input = {}) const;

 private:
  os::Path directory_;
  os::Environment environment_;
  std::chrono::seconds time_;
  std::chrono::milliseconds deadline_;
};

// From the root, which `git` is in: the files that are new, changed or gone since its index. A
// repository inside it that is untracked or has changes is named with a slash at its end.
Words changed_files(const Git& git, const os::Path& root);

}  // namespace cmdq::git

#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/os/process.hpp"

namespace cmdq::git {

using Words = std::vector<std::string>;
// The ids of git's objects.
using Commit = std::string;
using Tree = std::string;

// The nearest directory at or above this one that has a .git. It runs no program.
std::optional<os::Path> enclosing_repository(const os::Path& directory);

// The same, unless that only tracks the home's dotfiles.
std::optional<os::Path> working_tree_of(const os::Path& directory);

// The same, unless the directory is ignored there. This one runs git.
std::optional<os::Path> repository_of(const os::Path& directory);

// Runs git in one directory, with no hooks and no questions, until its time is used up.
class Git {
 public:
  static constexpr std::size_t max_output_bytes = std::size_t{64} << 20U;

  explicit Git(os::Path directory, std::chrono::seconds time = std::chrono::minutes(2));

  const os::Path& directory() const { return directory_; }
  // With the same variables and deadline.
  Git in(os::Path directory) const;

  void set(const std::string& variable, const std::string& value) {
    environment_[variable] = value;
  }
  // From here on new objects go into that directory, and the repository's own are only read.
  void keep_new_objects_in(const os::Path& objects);

  // All of these throw std::runtime_error if git is missing or too slow.
  os::Finished attempt(const Words& words, std::string_view input = {}) const;
  // Returns its output, less the last newline. It also throws, with git's words, if that fails.
  std::string run(const Words& words, std::string_view input = {}) const;
  // The same, split at the separator. It throws where the output would be cut short.
  Words list(const Words& words, char separator, std::string_view input = {}) const;
  // For a command that says no with exit code 1. Unset if it does.
  std::optional<std::string> ask(const Words& words) const;

  // Unset if there is no such commit.
  std::optional<Commit> commit_named(const std::string& name) const;
  std::optional<Commit> tip_of(const std::string& branch) const;
  // Unset if HEAD is detached.
  std::optional<std::string> current_branch() const;
  // Whether the first is the second, or in its history.
  bool is_ancestor(const Commit& older, const Commit& newer) const;
  // Where git keeps one of its own files, such as "index", for this working tree.
  os::Path own_file(const std::string& name) const;
  // The directory that all the worktrees of the repository share.
  os::Path common_directory() const;

 private:
  const Words& overrides() const;

  os::Path directory_;
  os::Environment environment_;
  std::chrono::seconds time_;
  std::chrono::milliseconds deadline_;
  mutable std::optional<Words> overrides_;
};

inline std::string ref_of(const std::string& branch) {
  return "refs/heads/" + branch;
}

// Each word followed by a zero byte, as git reads a list with -z.
std::string zero_terminated(const Words& words);

// From the root, which `git` is in: the files that are new, changed or gone since its index. A
// repository inside it that is untracked or has changes is named with a slash at its end.
Words changed_files(const Git& git, const os::Path& root);

}  // namespace cmdq::git

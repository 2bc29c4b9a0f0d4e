#include "core/git/git.hpp"

#include <unistd.h>

#include <stdexcept>

#include "core/os/paths.hpp"
#include "core/os/platform.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {

std::optional<os::Path> enclosing_repository(const os::Path& directory) {
  for (os::Path each = directory; each.has_relative_path(); each = each.parent_path()) {
    if (::access((each / ".git").c_str(), F_OK) == 0) {
      return each;
    }
  }
  return std::nullopt;
}

std::optional<os::Path> repository_of(const os::Path& directory) {
  auto root = enclosing_repository(directory);
  if (!root || *root == directory) {
    return root;
  }
  if (root->native() == os::env("HOME")) {
    return std::nullopt;
  }
  Git git(*root);
  git.set("GIT_LITERAL_PATHSPECS", "0");  // This command refuses it.
  return git.attempt({"check-ignore", "--quiet", directory}).code == 0 ? std::nullopt : root;
}

Git::Git(os::Path directory, std::chrono::seconds time)
    : directory_(std::move(directory)),
      environment_(os::current_environment()),
      time_(time),
      deadline_(os::awake_time() + time) {
  // Inherited from a git hook, these would point at another repository.
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}) {
    environment_.erase(name);
  }
  set("LC_ALL", "C");
  set("GIT_OPTIONAL_LOCKS", "0");
  set("GIT_LITERAL_PATHSPECS", "1");
  set("GIT_TERMINAL_PROMPT", "0");
}

os::Finished Git::attempt(const Words& words, std::string_view input) const {
  const auto program = os::find_program("git", os::env("PATH").value_or("") + ":/usr/bin");
  if (!program) {
    throw std::runtime_error("git is not installed.");
  }
  os::Command command{.argv = {*program, "-C", directory_, "-c", "core.hooksPath=/dev/null", "-c",
                               "core.fsmonitor=false", "-c", "core.quotePath=false"},
                      .environment = environment_};
  command.argv.insert(command.argv.end(), words.begin(), words.end());
  auto finished = os::run_within(
      command, input, {.time = deadline_ - os::awake_time(), .output_bytes = max_output_bytes});
  if (!finished) {
    throw std::runtime_error("git took more than " + std::to_string(time_.count()) + " s in " +
                             directory_.string() + ".");
  }
  return std::move(*finished);
}

std::string Git::run(const Words& words, std::string_view input) const {
  os::Finished finished = attempt(words, input);
  if (finished.code != 0 && finished.out.size() < max_output_bytes) {
    throw std::runtime_error("git failed: " +
                             text::one_line(text::first_bytes(
                                 finished.err.empty() ? finished.out : finished.err, 1000)));
  }
  if (finished.out.ends_with('\n')) {
    finished.out.pop_back();
  }
  return std::move(finished.out);
}

Words changed_files(const Git& git, const os::Path& root) {
  Words names = text::split(
      git.run({"ls-files", "-z", "--others", "--modified", "--exclude-standard"}), '\0');
  if (::access((root / ".gitmodules").c_str(), F_OK) == 0) {
    for (const std::string& name : text::split(
             git.run({"diff-files", "-z", "--name-only", "--ignore-submodules=none"}), '\0')) {
      if (::access((root / name / ".git").c_str(), F_OK) == 0) {
        names.push_back(name + '/');
      }
    }
  }
  return names;
}

}  // namespace cmdq::git

#include "core/git/git.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/os/paths.hpp"
#include "core/os/platform.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

// Git's --config-env takes a value from a variable, and unlike -c it takes any name.
constexpr const char* variable_holding_false = "CMDQ_GIT_FALSE";
constexpr const char* variable_holding_plain_merge = "CMDQ_GIT_PLAIN_MERGE";

// Hooks fire only where an index or a ref is written, and merge drivers only in a merge.
bool can_run_the_persons_programs(const Words& words) {
  constexpr std::array<std::string_view, 9> commands{"apply",      "checkout-index", "merge-tree",
                                                     "read-tree",  "symbolic-ref",   "update-index",
                                                     "update-ref", "worktree",       "write-tree"};
  return std::ranges::count(commands, words.front()) > 0;
}

[[noreturn]] void report_kill(int code) {
  throw Refusal(message("git_killed", "git was killed, with signal {}", code - 128));
}

[[noreturn]] void report_failure(const os::Finished& finished) {
  const std::string& said = finished.err.empty() ? finished.out : finished.err;
  if (finished.code > 128 && said.empty()) {
    report_kill(finished.code);
  }
  throw Refusal(
      message("git_failed", "git failed: {}", text::one_line(text::first_bytes(said, 1000))));
}

std::string less_last_newline(std::string output) {
  if (output.ends_with('\n')) {
    output.pop_back();
  }
  return output;
}

}  // namespace

std::optional<os::Path> enclosing_repository(const os::Path& directory) {
  for (os::Path each = directory; each.has_relative_path(); each = each.parent_path()) {
    // Codex's sandbox makes an empty .git in each folder that it may write, and can leave it there.
    if (std::error_code missing;
        std::filesystem::is_regular_file(each / ".git", missing) ||
        std::filesystem::exists(std::filesystem::symlink_status(each / ".git/HEAD", missing))) {
      return each;
    }
  }
  return std::nullopt;
}

std::optional<os::Path> working_tree_of(const os::Path& directory) {
  auto root = enclosing_repository(directory);
  return root && *root != directory && root->native() == os::env("HOME") ? std::nullopt : root;
}

std::optional<os::Path> repository_of(const os::Path& directory) {
  auto root = working_tree_of(directory);
  if (!root || *root == directory) {
    return root;
  }
  const Git git(*root);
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
  set("GIT_TERMINAL_PROMPT", "0");
  set(variable_holding_false, "false");
  set(variable_holding_plain_merge, "git merge-file --quiet %A %O %B");
}

Git Git::in(os::Path directory) const {
  Git elsewhere = *this;
  elsewhere.directory_ = std::move(directory);
  elsewhere.overrides_.reset();
  return elsewhere;
}

void Git::keep_new_objects_in(const os::Path& objects) {
  // In quotes, or a colon would divide it.
  set("GIT_ALTERNATE_OBJECT_DIRECTORIES",
      '"' +
          text::replace_all(text::replace_all(own_file("objects").native(), "\\", "\\\\"), "\"",
                            "\\\"") +
          '"');
  set("GIT_OBJECT_DIRECTORY", objects);
}

// Since 2.54 git also runs hooks that are named in its configuration, whatever core.hooksPath is.
// A merge driver could drop a change that a diff has shown.
const Words& Git::overrides() const {
  if (!overrides_) {
    Words options;
    const os::Finished keys = attempt({"config", "-z", "--name-only", "--get-regexp",
                                       R"(^(hook\..+\.event|merge\..+\.driver)$)"});
    for (const std::string& key : text::split(keys.out, '\0')) {
      options.push_back("--config-env=" +
                        (key.starts_with("hook.")
                             ? key.substr(0, key.rfind('.')) + ".enabled=" + variable_holding_false
                             : key + '=' + variable_holding_plain_merge));
    }
    overrides_ = std::move(options);
  }
  return *overrides_;
}

os::Finished Git::attempt(const Words& words, std::string_view input) const {
  const auto program = os::find_program("git", os::env("PATH").value_or("") + ":/usr/bin");
  if (!program) {
    throw Refusal(message("git_missing", "git is not installed."));
  }
  os::Command command{.argv = {*program, "-C", directory_}, .environment = environment_};
  // A file's name is never a pattern. Only check-ignore refuses to be told so.
  command.environment["GIT_LITERAL_PATHSPECS"] = words.front() == "check-ignore" ? "0" : "1";
  // Whatever the person has set, git runs no program of theirs but filters, looks at the files
  // themselves, and keeps an index in one file.
  for (const char* setting :
       {"core.hooksPath=/dev/null", "core.fsmonitor=false", "core.ignoreStat=false",
        "core.logAllRefUpdates=true", "core.quotePath=false", "core.safecrlf=false",
        "core.splitIndex=false", "merge.default=text", "merge.directoryRenames=conflict",
        "submodule.recurse=false"}) {
    command.argv.insert(command.argv.end(), {"-c", setting});
  }
  if (can_run_the_persons_programs(words)) {
    std::ranges::copy(overrides(), std::back_inserter(command.argv));
  }
  command.argv.insert(command.argv.end(), words.begin(), words.end());
  auto finished = os::run_within(
      command, input, {.time = deadline_ - os::awake_time(), .output_bytes = max_output_bytes});
  if (!finished) {
    throw Refusal(message("git_too_slow", "git took more than {} s in {}.", time_.count(),
                          directory_.string()));
  }
  // Callers take a failure for an answer, such as that a branch does not exist.
  if (finished->code == 128 + SIGKILL) {
    report_kill(finished->code);
  }
  return std::move(*finished);
}

std::string Git::run(const Words& words, std::string_view input) const {
  os::Finished finished = attempt(words, input);
  if (finished.code != 0 && finished.out.size() < max_output_bytes) {
    report_failure(finished);
  }
  return less_last_newline(std::move(finished.out));
}

Words Git::list(const Words& words, char separator, std::string_view input) const {
  const os::Finished finished = attempt(words, input);
  if (finished.out.size() >= max_output_bytes) {
    throw Refusal(message("git_lists_too_much", "git {} lists more than {} in {}.", words.front(),
                          text::size_of(max_output_bytes), directory_.string()));
  }
  if (finished.code != 0) {
    report_failure(finished);
  }
  return text::split(finished.out, separator);
}

std::optional<std::string> Git::ask(const Words& words) const {
  os::Finished finished = attempt(words);
  if (finished.code > 1) {
    report_failure(finished);
  }
  return finished.code == 0 ? std::optional(less_last_newline(std::move(finished.out)))
                            : std::nullopt;
}

std::optional<Commit> Git::commit_named(const std::string& name) const {
  return ask({"rev-parse", "--quiet", "--verify", name + "^{commit}"});
}

std::optional<Commit> Git::tip_of(const std::string& branch) const {
  return commit_named(ref_of(branch));
}

std::optional<std::string> Git::current_branch() const {
  // Not --short, which says "heads/main" if there is a tag "main" too.
  const auto ref = ask({"rev-parse", "--quiet", "--verify", "--symbolic-full-name", "HEAD"});
  const std::string prefix = ref_of("");
  return ref && ref->starts_with(prefix) ? std::optional(ref->substr(prefix.size())) : std::nullopt;
}

bool Git::is_ancestor(const Commit& older, const Commit& newer) const {
  return older == newer || ask({"merge-base", "--is-ancestor", older, newer}).has_value();
}

os::Path Git::own_file(const std::string& name) const {
  return run({"rev-parse", "--path-format=absolute", "--git-path", name});
}

os::Path Git::common_directory() const {
  return run({"rev-parse", "--path-format=absolute", "--git-common-dir"});
}

std::string zero_terminated(const Words& words) {
  std::string all;
  for (const std::string& word : words) {
    all.append(word).push_back('\0');
  }
  return all;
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

#include "core/git/checkouts.hpp"

#include <array>

#include "core/text/text.hpp"

namespace cmdq::git {

namespace fs = std::filesystem;

std::vector<Checkout> checkouts_of(const Git& repository) {
  std::vector<Checkout> checkouts;
  for (const std::string& line : repository.list({"worktree", "list", "--porcelain", "-z"}, '\0')) {
    const std::size_t space = std::min(line.find(' '), line.size());
    const std::string key = line.substr(0, space);
    const std::string value = line.substr(std::min(space + 1, line.size()));
    if (key == "worktree") {
      checkouts.push_back({.root = value});
    } else if (key == "HEAD") {
      checkouts.back().head = value;
    } else if (key == "branch") {
      checkouts.back().branch = value.substr(ref_of("").size());
    } else if (key == "locked") {
      checkouts.back().lock = value;
    }
  }
  // For a submodule, or with --separate-git-dir, git names its own directory as the main checkout.
  if (const os::Path own = repository.run({"rev-parse", "--absolute-git-dir"});
      !checkouts.empty() && own == repository.common_directory()) {
    checkouts.front().root = repository.directory();
  }
  return checkouts;
}

std::optional<Operation> unfinished_operation(const Git& git) {
  struct Sign {
    const char* file;
    const char* name;
  };
  constexpr std::array signs{Sign{"rebase-merge", "a rebase"},
                             Sign{"rebase-apply/applying", "a `git am`"},
                             Sign{"rebase-apply", "a rebase"},
                             Sign{"MERGE_HEAD", "a merge"},
                             Sign{"CHERRY_PICK_HEAD", "a cherry-pick"},
                             Sign{"REVERT_HEAD", "a revert"},
                             Sign{"sequencer", "a cherry-pick or a revert"},
                             Sign{"BISECT_LOG", "a bisection"}};
  const os::Path own = git.run({"rev-parse", "--absolute-git-dir"});
  for (const Sign& sign : signs) {
    if (!fs::exists(own / sign.file)) {
      continue;
    }
    Operation operation{.name = sign.name};
    if (fs::is_directory(own / sign.file)) {
      const std::string ref(
          text::trim(os::read_file(own / sign.file / "head-name", 4096).value_or("")));
      if (ref.starts_with(ref_of(""))) {
        operation.branch = ref.substr(ref_of("").size());
      }
    }
    return operation;
  }
  // `git stash pop` and `git merge --squash` leave no other sign.
  if (!git.run({"ls-files", "--unmerged"}).empty()) {
    return Operation{.name = "resolving a conflict"};
  }
  return std::nullopt;
}

void clear_stale_lock(const os::Path& lock_file) {
  if (!os::poll_until(std::chrono::seconds(2), [&] { return !fs::exists(lock_file); })) {
    fs::remove(lock_file);
  }
}

void clear_unused_lock(const os::Path& lock_file) {
  constexpr std::uintmax_t longest_id_line = 65;
  if (std::error_code missing; fs::file_size(lock_file, missing) <= longest_id_line) {
    clear_stale_lock(lock_file);
  }
}

}  // namespace cmdq::git

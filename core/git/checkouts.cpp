#include "core/git/checkouts.hpp"

#include <array>

#include "core/text/text.hpp"

namespace cmdq::git {

namespace fs = std::filesystem;

std::vector<Checkout> checkouts_of(const Git& repository) {
  // -z came in git 2.36. Without it, only a path with a line break in it is misread.
  const os::Finished listed = repository.attempt({"worktree", "list", "--porcelain", "-z"});
  std::vector<Checkout> checkouts;
  for (const std::string& line : listed.code == 0
                                     ? text::split(listed.out, '\0')
                                     : repository.list({"worktree", "list", "--porcelain"}, '\n')) {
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

namespace {

std::string first_line_of(const os::Path& file) {
  return text::opening_line(os::read_file(file, 4096).value_or(""), 4096);
}

std::optional<Operation> operation_marked_in(const os::Path& own) {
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
  for (const Sign& sign : signs) {
    const os::Path file = own / sign.file;
    if (!fs::exists(file)) {
      continue;
    }
    if (!fs::is_directory(file)) {
      return Operation{.name = sign.name, .mark = sign.file + first_line_of(file)};
    }
    Operation operation{.name = sign.name, .mark = sign.file + first_line_of(file / "orig-head")};
    if (const std::string ref = first_line_of(file / "head-name"); ref.starts_with(ref_of(""))) {
      operation.branch = ref.substr(ref_of("").size());
    }
    return operation;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Operation> operation_under_way_in(const os::Path& root) {
  // In a linked worktree or a submodule, .git is a file that names the directory.
  constexpr std::string_view pointer = "gitdir: ";
  const std::string line = fs::is_regular_file(root / ".git") ? first_line_of(root / ".git") : "";
  return operation_marked_in(root /
                             (line.starts_with(pointer) ? line.substr(pointer.size()) : ".git"));
}

std::optional<Operation> unfinished_operation(const Git& git) {
  if (auto operation = operation_marked_in(git.run({"rev-parse", "--absolute-git-dir"}))) {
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

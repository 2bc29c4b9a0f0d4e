#include "core/git/repository_lock.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "core/git/checkouts.hpp"
#include "core/git/index.hpp"
#include "core/language/refusal.hpp"
#include "core/os/lock.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

namespace fs = std::filesystem;

// While a working tree's files are being changed, this file in git's directory holds the root, the
// branch and the two commits, each followed by a zero byte. The branch moves last.
constexpr const char* journal_name = "cmdq-move";
constexpr const char* lock_name = "cmdq-lock";

struct Move {
  os::Path root;
  std::string branch;
  Commit from;
  Commit to;
  fs::file_time_type began_at{};
};

fs::file_status status_of(const os::Path& file) {
  std::error_code missing;
  return fs::symlink_status(file, missing);
}

std::optional<os::Path> checkout_that_has(const Git& repository, const std::string& branch) {
  std::optional<os::Path> root;
  for (const Checkout& checkout : checkouts_of(repository)) {
    if ((checkout.branch && checkout.branch != branch) || !fs::exists(checkout.root / ".git")) {
      continue;
    }
    const auto operation = unfinished_operation(repository.in(checkout.root));
    if (operation && (checkout.branch || operation->branch == branch)) {
      throw Refusal(message("checkout_is_busy",
                            "{} is in the middle of {} on {}. Conclude or abort that first.",
                            checkout.root.string(), phrase(operation->name), branch));
    }
    root = checkout.branch && !root ? std::optional(checkout.root) : root;
  }
  return root;
}

// What is on disk where a new file would go, and is not itself about to be deleted.
std::optional<std::string> obstacle_to(const os::Path& root, const std::string& name,
                                       const std::set<std::string>& tracked) {
  os::Path part;
  for (const os::Path& component : os::Path(name)) {
    part /= component;
    const fs::file_status status = status_of(root / part);
    if (!fs::is_directory(status)) {
      return fs::exists(status) && !tracked.contains(part) ? std::optional(part) : std::nullopt;
    }
  }
  for (const auto& entry : fs::recursive_directory_iterator(root / name)) {
    std::string inner = entry.path().lexically_relative(root);
    if (!fs::is_directory(entry.symlink_status()) && !tracked.contains(inner)) {
      return inner;
    }
  }
  return std::nullopt;
}

// Work in other files stays as it is, staged or not.
void check_no_uncommitted_work_in(const std::vector<EntryChange>& changes, const Git& checkout,
                                  const Move& move) {
  std::set<std::string> uncommitted;
  for (Words listing : {Words{"diff-index", "--cached", move.from}, Words{"diff-files"}}) {
    listing.insert(listing.end(), {"-z", "--name-only", "--ignore-submodules=dirty", "--"});
    const Words names = checkout.list(listing, '\0');
    uncommitted.insert(names.begin(), names.end());
  }
  Words both;
  for (const EntryChange& change : changes) {
    if (uncommitted.contains(change.name)) {
      both.push_back(change.name);
    }
  }
  if (!both.empty()) {
    throw Refusal(message("uncommitted_changes",
                          "{} has uncommitted changes to {}, which this would change too. Commit "
                          "or stash them first.",
                          move.root.string(), first_few(both)));
  }
}

// Git itself would overwrite a file that it ignores.
void check_nothing_is_overwritten(const Git& checkout, const Move& move) {
  const std::vector<EntryChange> changes = changes_between(checkout, move.from, move.to);
  std::set<std::string> tracked;
  for (const EntryChange& change : changes) {
    if (change.before.exists()) {
      tracked.insert(change.name);
    }
  }
  for (const EntryChange& change : changes) {
    const bool is_new_file = (!change.before.exists() || change.before.is_link_to_repository()) &&
                             change.after.exists() && !change.after.is_link_to_repository();
    if (const auto name =
            is_new_file ? obstacle_to(move.root, change.name, tracked) : std::nullopt) {
      throw Refusal(message("would_overwrite",
                            "that would overwrite {}, which is in no commit. Move it away first.",
                            (move.root / *name).string()));
    }
  }
  checkout.attempt({"update-index", "-q", "--refresh"});
  check_no_uncommitted_work_in(changes, checkout, move);
  checkout.run({"read-tree", "--dry-run", "-m", "-u", move.from, move.to});
}

// The files that hold what the move meant to write, or the start of that.
std::set<std::string> written_by(const Git& checkout, const Move& move,
                                 const std::vector<EntryChange>& changes) {
  const ScratchIndex index(checkout);
  set_entries(index.git(), changes, &EntryChange::after);
  const Words others = index.git().list({"ls-files", "-z", "--modified"}, '\0');
  const std::set<std::string> differing(others.begin(), others.end());

  std::set<std::string> written;
  for (const EntryChange& change : changes) {
    const os::Path file = move.root / change.name;
    const auto is_cut_short = [&] {
      return fs::is_regular_file(status_of(file)) && fs::last_write_time(file) >= move.began_at &&
             checkout.attempt({"cat-file", "--filters", move.to + ':' + change.name})
                 .out.starts_with(os::read_file(file, Git::max_output_bytes).value_or(""));
    };
    if (change.after.exists() && !change.after.is_link_to_repository() &&
        (!differing.contains(change.name) || is_cut_short())) {
      written.insert(change.name);
    }
  }
  return written;
}

void remove_with_empty_folders(const os::Path& root, const std::string& name) {
  std::error_code not_empty;
  for (os::Path each = name; !each.empty() && fs::remove(root / each, not_empty);) {
    each = each.parent_path();
  }
}

void clear_locks_left_by(const Git& checkout, const Move& move) {
  for (const std::string& name : {std::string("index"), std::string("HEAD"), ref_of(move.branch)}) {
    const os::Path lock = checkout.own_file(name + ".lock");
    if (std::error_code missing; fs::last_write_time(lock, missing) >= move.began_at) {
      clear_unused_lock(lock);
    }
  }
}

// Whatever the person has changed or committed since then stays as it is.
void restore_files(const Git& checkout, const Move& move) {
  std::vector<EntryChange> changes = changes_between(checkout, move.from, move.to);
  for (const EntryChange& committed : changes_between(checkout, move.from, "HEAD")) {
    std::erase_if(changes, [&](const EntryChange& each) { return each.name == committed.name; });
  }
  for (const std::string& name : written_by(checkout, move, changes)) {
    remove_with_empty_folders(move.root, name);
  }
  set_entries(checkout, changes, &EntryChange::before);
  Words missing;
  for (const EntryChange& change : changes) {
    if (change.before.exists() && !fs::exists(status_of(move.root / change.name))) {
      missing.push_back(change.name);
    }
  }
  checkout.run({"checkout-index", "--index", "-z", "--stdin"}, zero_terminated(missing));
  checkout.attempt({"update-index", "-q", "--refresh"});
}

}  // namespace

RepositoryLock::RepositoryLock(const Git& repository)
    : repository_(repository),
      journal_(repository.common_directory() / journal_name),
      lock_(os::lock_file(journal_.parent_path() / lock_name)),
      restored_(undo_unfinished_move()) {}

bool RepositoryLock::is_free(const Git& repository) {
  return static_cast<bool>(os::try_lock_file(repository.common_directory() / lock_name));
}

std::optional<os::Path> RepositoryLock::check_move(const std::string& branch, const Commit& from,
                                                   const Commit& to) const {
  auto root = checkout_that_has(repository_, branch);
  if (repository_.tip_of(branch) != from) {
    throw Refusal(message("branch_moved", "{} has moved meanwhile. Try again.", branch));
  }
  if (root) {
    check_nothing_is_overwritten(repository_.in(*root), {*root, branch, from, to});
  }
  return root;
}

void RepositoryLock::move_branch(const std::string& branch, const Commit& from,
                                 const Commit& to) const {
  const auto root = check_move(branch, from, to);
  const Git git = root ? repository_.in(*root) : repository_;
  if (root) {
    os::replace_file(journal_, zero_terminated({*root, branch, from, to}), os::Survive::power_cut);
  }
  try {
    if (root) {
      git.run({"read-tree", "-m", "-u", from, to});
    }
    if (root && git.current_branch() != branch) {
      throw Refusal(message("checkout_left_branch", "{} has left {} meanwhile. Try again.",
                            root->string(), branch));
    }
    git.run({"update-ref", "-m", "cmdq: move", ref_of(branch), to, from});
    if (!repository_.is_ancestor(to, ref_of(branch))) {
      throw Refusal(message("branch_did_not_move",
                            "git has reported success, but {} has not moved.", branch));
    }
  } catch (const std::runtime_error&) {
    undo_unfinished_move();
    throw;
  }
  fs::remove(journal_);
}

std::optional<os::Path> RepositoryLock::undo_unfinished_move() const {
  const Words parts = text::split(os::read_file(journal_, 65536).value_or(""), '\0');
  std::optional<os::Path> restored;
  if (parts.size() == 4 && fs::exists(parts[0] + "/.git")) {
    const Move move{parts[0], parts[1], parts[2], parts[3], fs::last_write_time(journal_)};
    const Git checkout = repository_.in(move.root);
    clear_locks_left_by(checkout, move);
    // Git may have pruned a commit that never got onto a branch.
    if (checkout.commit_named(move.to) && !checkout.is_ancestor(move.to, "HEAD")) {
      restore_files(checkout, move);
      restored = move.root;
    }
  }
  fs::remove(journal_);
  return restored;
}

std::optional<os::Path> settle_moves_in(const os::Path& working_tree) {
  const Git git(working_tree, std::chrono::hours(1));
  return fs::exists(git.common_directory() / journal_name) ? RepositoryLock(git).restored()
                                                           : std::nullopt;
}

}  // namespace cmdq::git

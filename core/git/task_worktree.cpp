#include "core/git/task_worktree.hpp"

#include <unistd.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <set>

#include "core/git/git.hpp"
#include "core/os/lock.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::hours time_for_git{1};

os::Path marker_of(const Worktree& tree) {
  return tree.root + ".prepared";
}
bool exists(const Worktree& tree) {
  return fs::exists(tree.root + "/.git");
}
std::string ref_of(const Worktree& tree) {
  return "refs/heads/" + tree.branch;
}

bool has_branch(const Git& git, const Worktree& tree) {
  return git.attempt({"rev-parse", "--verify", ref_of(tree)}).code == 0;
}

// Git reads the records of all worktrees when it adds one, and fails on one that is half written.
os::Fd take_turn(const Worktree& tree) {
  fs::create_directories(os::Path(tree.root).parent_path());
  return os::lock_file(os::Path(tree.root).replace_filename("lock"));
}

// Changes with the file's content. A small one may be a secret, which a mere `git stash` must not
// turn into work.
std::string stamped(const Worktree& tree, const std::string& name) {
  constexpr std::size_t small = std::size_t{1} << 20U;
  std::error_code gone;
  const os::Path file = os::Path(tree.root) / name;
  if (!fs::is_regular_file(fs::symlink_status(file, gone))) {
    return name;
  }
  const auto size = fs::file_size(file, gone);
  const std::string stamp = name + ' ' + std::to_string(size) + ' ';
  if (size > small || ::access(file.c_str(), R_OK) != 0) {
    const auto written = fs::last_write_time(file, gone).time_since_epoch();
    return stamp + std::to_string(static_cast<std::int64_t>(written.count()));
  }
  const std::string content = os::read_file(file, small).value_or("");
  boost::crc_32_type sum;
  sum.process_bytes(content.data(), content.size());
  return stamp + std::to_string(sum.checksum());
}

Words less_the_set_ups(Words files, const Worktree& tree) {
  const Words stamps =
      text::split(os::read_file(marker_of(tree), std::string::npos).value_or(""), '\0');
  const std::set<std::string> prepared(stamps.begin(), stamps.end());
  std::erase_if(files,
                [&](const std::string& name) { return prepared.contains(stamped(tree, name)); });
  return files;
}

Words unstaged_work(const Git& git, const Worktree& tree) {
  return less_the_set_ups(changed_files(git, tree.root), tree);
}

// A directory that is ignored as a whole is one entry.
Words ignored_files(const Git& git) {
  return text::split(git.run({"ls-files", "-z", "--others", "--ignored", "--exclude-standard",
                              "--directory", "--no-empty-directory"}),
                     '\0');
}

bool has_staged_work(const Git& git) {
  return git.attempt({"diff", "--cached", "--quiet"}).code != 0;
}

// Nobody is there to give a name or a passphrase.
Git committing_in(const os::Path& directory) {
  Git git(directory, time_for_git);
  if (git.attempt({"var", "GIT_COMMITTER_IDENT"}).code != 0) {
    for (const std::string role : {"GIT_AUTHOR", "GIT_COMMITTER"}) {
      git.set(role + "_NAME", "cmdq");
      git.set(role + "_EMAIL", "cmdq@localhost");
    }
  }
  return git;
}

// The agent may have gone to another branch there.
std::string tip_of(const Worktree& tree) {
  return exists(tree) ? Git(tree.root).run({"rev-parse", "HEAD"})
                      : Git(tree.repository).run({"rev-parse", "--verify", ref_of(tree)});
}

std::string merge_commit(const Git& git, const Worktree& tree, const std::string& tip,
                         const std::string& message) {
  const os::Finished trial =
      git.attempt({"merge-tree", "--write-tree", "--name-only", "--no-messages", "HEAD", tip});
  const Words lines = text::split(trial.out, '\n');
  if (trial.code == 1 && lines.size() > 1) {
    throw std::runtime_error(tree.branch + " conflicts with your checkout in " +
                             text::join(Words(lines.begin() + 1, lines.end()), ", ") +
                             ". Nothing was changed. `git merge " + tree.branch +
                             "` lets you resolve that.");
  }
  if (trial.code != 0) {
    throw std::runtime_error("git, which must be 2.38 or later, cannot merge: " +
                             text::one_line(text::first_bytes(trial.err, 300)));
  }
  return git.run({"commit-tree", "--no-gpg-sign", "-p", "HEAD", "-p", tip, lines.at(0)}, message);
}

}  // namespace

bool is_prepared(const Worktree& tree) {
  return exists(tree) && fs::exists(marker_of(tree));
}

void check_out(const Worktree& tree) {
  const os::Fd turn = take_turn(tree);
  fs::remove(marker_of(tree));
  const Git git(tree.repository, time_for_git);
  // The index is written last, so one that lacks it was cut off in the middle.
  if (exists(tree) && fs::exists(Git(tree.root).run(
                          {"rev-parse", "--path-format=absolute", "--git-path", "index"}))) {
    return;
  }
  // Clears what git remembers of one that was deleted by hand.
  git.attempt({"worktree", "remove", "--force", "--force", tree.root});
  git.run(has_branch(git, tree)
              ? Words{"worktree", "add", "--quiet", tree.root, tree.branch}
              : Words{"worktree", "add", "--quiet", "-b", tree.branch, tree.root, "HEAD"});
  fs::create_directories(tree.directory);
}

void mark_prepared(const Worktree& tree) {
  std::string stamps;
  const Git git(tree.root, time_for_git);
  for (const Words& names : {changed_files(git, tree.root), ignored_files(git)}) {
    for (const std::string& name : names) {
      stamps.append(stamped(tree, name)).push_back('\0');
    }
  }
  os::replace_file(marker_of(tree), stamps, os::Survive::power_cut);
}

void commit_work(const Worktree& tree, const std::string& message) {
  if (!exists(tree)) {
    return;
  }
  const Git git = committing_in(tree.root);
  if (const Words files = unstaged_work(git, tree); !files.empty()) {
    git.run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"},
            text::join(files, std::string(1, '\0')) + '\0');
  }
  if (has_staged_work(git)) {
    git.run({"commit", "--quiet", "--no-gpg-sign", "--cleanup=whitespace", "--file=-"}, message);
  }
}

Words uncommitted_files(const Worktree& tree) {
  return is_prepared(tree) ? unstaged_work(Git(tree.root), tree) : Words();
}

Words ignored_output(const Worktree& tree) {
  return is_prepared(tree) ? less_the_set_ups(ignored_files(Git(tree.root)), tree) : Words();
}

bool has_unmerged_work(const Worktree& tree) {
  if (!fs::exists(tree.repository + "/.git")) {
    return exists(tree);
  }
  const Git git(tree.repository);
  Words words{"rev-list", "--max-count=1"};
  if (has_branch(git, tree)) {
    words.push_back(ref_of(tree));
  }
  if (exists(tree)) {
    const Git inside(tree.root);
    if (has_staged_work(inside) || !unstaged_work(inside, tree).empty()) {
      return true;
    }
    words.push_back(tip_of(tree));
  }
  words.insert(words.end(), {"--not", "HEAD", "--exclude=cmdq/*", "--branches"});
  return !git.run(words).empty();
}

Merged merge(const Worktree& tree, const std::string& message) {
  const Git git = committing_in(tree.repository);
  const std::string tip = tip_of(tree);
  const Merged merged{.into = git.run({"rev-parse", "--abbrev-ref", "HEAD"}),
                      .commits = std::stoul(git.run({"rev-list", "--count", "HEAD.." + tip}))};
  if (merged.commits == 0) {
    return merged;
  }
  if (merged.into == "HEAD") {
    throw std::runtime_error(tree.repository +
                             " is on no branch. Check one out first. Nothing was changed.");
  }
  if (!git.run({"status", "--porcelain", "--untracked-files=no"}).empty()) {
    throw std::runtime_error(
        tree.repository +
        " has uncommitted changes. Commit or stash them first. Nothing was changed.");
  }
  // The commit is made aside, so that the checkout only ever moves forward, wholly or not at all.
  const bool is_ahead = git.attempt({"merge-base", "--is-ancestor", "HEAD", tip}).code == 0;
  git.run({"merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash",
           is_ahead ? tip : merge_commit(git, tree, tip, message)});
  return merged;
}

void remove_worktree(const Worktree& tree) {
  const os::Fd turn = take_turn(tree);
  if (fs::exists(tree.repository + "/.git")) {
    const Git git(tree.repository, time_for_git);
    git.attempt({"worktree", "remove", "--force", "--force", tree.root});
    if (has_branch(git, tree)) {
      git.run({"branch", "--quiet", "-D", tree.branch});
    }
  }
  fs::remove_all(tree.root);
  fs::remove(marker_of(tree));
}

}  // namespace cmdq::git

#include "core/worktrees/nested.hpp"

#include <algorithm>

#include "core/git/reflog.hpp"
#include "core/worktrees/survey.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

// Not Git::in(), which would pass on the worktree's index and objects.
git::Git git_of(const git::Git& checkout, const std::string& folder) {
  return git::Git(checkout.directory() / folder, std::chrono::minutes(10));
}

bool is_submodule(const git::Git& checkout, const std::string& folder) {
  return checkout
             .attempt({"config", "--file", ".gitmodules", "--fixed-value", "--get-regexp",
                       R"(^submodule\..*\.path$)", folder})
             .code == 0;
}

bool has_unpushed(const git::Git& git, git::Words revisions, const git::Words& known) {
  revisions.insert(revisions.begin(), {"rev-list", "--max-count=1", "--ignore-missing"});
  revisions.insert(revisions.end(), {"--not", "--remotes"});
  revisions.insert(revisions.end(), known.begin(), known.end());
  revisions.emplace_back("--");
  const os::Finished finished = git.attempt(revisions);
  return finished.code != 0 || !finished.out.empty();
}

// A tag is taken for one that was fetched, unless its commit was made there.
bool has_commits_beyond(const git::Git& git, git::Words known) {
  const std::set<git::Commit> made_there = git::commits_made_in(git::moves_of(git, "HEAD"));
  if (!made_there.empty() && has_unpushed(git, {made_there.begin(), made_there.end()}, known)) {
    return true;
  }
  known.emplace_back("--tags");
  return has_unpushed(git, {"HEAD", "--branches", "refs/stash"}, known);
}

}  // namespace

bool is_scaffolding(const git::Git& checkout, const std::string& folder) {
  if (!fs::is_directory(checkout.directory() / folder / ".git") || is_submodule(checkout, folder)) {
    return false;
  }
  const os::Finished remotes = git_of(checkout, folder).attempt({"remote"});
  return remotes.code == 0 && remotes.out.empty() &&
         !checkout.ask({"check-ignore", "--quiet", "--no-index", "./" + folder + '/'});
}

git::Words files_of_scaffolding(const git::Git& checkout, const std::string& folder) {
  git::Words names;
  for (const std::string& name :
       git_of(checkout, folder)
           .list({"ls-files", "-z", "--cached", "--others", "--exclude-standard"}, '\0')) {
    names.push_back(os::Path(folder) / name);
  }
  // The project's own rules hold too.
  const std::string ignored =
      '\0' +
      checkout.attempt({"check-ignore", "--no-index", "-z", "--stdin"}, git::zero_terminated(names))
          .out;
  std::erase_if(names, [&](const std::string& name) {
    return name.ends_with('/') || ignored.find('\0' + name + '\0') != std::string::npos;
  });
  return names;
}

bool can_be_linked_to(const git::Git& checkout, const std::string& folder,
                      const git::Commit& commit) {
  if (!is_submodule(checkout, folder)) {
    return false;
  }
  // A submodule that is not checked out holds no commit that could be lost.
  return !fs::exists(checkout.directory() / folder / ".git") ||
         !has_unpushed(git_of(checkout, folder), {commit}, {});
}

bool has_work_of_its_own(const git::Git& checkout, const std::string& folder,
                         const git::Commit& base) {
  if (!fs::exists(checkout.directory() / folder / ".git")) {
    return true;
  }
  try {
    const git::Git git = git_of(checkout, folder);
    git::Words known;
    if (auto linked = checkout.ask({"rev-parse", "--quiet", "--verify", base + ':' + folder})) {
      known.push_back(std::move(*linked));
    }
    const Survey survey(git, git.commit_named("HEAD"));
    const auto is_work = [&](const std::string& name) {
      return has_work_of_its_own(git, name, "HEAD");
    };
    return !survey.changed.empty() || !survey.untracked.empty() ||
           std::ranges::any_of(survey.repositories, is_work) || has_commits_beyond(git, known);
  } catch (const std::runtime_error&) {
    return true;
  }
}

bool has_unpushed_commits(const os::Path& git_directory) {
  git::Git git(git_directory);
  // The working tree that its configuration names may be gone.
  git.set("GIT_DIR", git_directory);
  git.set("GIT_WORK_TREE", git_directory);
  return has_commits_beyond(git, {});
}

}  // namespace cmdq::worktrees

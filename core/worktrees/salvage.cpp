#include "core/worktrees/salvage.hpp"

#include <algorithm>

#include "core/git/commits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/nested.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

// Completes a `rev-list` that reads commits, so that it names only those which no ref will lead to.
Words once_the_branch_is_gone(Words words, const Worktree& tree) {
  words.insert(words.end(), {"--stdin", "--not", "--exclude=" + tree.branch, "--branches",
                             "--remotes", "--tags", "--"});
  return words;
}

// The tips of the commits that only the worktree, its branch or their reflogs lead to.
Words commits_that_would_go(const Workspace& workspace, const std::optional<git::Git>& checkout) {
  const git::Git& git = workspace.repository();
  const auto ever_at = [](const git::Git& where, const std::string& ref) {
    return where.attempt({"rev-list", "--walk-reflogs", ref, "--"}).out +
           where.attempt({"rev-parse", "--quiet", "--verify", ref}).out;
  };
  std::string tips = ever_at(git, git::ref_of(workspace.tree().branch));
  for (const WorktreeStep& step : workspace.steps()) {
    tips += step.end + '\n';
  }
  if (checkout) {
    tips += ever_at(*checkout, "HEAD");
    // A version of a file may have been staged and then overwritten.
    git::ScratchIndex index(*checkout);
    index.copy_from(checkout->own_file("index"));
    const os::Finished staged = index.git().attempt({"write-tree"});
    const auto head = checkout->commit_named("HEAD");
    if (const git::Tree tree(text::trim(staged.out)); staged.code == 0 && head &&
                                                      tree != git::tree_of(git, *head) &&
                                                      fs::exists(checkout->own_file("index"))) {
      tips += git::make_commit(git, tree, {*head}, "What was staged") + '\n';
    }
  }
  const Words lines = git.list(
      once_the_branch_is_gone({"rev-list", "--ignore-missing", "--parents"}, workspace.tree()),
      '\n', tips);
  std::set<Commit> commits;
  std::set<Commit> parents;
  for (const std::string& line : lines) {
    const Words ids = text::split(line, ' ');
    commits.insert(ids.front());
    parents.insert(ids.begin() + 1, ids.end());
  }
  Words unique;
  std::ranges::set_difference(commits, parents, std::back_inserter(unique));
  return unique;
}

void save_files(const Workspace& workspace, const git::Git& checkout, const os::Path& trash) {
  const os::Path root = workspace.tree().root;
  const Commit head = checkout.commit_named("HEAD").value_or(workspace.tree().base);
  const Survey survey(checkout, head);
  const Leavings leavings(root);
  for (const std::string& name : survey.all()) {
    const fs::file_status status = fs::symlink_status(root / name);
    const bool is_repository = std::ranges::binary_search(survey.repositories, name);
    // A tracked file that is gone, or has become a folder, holds nothing.
    const bool holds_nothing =
        !fs::exists(status) ||
        (fs::is_directory(status) && std::ranges::count(survey.changed, name) > 0);
    if (!holds_nothing && !leavings.has(name) &&
        (!is_repository || has_work_of_its_own(checkout, name, workspace.next_step().base) ||
         !Survey(git::Git(root / name)).ignored.empty())) {
      move_to_trash(root / name, trash / "files" / name);
    }
  }
}

// Git keeps the submodules of a worktree among that worktree's own records.
void save_submodules(const git::Git& checkout, const os::Path& trash) {
  const os::Path modules = checkout.own_file("modules");
  std::error_code none;
  for (const auto& entry : fs::recursive_directory_iterator(modules, none)) {
    if (entry.path().filename() == "objects" && fs::exists(entry.path().parent_path() / "HEAD") &&
        has_unpushed_commits(entry.path().parent_path())) {
      move_to_trash(modules, trash / "submodules");
      return;
    }
  }
}

}  // namespace

// A bundle holds only what has a ref, so those are made in a repository that borrows the objects.
void bundle(const Workspace& workspace, const Words& tips, const os::Path& file) {
  const git::Git& repository = workspace.repository();
  const os::TemporaryDirectory folder;
  git::Git git(folder.path(), std::chrono::hours(1));
  git.run({"init", "--quiet", "--bare", "--template=",
           "--object-format=" + repository.run({"rev-parse", "--show-object-format"})});
  git.set("GIT_DIR", folder.path());
  git.set("GIT_OBJECT_DIRECTORY", repository.own_file("objects"));
  std::string updates;
  for (const Commit& tip : tips) {
    updates += "create refs/heads/" + tip.substr(0, 12) + ' ' + tip + '\n';
  }
  git.run({"update-ref", "--stdin"}, updates);
  std::string known;
  for (const std::string& line :
       repository.list(once_the_branch_is_gone({"rev-list", "--boundary"}, workspace.tree()), '\n',
                       text::join(tips, "\n") + '\n')) {
    known += line.starts_with('-') ? '^' + line.substr(1) + '\n' : "";
  }
  git.run({"bundle", "create", "--quiet", folder.path() / "bundle", "--branches", "--stdin"},
          known);
  move_to_trash(folder.path() / "bundle", file);
}

bool save_what_exists_nowhere_else(const Workspace& workspace, const os::Path& trash) {
  std::optional<git::Git> checkout;
  try {
    checkout = workspace.has_folder() ? std::optional(workspace.checkout()) : std::nullopt;
  } catch (const Trouble&) {
    move_to_trash(workspace.tree().root, trash / "files");
  }
  const Words tips = commits_that_would_go(workspace, checkout);
  if (!tips.empty()) {
    bundle(workspace, tips, trash / "commits.bundle");
  }
  if (checkout) {
    save_files(workspace, *checkout, trash);
    save_submodules(*checkout, trash);
  }
  const auto is_accounted_for = [&](const Commit& tip) {
    return std::ranges::any_of(workspace.steps(), [&](const WorktreeStep& step) {
      return step.end == tip && (step.landed_as || step.is_discarded);
    });
  };
  return !std::ranges::all_of(tips, is_accounted_for) || fs::exists(trash / "files") ||
         fs::exists(trash / "submodules");
}

Trashed contents_of(const os::Path& trash) {
  std::set<std::string> names;
  for (const auto& part : fs::directory_iterator(trash)) {
    if (!part.path().filename().native().starts_with("files")) {
      names.insert(part.path().filename());
      continue;
    }
    for (auto entry =
             fs::recursive_directory_iterator(part, fs::directory_options::skip_permission_denied);
         entry != fs::recursive_directory_iterator(); ++entry) {
      const std::string name = entry->path().lexically_relative(part);
      if (!fs::is_directory(entry->symlink_status())) {
        names.insert(name);
      } else if (name.ends_with(".git") || generated_part_of(part, name + "/.") == name + '/') {
        names.insert(name + '/');
        entry.disable_recursion_pending();
      }
    }
  }
  return {trash, {names.begin(), names.end()}};
}

}  // namespace cmdq::worktrees

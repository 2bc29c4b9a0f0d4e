#include "core/worktrees/removal.hpp"

#include <algorithm>

#include "core/git/checkouts.hpp"
#include "core/git/commits.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/left_out.hpp"
#include "core/worktrees/nested.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/steps.hpp"
#include "core/worktrees/trash.hpp"
#include "core/worktrees/work.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

std::optional<git::Checkout> record_of(const Workspace& workspace) {
  const std::vector<git::Checkout> all = git::checkouts_of(workspace.repository());
  const auto found = std::ranges::find(all, os::Path(workspace.tree().root), &git::Checkout::root);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

// Git itself holds a lock with this reason while it checks a new worktree out.
bool is_locked(const Workspace& workspace) {
  const auto record = record_of(workspace);
  return record && record->lock && record->lock != "initializing";
}

bool is_on_a_branch_of_the_persons(const git::Git& git, const Commit& commit) {
  return git.commit_named(commit) && git.run({"rev-list", "--max-count=1", commit, "--not",
                                              "--exclude=cmdq/*", "--branches", "--"})
                                         .empty();
}

bool is_merged(const Workspace& workspace, const std::vector<WorktreeStep>& steps,
               const IsWanted& is_wanted) {
  const git::Git& git = workspace.repository();
  const auto is_safe = [&](const WorktreeStep& step) {
    return !step.task || !is_wanted(step) || is_on_a_branch_of_the_persons(git, step.end) ||
           (step.landed_as && is_on_a_branch_of_the_persons(git, *step.landed_as));
  };
  const auto has_it_all = [&](const std::optional<std::string>& branch) {
    const auto tip = branch && !branch->starts_with("cmdq/") ? git.tip_of(*branch) : std::nullopt;
    const Work work = work_of(workspace, steps, is_wanted, tip);
    return work.is_in_branch;
  };
  return std::ranges::all_of(steps, is_safe) || has_it_all(workspace.tree().target) ||
         has_it_all(git.current_branch());
}

std::optional<std::string> work_at_risk(const Workspace& workspace,
                                        const std::vector<Task>& tasks) {
  const Worktree& tree = workspace.tree();
  // One that has outlived its tasks has nobody to say whose work is wanted.
  const IsWanted is_wanted = [&](const WorktreeStep& step) {
    return tasks.empty() || std::ranges::count(tasks, step.task, &Task::id) > 0;
  };
  std::vector<WorktreeStep> steps = workspace.steps();
  WorktreeStep latest = pending_step(workspace, Take::uncommitted_too, "Uncommitted work");
  latest.task = latest.task.value_or(tasks.empty() ? TaskId{} : tasks.back().id);
  const bool has_news = latest.end != workspace.next_step().start;
  if (has_news) {
    steps.push_back(latest);
  }
  if (!is_merged(workspace, steps, is_wanted)) {
    const auto last = std::ranges::find(
        tasks, std::ranges::find_if(steps.rbegin(), steps.rend(), is_wanted)->task, &Task::id);
    const bool needs_force =
        last != tasks.end() &&
        (last->status != Status::done ||
         (has_news && latest.end != pending_step(workspace, Take::commits, "").end));
    return "unmerged work on " + tree.branch + ". " +
           (last == tasks.end() || last->runs == 0
                ? "It is in " + tree.root
                : command_for("merge", *last, needs_force ? " --force" : "") + " brings it in");
  }

  const bool has_changed_files = std::ranges::any_of(steps, is_wanted);
  for (const LeftOut& each : is_checked_out(workspace, find_work(workspace))
                                 ? left_out_of(workspace, latest.end)
                                 : std::vector<LeftOut>()) {
    const std::string place =
        " in " + tree.root + '/' + text::one_line(each.name) + ". Move that to keep it";
    if (each.cause == Cause::repository) {
      return "unmerged work, in a repository of its own," + place;
    }
    // Beside other changes such a file is a by-product, for which the trash is enough.
    if (!has_changed_files) {
      return "only output that cannot be merged," + place;
    }
  }
  return std::nullopt;
}

// The same for each attempt at one removal, so that one which finishes it reports it all.
os::Path trash_for(const os::Paths& paths, const Worktree& tree) {
  return paths.trash() /
         (os::Path(tree.root).filename().string() + '.' + std::to_string(number(tree.id)));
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
  const Words lines =
      git.list({"rev-list", "--ignore-missing", "--parents", "--stdin", "--not",
                "--exclude=" + workspace.tree().branch, "--branches", "--remotes", "--tags", "--"},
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
  for (const std::string& line : repository.list(
           {"rev-list", "--boundary", "--stdin", "--not", "--exclude=" + workspace.tree().branch,
            "--branches", "--remotes", "--tags", "--"},
           '\n', text::join(tips, "\n") + '\n')) {
    known += line.starts_with('-') ? '^' + line.substr(1) + '\n' : "";
  }
  git.run({"bundle", "create", "--quiet", folder.path() / "bundle", "--branches", "--stdin"},
          known);
  move_to_trash(folder.path() / "bundle", file);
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
        (!is_repository || has_work_of_its_own(checkout, name, head) ||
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

void save_what_exists_nowhere_else(const Workspace& workspace, const os::Path& trash) {
  std::optional<git::Git> checkout;
  try {
    checkout = workspace.has_folder() ? std::optional(workspace.checkout()) : std::nullopt;
  } catch (const Trouble&) {
    move_to_trash(workspace.tree().root, trash / "files");
  }
  if (const Words tips = commits_that_would_go(workspace, checkout); !tips.empty()) {
    bundle(workspace, tips, trash / "commits.bundle");
  }
  if (checkout) {
    save_files(workspace, *checkout, trash);
    save_submodules(*checkout, trash);
  }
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

void delete_from_git(const Workspace& workspace) {
  const git::Git& git = workspace.repository();
  const Worktree& tree = workspace.tree();
  if (record_of(workspace)) {
    git.run({"worktree", "remove", "--force", "--force", tree.root});
  }
  const auto tip = git.tip_of(tree.branch);
  // The person may have checked it out to try it.
  if (tip && std::ranges::count(git::checkouts_of(git), tree.branch, &git::Checkout::branch) == 0) {
    git::clear_stale_lock(git.own_file(git::ref_of(tree.branch) + ".lock"));
    git.run({"update-ref", "-d", git::ref_of(tree.branch), *tip});
  }
}

void forget(store::Store& store, const Worktree& tree) {
  auto transaction = store.write();
  store.erase(tree);
  transaction.commit();
}

}  // namespace

Assessment assess(store::Store& store, const os::Paths& paths, const Worktree& tree) {
  Assessment found;
  if (!is_own(tree, paths) || tree.state == WorktreeState::planned ||
      (!has_repository(tree) && !fs::exists(tree.root))) {
    return found;
  }
  try {
    const Workspace workspace(store, paths, tree.id, Access::look);
    found.is_locked = is_locked(workspace);
    if (!tree.is_doomed && workspace.tree().state != WorktreeState::planned) {
      found.work_at_risk = work_at_risk(workspace, store.tasks_in(tree.id));
    }
  } catch (const std::runtime_error& error) {
    std::string cause = error.what();
    cause.erase(cause.find_last_not_of('.') + 1);
    if (!tree.is_doomed) {
      found.work_at_risk = "what may be unmerged work, as " + cause + ". Look in " + tree.root;
    }
  }
  return found;
}

void remove(store::Store& store, const os::Paths& paths, WorktreeId id,
            const std::function<void(const Trashed&)>& report) {
  const auto row = store.find_worktree(id);
  if (!row) {
    return;
  }
  const Worktree& tree = *row;
  // A branch that has the planned name is somebody else's.
  if (!is_own(tree, paths) || tree.state == WorktreeState::planned) {
    forget(store, tree);
    return;
  }
  const os::Path trash = trash_for(paths, tree);
  const os::Path remains = tree.root + ".removing";
  std::optional<Workspace> workspace;
  if (has_repository(tree)) {
    workspace.emplace(store, paths, id, Access::change);
    if (!workspace->tree().is_doomed) {
      return;  // Another command has been quicker.
    }
    if (is_locked(*workspace)) {
      throw std::runtime_error("it is locked.");
    }
    // An earlier attempt has moved the folder away only after it had saved everything.
    if (fs::exists(tree.root) || !fs::exists(remains)) {
      save_what_exists_nowhere_else(*workspace, trash);
    }
  } else if (fs::exists(tree.root)) {
    move_to_trash(tree.root, trash / "files");
  }
  if (fs::exists(trash)) {
    fs::last_write_time(trash, fs::file_time_type::clock::now());
    report(contents_of(trash));
  }

  // In one step, so that a removal that is cut off leaves no half of a worktree to be judged.
  if (fs::exists(tree.root)) {
    delete_folder(remains);
    fs::rename(tree.root, remains);
  }
  if (workspace) {
    delete_from_git(*workspace);
  }
  delete_folder(remains);
  Leavings(tree.root).forget();
  fs::remove(os::repository_note_of(tree.root));
  forget(store, tree);
}

}  // namespace cmdq::worktrees

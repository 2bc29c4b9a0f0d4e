#include "core/worktrees/repair.hpp"

#include <algorithm>

#include "core/git/commits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::worktrees {
namespace {

// The note has these in this order, each followed by a zero byte.
struct MergeUnderWay {
  Commit ours;
  Commit target;
  git::Tree marked_up;
  Words conflicts;

  static MergeUnderWay of(const Worktree& tree) {
    const Words parts =
        text::split(os::read_file(note_of_merge(tree), std::string::npos).value_or(""), '\0');
    return {parts.at(0), parts.at(1), parts.at(2), {parts.begin() + 3, parts.end()}};
  }
};

std::string merge_message(const Workspace& workspace) {
  return "Merge " + workspace.target().value_or("the target") + " into " + workspace.tree().branch +
         '\n';
}

std::ptrdiff_t count_markers(const std::string& content) {
  return std::ranges::count_if(text::split(content, '\n'), [](const std::string& line) {
    return line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
  });
}

// A file about git may have such lines of its own.
bool has_markers(const Workspace& workspace, const MergeUnderWay& merge, const std::string& name) {
  const os::Path file = os::Path(workspace.tree().root) / name;
  const auto markers_in = [&](const Commit& commit) {
    return count_markers(
        workspace.repository().attempt({"cat-file", "blob", commit + ':' + name}).out);
  };
  return std::filesystem::is_regular_file(file) &&
         count_markers(os::read_file(file, git::Git::max_output_bytes).value_or("")) >
             std::max(markers_in(merge.ours), markers_in(merge.target));
}

// As after `git checkout HEAD .`, which would make the merge undo the target's work without a word.
void check_target_is_kept(const Workspace& workspace, const MergeUnderWay& merge,
                          const git::Tree& files) {
  const git::Git& git = workspace.repository();
  const std::vector<git::EntryChange> edited = git::changes_between(git, merge.ours, files);
  Words lost;
  for (const git::EntryChange& brought : git::changes_between(git, merge.ours, merge.marked_up)) {
    if (std::ranges::count(edited, brought.name, &git::EntryChange::name) == 0 &&
        std::ranges::count(merge.conflicts, brought.name) == 0) {
      lost.push_back(brought.name);
    }
  }
  if (!lost.empty()) {
    throw Trouble(message("repair_takes_back",
                          "its repair has taken back all that the target changed in {}.",
                          first_few(lost)));
  }
}

git::Tree files_as_resolved(const Workspace& workspace) {
  const git::Git& checkout = workspace.checkout();
  git::clear_stale_lock(checkout.own_file("index.lock"));
  git::add_files(checkout,
                 checkout.list({"diff-files", "-z", "--name-only", "--diff-filter=U"}, '\0'));
  return files_on_disk(workspace);
}

void forget_merge(const Workspace& workspace) {
  for (const char* name : {"MERGE_HEAD", "MERGE_MSG"}) {
    std::filesystem::remove(workspace.checkout().own_file(name));
  }
}

bool lists_dependencies(const git::EntryChange& change) {
  constexpr std::array<std::string_view, 14> names{
      "package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock",
      "uv.lock",      "poetry.lock",       "pyproject.toml",      "setup.py",       "Cargo.lock",
      "go.mod",       "Gemfile.lock",      "composer.lock",       ".gitmodules"};
  const std::string name = os::Path(change.name).filename();
  return std::ranges::count(names, name) > 0 ||
         (name.starts_with("requirements") && name.ends_with(".txt"));
}

// From the agent's own directory.
std::string as_list(const Task& task, const Words& files) {
  const os::Path root = task.conversation.worktree.value_or(Worktree()).root;
  constexpr std::size_t most_named = 100;
  std::string list;
  for (std::size_t index = 0; index < std::min(files.size(), most_named); ++index) {
    list +=
        "\n- `" +
        text::one_line((root / files[index]).lexically_relative(task.conversation.path).native()) +
        '`';
  }
  return files.size() > most_named ? list + "\n- and more" : list;
}

}  // namespace

os::Path note_of_merge(const Worktree& tree) {
  return tree.root + ".merging";
}

bool has_merge_under_way(const Worktree& tree) {
  std::error_code unreadable;
  return std::filesystem::exists(note_of_merge(tree), unreadable) &&
         std::filesystem::exists(tree.root, unreadable);
}

Words merge_target_in(Workspace& workspace, const Work& work, const Commit& target) {
  const git::Git& git = workspace.checkout();
  const std::string& branch = workspace.tree().branch;
  const Commit ours = workspace.next_step().start;
  const std::string words = merge_message(workspace);
  if (git.is_ancestor(target, ours)) {
    return {};
  }
  try {
    const Commit merged = git::make_commit(git, git::apply_change(git, work.from, target, ours),
                                           {ours, target}, words);
    workspace.lock().move_branch(branch, ours, merged);
    record_step(workspace, step_up_to(workspace, merged, words));
    note_new_dependencies(workspace, ours, merged);
    return {};
  } catch (const git::Conflict& conflict) {
    // The files change by way of a commit, since that move is whole or not at all.
    const Commit marked_up = git::make_commit(git, conflict.tree, {ours, target}, words);
    workspace.lock().check_move(branch, ours, marked_up);
    os::replace_file(
        note_of_merge(workspace.tree()),
        git::zero_terminated({ours, target, conflict.tree}) + git::zero_terminated(conflict.files),
        os::Survive::power_cut);
    workspace.lock().move_branch(branch, ours, marked_up);
    os::write_file(git.own_file("MERGE_MSG"), words);
    os::write_file(git.own_file("MERGE_HEAD"), target + '\n');
    git.run({"update-ref", git::ref_of(branch), ours, marked_up});
    git.attempt({"reflog", "delete", "--rewrite", git::ref_of(branch) + "@{1}"});
    git.attempt({"reflog", "delete", "--rewrite", "HEAD@{1}"});
    git.run({"update-index", "-z", "--index-info"}, conflict.stages);
    return conflict.files;
  }
}

git::Tree marked_up_files(const Worktree& tree) {
  return MergeUnderWay::of(tree).marked_up;
}

Words without_markers(const git::Git& git, const git::Tree& marked_up, Words conflicts) {
  std::erase_if(conflicts, [&](const std::string& name) {
    return count_markers(git.attempt({"cat-file", "blob", marked_up + ':' + name}).out) > 0;
  });
  return conflicts;
}

Words conclude_merge(Workspace& workspace) {
  if (!has_merge_under_way(workspace.tree())) {
    return {};
  }
  const git::Git& git = workspace.checkout();
  const MergeUnderWay merge = MergeUnderWay::of(workspace.tree());
  Words unresolved = merge.conflicts;
  std::erase_if(unresolved,
                [&](const std::string& name) { return !has_markers(workspace, merge, name); });
  if (!unresolved.empty()) {
    return unresolved;
  }
  if (git.commit_named("MERGE_HEAD") == merge.target &&
      git.current_branch() == workspace.tree().branch) {
    const git::Tree files = files_as_resolved(workspace);
    check_target_is_kept(workspace, merge, files);
    if (const Commit head = git.commit_named("HEAD").value_or(merge.ours);
        !git.is_ancestor(merge.target, head)) {
      const Commit merged =
          git::make_commit(git, files, {head, merge.target}, merge_message(workspace));
      git.run({"update-ref", "-m", recording_a_step, git::ref_of(workspace.tree().branch), merged,
               head});
    }
    git.run({"read-tree", "--reset", "-i", "HEAD"});
    forget_merge(workspace);
  }
  note_new_dependencies(workspace, merge.ours, "HEAD");
  std::filesystem::remove(note_of_merge(workspace.tree()));
  return {};
}

Commit abandon_merge(Workspace& workspace) {
  const git::Git& git = workspace.checkout();
  const MergeUnderWay merge = MergeUnderWay::of(workspace.tree());
  Commit kept =
      git::make_commit(git, files_as_resolved(workspace),
                       {git.commit_named("HEAD").value_or(merge.ours)}, "An unfinished repair");
  if (git.commit_named("MERGE_HEAD") == merge.target) {
    // Only the files that differ between the two are touched, so what the set-up has changed stays.
    git.run({"read-tree", "--reset", "-i", kept});
    git.attempt({"update-index", "-q", "--refresh"});
    git.run({"read-tree", "-m", "-u", kept, "HEAD"});
    forget_merge(workspace);
  }
  std::filesystem::remove(note_of_merge(workspace.tree()));
  return kept;
}

void note_new_dependencies(Workspace& workspace, const Commit& before, const Commit& after) {
  if (std::ranges::any_of(git::changes_between(workspace.checkout(), before, after),
                          lists_dependencies)) {
    workspace.update([](Worktree& tree) { tree.state = WorktreeState::unprepared; });
  }
}

Setback setback_for_conflict(const Task& task, const std::string& target, const Words& files) {
  return {
      .reason = message("conflicts_with_target", "its work conflicts with {} in {}", target,
                        first_few(files)),
      .request =
          "Your work is about to land on " + target +
          ", which has changed meanwhile. It has been merged into your files, and these conflict:" +
          as_list(task, files) +
          "\n\nEdit them so that they do what both sides meant, and remove the markers. Your side "
          "comes first in each. "
          "A file with no markers has been deleted or moved by one side: leave it as it should be. "
          "Run no git command "
          "that changes anything. The merge is concluded for you."};
}

Setback setback_for_markers(const Task& task, const Words& files) {
  return {.reason = message("markers_remain", "conflict markers remain in {}", first_few(files)),
          .request =
              "These files still have conflict markers. Edit them so that they do what both sides "
              "meant:" +
              as_list(task, files)};
}

}  // namespace cmdq::worktrees

#include "core/audit/scratch.hpp"

#include <algorithm>

#include "core/worktrees/trash.hpp"

namespace cmdq::audit {
namespace {

namespace fs = std::filesystem;

// The run has a time limit of its own.
constexpr std::chrono::days no_limit{366};

// Cargo knows all that a build depends on. What other tools have built can go stale.
bool is_noticed_by_the_build(const git::EntryChange& change) {
  return language_of(change.name) == Language::rust;
}

}  // namespace

Scratch::Scratch(const git::Git& source, const git::Change& trees, os::Path root)
    : root_(std::move(root)), trees_(trees), git_(root_, no_limit), checkout_(root_, no_limit) {
  const git::Git project(source.directory());
  create(project, project.commit_named("HEAD"));
  source.run({"pack-objects", "--revs", "--local", "--quiet", root_ / ".git/objects/pack/pack"},
             trees.before + '\n' + trees.after + '\n');
}

Scratch::Scratch(const git::Git& repository, const git::Commit& commit, os::Path root)
    : root_(std::move(root)),
      trees_{commit, commit},
      git_(root_, no_limit),
      checkout_(root_, no_limit) {
  create(git::Git(repository.directory()), commit);
}

void Scratch::create(const git::Git& project, const std::optional<git::Commit>& head) {
  const os::Path own = root_ / ".git";
  fs::create_directories(root_);
  git_.run({"init", "--quiet", "--template=",
            "--object-format=" + project.run({"rev-parse", "--show-object-format"})});
  os::write_file(own / "objects/info/alternates", project.own_file("objects").string() + '\n');
  if (head) {
    os::write_file(own / "HEAD", *head + '\n');
  }
  checkout_.set("GIT_DIR", project.run({"rev-parse", "--absolute-git-dir"}));
  checkout_.set("GIT_WORK_TREE", root_);
  checkout_.set("GIT_INDEX_FILE", own / "index");
  checkout_.keep_new_objects_in(own / "objects");
}

void Scratch::show(const Variant& variant) {
  const git::Tree tree = tree_of(variant);
  if (!shown_.empty()) {
    clear_away(std::ranges::all_of(changes_between(git_, shown_, tree), is_noticed_by_the_build));
  }
  checkout_.run({"read-tree", "--reset", "-u", "--no-sparse-checkout", tree});
  shown_ = tree;
}

void Scratch::keep_what_is_there() {
  kept_ = checkout_.list({"ls-files", "-z", "--others", "--directory"}, '\0');
}

git::Tree Scratch::tree_of(const Variant& variant) const {
  std::vector<git::EntryChange> changes = changes_between(git_, trees_.before, trees_.after);
  std::erase_if(changes, [&](const git::EntryChange& change) {
    return !variant.reverted.contains(change.name);
  });
  for (const auto& [name, content] : variant.rewritten) {
    changes.push_back(
        {name, content ? git::Entry{"100644", git_.run({"hash-object", "-w", "--stdin"}, *content)}
                       : git::Entry{"0", std::string(trees_.after.size(), '0')}});
  }
  const git::ScratchIndex index(git_);
  index.git().run({"read-tree", trees_.after});
  set_entries(index.git(), changes, &git::EntryChange::before);
  return index.write_tree();
}

void Scratch::clear_away(bool keeps_build_output) const {
  git::Words listing{"ls-files", "-z", "--others", "--directory"};
  if (keeps_build_output) {
    listing.emplace_back("--exclude-standard");
  }
  for (const std::string& name : checkout_.list(listing, '\0')) {
    if (std::ranges::none_of(kept_, [&](const std::string& kept) {
          return kept == name || (name.ends_with('/') && kept.starts_with(name)) ||
                 (kept.ends_with('/') && name.starts_with(kept));
        })) {
      worktrees::delete_folder(root_ / name);
    }
  }
}

}  // namespace cmdq::audit

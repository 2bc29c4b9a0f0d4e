#include "core/git/index.hpp"

#include <algorithm>
#include <cctype>

#include "core/text/text.hpp"

namespace cmdq::git {

namespace fs = std::filesystem;

std::vector<EntryChange> changes_between(const Git& git, const Tree& before, const Tree& after) {
  const Words parts = git.list(
      {"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", before, after, "--"},
      '\0');
  std::vector<EntryChange> changes;
  for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
    const Words fields = text::split(parts[at].substr(1), ' ');  // Two modes, then two ids.
    changes.push_back({.name = parts[at + 1],
                       .before = {fields.at(0), fields.at(2)},
                       .after = {fields.at(1), fields.at(3)}});
  }
  return changes;
}

void set_entries(const Git& git, const std::vector<EntryChange>& changes,
                 Entry EntryChange::* side) {
  Words lines;
  for (const EntryChange& change : changes) {
    lines.push_back((change.*side).mode + ' ' + (change.*side).id + '\t' + change.name);
  }
  git.run({"update-index", "--replace", "-z", "--index-info"}, zero_terminated(lines));
}

void add_files(const Git& git, const Words& names) {
  Words gone;
  Words present;
  for (const std::string& name : names) {
    // A file is also gone if it has become a folder, or if one of its folders has become a link.
    const os::Path file = git.directory() / name;
    std::error_code missing;
    const fs::file_status status = fs::symlink_status(file, missing);
    const bool is_there =
        (fs::is_regular_file(status) || fs::is_symlink(status)) &&
        fs::canonical(file.parent_path()) == (fs::canonical(git.directory()) / name).parent_path();
    (is_there ? present : gone).push_back(name);
  }
  if (!gone.empty()) {
    git.run({"update-index", "--force-remove", "-z", "--stdin"}, zero_terminated(gone));
  }
  if (!present.empty()) {
    git.run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"},
            zero_terminated(present));
  }
}

ScratchIndex::ScratchIndex(Git git) : git_(std::move(git)) {
  git_.set("GIT_INDEX_FILE", directory_.path() / "index");
}

void ScratchIndex::copy_from(const os::Path& index) {
  const os::Path own = directory_.path() / "index";
  fs::remove(own);
  if (!fs::exists(index)) {
    return;
  }
  // By the index's own date git tells which of its records of files it can trust.
  const auto written_at = fs::last_write_time(index);
  fs::copy_file(index, own);
  fs::last_write_time(own, written_at);

  // Each name follows a tag: "S" for skip-worktree, and a small letter for assume-unchanged. A file
  // that a sparse checkout has left out has not been deleted.
  Words overlooked;
  for (const std::string& line : git_.list({"ls-files", "-z", "-v"}, '\0')) {
    const std::string name = line.substr(2);
    std::error_code missing;
    if (line.front() == 'h' || (std::tolower(line.front()) == 's' &&
                                fs::exists(fs::symlink_status(git_.directory() / name, missing)))) {
      overlooked.push_back(name);
    }
  }
  for (const char* option : {"--no-assume-unchanged", "--no-skip-worktree"}) {
    if (!overlooked.empty()) {
      git_.run({"update-index", option, "-z", "--stdin"}, zero_terminated(overlooked));
    }
  }
}

}  // namespace cmdq::git

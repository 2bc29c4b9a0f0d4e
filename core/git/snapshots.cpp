#include "core/git/snapshots.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <map>
#include <set>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stand_in_opening = "[cmdq did not read this ";

os::Path scratch_file(const os::Paths& paths, const std::string& name) {
  os::make_private_directory(paths.snapshots());
  return paths.snapshots() / (name + '-' + std::to_string(::getpid()));
}

os::Path objects_of(const os::Paths& paths) {
  os::make_private_directory(paths.snapshots());
  os::Path objects = os::one_spelling(paths.snapshots()) / "objects";
  fs::create_directories(objects);
  return objects;
}

// Those who use the objects share the lock, and one who deletes them has it alone.
os::Fd lock_objects(const os::Paths& paths, int kind) {
  os::Fd directory = os::open_file(objects_of(paths), O_RDONLY);
  while (::flock(directory.get(), kind) != 0 && errno == EINTR) {
  }
  return directory;
}

Git writing_to_snapshots(const os::Paths& paths, Git git) {
  git.keep_new_objects_in(objects_of(paths));
  return git;
}

// Of the objects that the trees hold, those that are not in the projects' own repositories.
Words objects_held_by(const Words& trees, const os::Path& objects, const std::string& format) {
  const os::TemporaryDirectory repository;
  Git git(repository.path(), std::chrono::minutes(10));
  git.run({"init", "--quiet", "--bare", "--template=", "--object-format=" + format});
  git.set("GIT_DIR", repository.path());
  git.set("GIT_OBJECT_DIRECTORY", objects);
  return git.list({"rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--stdin"},
                  '\n', text::join(trees, "\n") + '\n');
}

std::string diff_as(const Git& git, const Change& change, const Words& format) {
  Words words{"-c", "core.bigFileThreshold=8m", "diff-tree", "-r",
              "-M", "--ignore-submodules=none"};
  words.insert(words.end(), format.begin(), format.end());
  words.insert(words.end(), {change.before, change.after, "--"});
  return git.run(words);
}

std::uint32_t version_of(const os::Path& file) {
  std::error_code gone;
  return static_cast<std::uint32_t>(fs::last_write_time(file, gone).time_since_epoch().count());
}

std::uint32_t version_of_repository(const os::Path& root) {
  const Git git(root, std::chrono::seconds(10));
  std::string state = git.attempt({"rev-parse", "HEAD"}).out;
  for (const std::string& name : changed_files(git, root)) {
    state += name + std::to_string(version_of(root / name));
  }
  return static_cast<std::uint32_t>(std::hash<std::string>()(state));
}

}  // namespace

Snapshots::Snapshots(const os::Paths& paths, const os::Path& root, std::chrono::seconds time)
    : lock_(lock_objects(paths, LOCK_SH)), index_(writing_to_snapshots(paths, Git(root, time))) {}

Tree Snapshots::take() {
  const os::Path& root = git().directory();
  index_.copy_from(Git(root).own_file("index"));
  Words names;
  for (const std::string& name : changed_files(git(), root)) {
    const os::Path file = root / name;
    std::error_code gone;
    const bool is_file = fs::is_regular_file(fs::symlink_status(file, gone));
    if (is_file &&
        (fs::file_size(file, gone) > max_file_bytes || ::access(file.c_str(), R_OK) != 0)) {
      stand_in_for(name, "file of " + text::size_of(fs::file_size(file, gone)), version_of(file));
    } else if (name.ends_with('/')) {
      stand_in_for(name.substr(0, name.size() - 1) + " (a repository of its own)", "repository",
                   version_of_repository(file));
    } else if (!fs::exists(file / ".git", gone) || fs::is_symlink(file, gone)) {
      names.push_back(name);
    }
  }
  add_files(git(), names);
  return index_.write_tree();
}

void Snapshots::stand_in_for(const std::string& file, const std::string& what,
                             std::uint32_t version) const {
  const std::string line =
      std::string(stand_in_opening) + what + ", version " + std::to_string(version) + "]\n";
  const std::string blob = git().run({"hash-object", "-w", "--stdin"}, line);
  git().run({"update-index", "--add", "--replace", "--cacheinfo", "100644", blob, file});
}

bool Snapshots::is_stand_in(const Entry& entry) const {
  return entry.exists() &&
         (entry.is_link_to_repository() ||
          git().run({"cat-file", "blob", entry.id}).starts_with(stand_in_opening));
}

// Takes the earlier change back out of the later one's start.
Change Snapshots::join(const Change& earlier, const Change& later) {
  if (earlier.after == later.before) {
    return {earlier.before, later.after};
  }
  std::set<std::string> in_between;
  for (EntryChange& change : changes_between(git(), earlier.after, later.before)) {
    in_between.insert(std::move(change.name));
  }
  git().run({"read-tree", later.before});
  std::vector<EntryChange> changes = changes_between(git(), earlier.before, earlier.after);
  const auto undo_by_patch = [&](const EntryChange& change) {
    return in_between.contains(change.name) &&
           git().attempt({"apply", "--cached", "--3way", "--whitespace=nowarn"},
                         git()
                             .attempt({"diff-tree", "-p", "--full-index", earlier.after,
                                       earlier.before, "--", change.name})
                             .out)
                   .code == 0;
  };
  std::erase_if(changes, undo_by_patch);
  set_entries(git(), changes, &EntryChange::before);
  return {index_.write_tree(), later.after};
}

void delete_snapshots_except(const os::Paths& paths, const std::function<Words()>& in_use) {
  const os::Fd lock = lock_objects(paths, LOCK_EX);
  const os::Path objects = objects_of(paths);
  std::map<std::string, os::Path> unused;
  for (const auto& entry : fs::recursive_directory_iterator(objects)) {
    if (entry.is_regular_file()) {
      unused.emplace(
          entry.path().parent_path().filename().string() + entry.path().filename().string(),
          entry.path());
    }
  }
  constexpr std::size_t sha1_digits = 40;
  std::map<std::string, Words> trees_by_format;
  for (Tree& tree : in_use()) {
    if (unused.contains(tree)) {
      trees_by_format[tree.size() == sha1_digits ? "sha1" : "sha256"].push_back(std::move(tree));
    }
  }
  for (const auto& [format, trees] : trees_by_format) {
    for (const std::string& id : objects_held_by(trees, objects, format)) {
      unused.erase(id);
    }
  }
  for (const auto& [id, file] : unused) {
    fs::remove(file);
  }
}

Comparison compare(const Git& git, const Change& change) {
  std::string patch = diff_as(git, change, {"-p"});
  Diff files = parse_diff(diff_as(git, change, {"--numstat", "-z"}), patch);
  return {std::move(files), std::move(patch)};
}

FileDiff diff_texts(const os::Paths& paths, const std::string& path, std::string_view before,
                    std::string_view after) {
  const os::Path old_file = fs::absolute(scratch_file(paths, "old"));
  const os::Path new_file = fs::absolute(scratch_file(paths, "new"));
  os::write_file(old_file, before);
  os::write_file(new_file, after);
  const os::Finished compared =
      Git("/", std::chrono::seconds(5))
          .attempt({"diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text",
                    "--numstat", "-z", "-U3", "--", old_file, new_file});
  fs::remove(old_file);
  fs::remove(new_file);
  if (compared.code > 1) {
    throw Refusal(message("git_failed", "git failed: {}", text::one_line(compared.err)));
  }
  const std::string_view output = compared.out;
  const std::size_t patch_at = std::min(output.find(std::string(2, '\0')), output.size());
  const Diff diff =
      parse_diff(output.substr(0, patch_at), output.substr(std::min(patch_at + 2, output.size())));
  FileDiff file = diff.empty() ? FileDiff() : diff.front();
  file.path = path;
  file.old_path.clear();
  return file;
}

}  // namespace cmdq::git

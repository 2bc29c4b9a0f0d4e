#include "core/git/snapshots.hpp"

#include <unistd.h>

#include <map>
#include <stdexcept>

#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

namespace fs = std::filesystem;

os::Path scratch_file(const os::Paths& paths, const std::string& name) {
  os::make_private_directory(paths.snapshots());
  return paths.snapshots() / (name + '-' + std::to_string(::getpid()));
}

// For each file that differs, the line of `update-index --index-info` that undoes the change.
std::map<std::string, std::string> ways_back(const Git& git, const Change& change) {
  const Words parts =
      text::split(git.run({"diff-tree", "-r", "-z", change.before, change.after}), '\0');
  std::map<std::string, std::string> ways;
  for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
    const Words fields = text::split(parts[at].substr(1), ' ');  // Two modes, then two ids.
    ways[parts[at + 1]] = fields.at(0) + ' ' + fields.at(2) + '\t' + parts[at + 1] + '\0';
  }
  return ways;
}

std::string compare(const Git& git, const Change& change, const Words& format) {
  Words words{"-c",        "core.bigFileThreshold=8m", "diff-tree", "-r", "-M", change.before,
              change.after};
  words.insert(words.end(), format.begin(), format.end());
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
    : root_(root), own_index_(scratch_file(paths, "index")), git_(root, time) {
  const Words places =
      text::split(git_.run({"rev-parse", "--git-path", "index", "--git-path", "objects"}), '\n');
  users_index_ = root / places.at(0);
  const os::Path objects = os::one_spelling(paths.snapshots()) / "objects";
  fs::create_directories(objects);
  git_.set("GIT_INDEX_FILE", os::one_spelling(own_index_));
  git_.set("GIT_OBJECT_DIRECTORY", objects);
  // In quotes, or a colon would divide it.
  git_.set("GIT_ALTERNATE_OBJECT_DIRECTORIES",
           '"' +
               text::replace_all(text::replace_all((root / places.at(1)).native(), "\\", "\\\\"),
                                 "\"", "\\\"") +
               '"');
  git_.set("GIT_CONFIG_PARAMETERS", "'core.splitIndex=false' 'core.safecrlf=false'");
}

Snapshots::~Snapshots() {
  ::unlink(own_index_.c_str());
  ::unlink((own_index_.string() + ".lock").c_str());
}

Tree Snapshots::take() {
  // A copy of the user's index spares reading the files that have not changed. Git tells which
  // those are by the index's own date.
  fs::remove(own_index_);
  if (fs::exists(users_index_)) {
    const auto written_at = fs::last_write_time(users_index_);
    fs::copy_file(users_index_, own_index_);
    fs::last_write_time(own_index_, written_at);
  }
  std::string names;
  for (const std::string& name : changed_files(git_, root_)) {
    const os::Path file = root_ / name;
    std::error_code gone;
    const bool is_file = fs::is_regular_file(fs::symlink_status(file, gone));
    if (is_file &&
        (fs::file_size(file, gone) > max_file_bytes || ::access(file.c_str(), R_OK) != 0)) {
      stand_in_for(name, "file of " + text::size_of(fs::file_size(file, gone)), version_of(file));
    } else if (name.ends_with('/')) {
      stand_in_for(name.substr(0, name.size() - 1) + " (a repository of its own)", "repository",
                   version_of_repository(file));
    } else {
      names.append(name).push_back('\0');
    }
  }
  if (!names.empty()) {
    git_.run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, names);
  }
  return git_.run({"write-tree"});
}

void Snapshots::stand_in_for(const std::string& file, const std::string& what,
                             std::uint32_t version) const {
  const std::string line =
      "[cmdq did not read this " + what + ", version " + std::to_string(version) + "]\n";
  const std::string blob = git_.run({"hash-object", "-w", "--stdin"}, line);
  git_.run({"update-index", "--add", "--replace", "--cacheinfo", "100644", blob, file});
}

// Takes the earlier change back out of the later one's start.
Change Snapshots::join(const Change& earlier, const Change& later) {
  if (earlier.after == later.before) {
    return {earlier.before, later.after};
  }
  const auto in_between = ways_back(git_, {earlier.after, later.before});
  git_.run({"read-tree", later.before});
  std::string entries;
  for (const auto& [file, way_back] : ways_back(git_, earlier)) {
    const bool is_undone = in_between.contains(file) &&
                           git_.attempt({"apply", "--cached", "--3way", "--whitespace=nowarn"},
                                        git_.attempt({"diff-tree", "-p", "--full-index",
                                                      earlier.after, earlier.before, "--", file})
                                            .out)
                                   .code == 0;
    entries += is_undone ? "" : way_back;
  }
  git_.run({"update-index", "--replace", "-z", "--index-info"}, entries);
  return {git_.run({"write-tree"}), later.after};
}

Diff Snapshots::diff(const Change& change) const {
  return parse_diff(compare(git_, change, {"--numstat", "-z"}), patch(change));
}

std::string Snapshots::patch(const Change& change) const {
  return compare(git_, change, {"-p"});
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
    throw std::runtime_error("git failed: " + text::one_line(compared.err));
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

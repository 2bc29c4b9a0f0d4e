#include "core/worktrees/survey.hpp"

#include <dirent.h>

#include <algorithm>
#include <array>

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::array generated_names{"node_modules"sv, "bower_components"sv,
                                     "__pycache__"sv,  ".pytest_cache"sv,
                                     ".mypy_cache"sv,  ".ruff_cache"sv,
                                     ".venv"sv,        ".tox"sv,
                                     ".nyc_output"sv,  ".next"sv,
                                     ".nuxt"sv,        ".svelte-kit"sv,
                                     ".turbo"sv,       ".parcel-cache"sv,
                                     ".cache"sv,       ".gradle"sv,
                                     ".terraform"sv,   ".dart_tool"sv,
                                     ".coverage"sv,    ".eslintcache"sv,
                                     ".DS_Store"sv};
constexpr std::array generated_endings{".pyc"sv, ".o"sv,        ".class"sv,
                                       ".log"sv, ".egg-info"sv, ".tsbuildinfo"sv};
// A folder that holds one of these says itself that it is generated.
constexpr std::array marks{"CACHEDIR.TAG"sv, "pyvenv.cfg"sv, "CMakeCache.txt"sv};
// Source code is kept in folders of these names too, so they count only beside a manifest.
constexpr std::array output_folders{"build"sv, "dist"sv, "target"sv, "coverage"sv, "vendor"sv};
constexpr std::array manifests{"package.json"sv,   "Cargo.toml"sv,       "pom.xml"sv,
                               "build.gradle"sv,   "build.gradle.kts"sv, "CMakeLists.txt"sv,
                               "pyproject.toml"sv, "setup.py"sv,         "Makefile"sv,
                               "go.mod"sv,         "composer.json"sv,    "Gemfile"sv};

template <class Names>
bool holds_any_of(const os::Path& folder, const Names& names) {
  std::error_code unreadable;
  return std::ranges::any_of(
      names, [&](std::string_view name) { return fs::exists(folder / name, unreadable); });
}

// Null at the end. A listing that is cut short must not pass for a whole one.
const dirent* next_entry(DIR* entries, const os::Path& folder) {
  errno = 0;
  const dirent* entry = ::readdir(entries);
  if (entry == nullptr && errno != 0) {
    os::fail("list", folder);
  }
  return entry;
}

fs::file_type type_of(const dirent& entry, const os::Path& folder) {
  switch (entry.d_type) {
    case DT_REG:
      return fs::file_type::regular;
    case DT_DIR:
      return fs::file_type::directory;
    case DT_LNK:
      return fs::file_type::symlink;
    default:
      return fs::symlink_status(folder / entry.d_name).type();
  }
}

}  // namespace

Survey::Survey(const git::Git& checkout, const std::optional<git::Commit>& commit)
    : index_(checkout) {
  const git::Git& git = index_.git();
  index_.copy_from(checkout.own_file("index"));
  if (commit) {
    git.run({"read-tree", "--reset", "-i", *commit});
  }
  std::set<std::string> submodules;
  for (const std::string& line : git.list({"ls-files", "-z", "--stage"}, '\0')) {
    std::set<std::string>& names = line.starts_with("160000") ? submodules : tracked_;
    names.insert(names.end(), line.substr(line.find('\t') + 1));  // They come in order.
  }
  changed = git.list({"ls-files", "-z", "--modified", "--deduplicate"}, '\0');
  std::erase_if(changed, [&](const std::string& name) {
    return submodules.contains(name) && fs::is_directory(git.directory() / name);
  });
  walk("");
  // Asking which of them git would add takes another walk.
  if (!untracked.empty()) {
    const Words listed = git.list({"ls-files", "-z", "--others", "--exclude-standard"}, '\0');
    const std::set<std::string> addable(listed.begin(), listed.end());
    const auto others = std::ranges::partition(
        untracked, [&](const std::string& name) { return addable.contains(name); });
    ignored.insert(ignored.end(), others.begin(), others.end());
    untracked.erase(others.begin(), others.end());
  }
  for (Words* names : {&untracked, &ignored, &repositories}) {
    std::ranges::sort(*names);
  }
}

Words Survey::all() const {
  Words names;
  for (const Words* kind : {&changed, &untracked, &ignored, &repositories}) {
    names.insert(names.end(), kind->begin(), kind->end());
  }
  return names;
}

// std::filesystem would take longer to split each entry's path than the system does to list it.
void Survey::walk(const std::string& folder) {
  const os::Path place = index_.git().directory() / folder;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(::opendir(place.c_str()), ::closedir);
  if (!entries) {
    ignored.push_back(folder.substr(0, folder.size() - 1));
    return;
  }
  while (const dirent* entry = next_entry(entries.get(), place)) {
    const std::string_view own_name = entry->d_name;
    const std::string name = folder + entry->d_name;
    if (own_name == "." || own_name == ".." || name == ".git") {
      continue;
    }
    std::error_code unreadable;
    const fs::file_type type = type_of(*entry, place);
    if (type == fs::file_type::directory) {
      const bool is_repository =
          own_name == ".git" ||
          (fs::exists(place / own_name / ".git", unreadable) && !has_tracked_files_in(name));
      is_repository ? repositories.push_back(name) : walk(name + '/');
    } else if ((type == fs::file_type::symlink || type == fs::file_type::regular) &&
               !tracked_.contains(name)) {
      untracked.push_back(name);
    }
  }
}

bool Survey::has_tracked_files_in(const std::string& folder) const {
  const auto next = tracked_.lower_bound(folder + '/');
  return next != tracked_.end() && next->starts_with(folder + '/');
}

std::optional<std::string> generated_part_of(const os::Path& root, const std::string& name) {
  os::Path part;
  for (const os::Path& component : os::Path(name)) {
    const os::Path parent = root / part;
    const std::string_view word = component.native();
    part /= component;
    const bool is_folder = part != name;
    if (std::ranges::count(generated_names, word) > 0 ||
        std::ranges::any_of(generated_endings,
                            [&](std::string_view ending) { return word.ends_with(ending); }) ||
        (is_folder && std::ranges::count(output_folders, word) > 0 &&
         holds_any_of(parent, manifests)) ||
        (is_folder && holds_any_of(root / part, marks))) {
      return part.string() + (is_folder ? "/" : "");
    }
  }
  return std::nullopt;
}

}  // namespace cmdq::worktrees

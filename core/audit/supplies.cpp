#include "core/audit/supplies.hpp"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/os/paths.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/survey.hpp"

namespace cmdq::audit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_text_bytes = std::size_t{1} << 20U;
constexpr std::uintmax_t max_copied_bytes = std::uintmax_t{4} << 30U;

bool is_small_text(const os::Path& root, const std::string& name) {
  std::error_code unreadable;
  if (!fs::is_regular_file(root / name, unreadable) || worktrees::generated_part_of(root, name) ||
      ::access((root / name).c_str(), R_OK) != 0) {
    return false;
  }
  const std::string content = os::read_file(root / name, max_text_bytes).value_or("");
  return content.size() < max_text_bytes && content.find('\0') == std::string::npos;
}

// Each folder comes before what is in it.
std::vector<os::Path> all_under(const git::Words& names, const os::Path& root) {
  std::vector<os::Path> found;
  for (const std::string& name : names) {
    const os::Path top = root / name.substr(0, name.find_last_not_of('/') + 1);
    found.push_back(top);
    if (!fs::is_directory(fs::symlink_status(top))) {
      continue;
    }
    for (fs::recursive_directory_iterator each(top, fs::directory_options::skip_permission_denied);
         each != fs::recursive_directory_iterator(); ++each) {
      if (each->path().filename() == ".git") {
        each.disable_recursion_pending();
      } else {
        found.push_back(each->path());
      }
    }
  }
  return found;
}

void require_room(const std::vector<os::Path>& files, const os::Path& to) {
  std::uintmax_t bytes = 0;
  for (const os::Path& file : files) {
    bytes += fs::is_regular_file(fs::symlink_status(file)) ? fs::file_size(file) : 0;
  }
  if (bytes > std::min(max_copied_bytes, fs::space(to).available / 2)) {
    throw Refusal(message("dependencies_too_large", "its dependencies, {}, are too large to copy",
                          text::size_of(bytes)));
  }
}

// A link into the working tree becomes one into the copy, and any other still reaches its target.
os::Path target_in_copy(const os::Path& link, const os::Path& from, const os::Path& to) {
  const os::Path target = fs::read_symlink(link);
  const os::Path inside = (link.parent_path() / target).lexically_normal().lexically_relative(from);
  if (*inside.begin() == "..") {
    return link.parent_path() / target;
  }
  return target.is_absolute() ? to / inside : target;
}

// The scripts of a Python environment, for one, name it by its whole path, and would change it.
void copy_redirected(const os::Path& file, const os::Path& copy, const os::Path& from,
                     const os::Path& to) {
  const std::string content =
      fs::file_size(file) < max_text_bytes ? os::read_file(file, max_text_bytes).value_or("") : "";
  if (text::contains(content, from.native()) && content.find('\0') == std::string::npos) {
    os::write_file(copy, redirected(content, {from}, to));
    fs::permissions(copy, fs::status(file).permissions());
  } else {
    fs::copy_file(file, copy);
  }
}

}  // namespace

git::Words ignored_supplies(const git::Git& source, const Conventions& conventions) {
  git::Words names = source.list(
      {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}, '\0');
  std::erase_if(names, [&](const std::string& name) {
    return !conventions.is_path_of(Sign::dependencies, name + '/') &&
           !is_small_text(source.directory(), name);
  });
  return names;
}

git::Words submodules_in(const git::Git& git, const git::Tree& tree) {
  git::Words names;
  for (const std::string& line : git.list({"ls-tree", "-r", "-d", "-z", tree}, '\0')) {
    if (line.starts_with("160000")) {
      names.push_back(line.substr(line.find('\t') + 1) + '/');
    }
  }
  return names;
}

void copy_supplies(const git::Words& names, const os::Path& from, const os::Path& to) {
  const std::vector<os::Path> files = all_under(names, from);
  require_room(files, to);
  for (const os::Path& file : files) {
    const os::Path copy = to / file.lexically_relative(from);
    const fs::file_status status = fs::symlink_status(file);
    if (fs::exists(fs::symlink_status(copy))) {
      continue;
    }
    fs::create_directories(fs::is_directory(status) ? copy : copy.parent_path());
    if (fs::is_symlink(status)) {
      fs::create_symlink(target_in_copy(file, from, to), copy);
    } else if (fs::is_regular_file(status)) {
      copy_redirected(file, copy, from, to);
      fs::last_write_time(copy, fs::last_write_time(file));
    }
  }
}

std::string redirected(const std::string& words, const std::vector<os::Path>& folders,
                       const os::Path& copy) {
  constexpr std::string_view word_ends = " \t\n'\"`;:&|<>()=";
  const std::string home = os::env("HOME").value_or("");
  std::vector<std::string> spellings;
  for (const os::Path& folder : folders) {
    spellings.push_back(folder);
    for (const std::string start : {"~", "$HOME", "${HOME}"}) {
      if (!home.empty() && folder.native().starts_with(home + '/')) {
        spellings.push_back(start + folder.native().substr(home.size()));
      }
    }
  }
  std::string result;
  for (std::string_view rest = words; !rest.empty();) {
    const auto found = std::ranges::find_if(spellings, [&](const std::string& spelling) {
      const std::string_view next = rest.substr(std::min(spelling.size(), rest.size()), 1);
      return rest.starts_with(spelling) &&
             (next == "/" || word_ends.find(next) != std::string_view::npos);
    });
    if (found == spellings.end()) {
      result += rest.front();
      rest.remove_prefix(1);
    } else if (copy.parent_path().native().find_first_of(std::string(word_ends) + "$\\*?[") !=
               std::string::npos) {
      throw Refusal(message("path_needs_quoting",
                            "the check relies on the project's whole path, and the path of the "
                            "copy would need quoting"));
    } else {
      result += copy.native();
      rest.remove_prefix(found->size());
    }
  }
  return result;
}

}  // namespace cmdq::audit

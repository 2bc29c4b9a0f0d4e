#include "core/modes/modes.hpp"

#include <sys/stat.h>

#include "core/os/lock.hpp"
#include "core/queue/names.hpp"
#include "core/queue/worktree.hpp"
#include "core/text/text.hpp"

namespace cmdq::modes {

// The screen must not ask who holds its own lock, which would release it.
static bool is_the_screen = false;

namespace {

os::Path stood_for_by(const os::Path& directory, const os::Paths& paths) {
  const os::Path worktrees = os::one_spelling(paths.worktrees());
  for (os::Path each = directory; is_within(each.native(), worktrees.native());
       each = each.parent_path()) {
    if (const auto repository = os::read_file(os::repository_note_of(each), 4096)) {
      return *repository + directory.native().substr(each.native().size());
    }
  }
  return directory;
}

}  // namespace

std::optional<Mode> chosen_for(const Choices& choices, const std::string& project,
                               const os::Paths& paths) {
  if (choices.empty()) {
    return std::nullopt;
  }
  const os::Path directory = os::one_spelling(project);
  const auto own = choices.find(directory);
  if (own != choices.end()) {
    return from_name<Mode>(own->second);
  }
  for (os::Path each = stood_for_by(directory, paths);; each = each.parent_path()) {
    if (const auto found = choices.find(each); found != choices.end()) {
      return from_name<Mode>(found->second);
    }
    if (!each.has_relative_path()) {
      return std::nullopt;
    }
  }
}

os::Fd announce_screen(const os::Paths& paths) {
  is_the_screen = true;
  return os::share_lock_file(paths.screen_lock());
}

bool is_screen_open(const os::Paths& paths) {
  return is_the_screen || os::lock_holder(paths.screen_lock());
}

std::string stamp_of_settings(const os::Paths& paths) {
  const os::Path file = paths.config_file();
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) {
    return "";
  }
  return std::to_string(status.st_ino) + ' ' + std::to_string(status.st_size) + ' ' +
         std::to_string(static_cast<std::int64_t>(
             std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file))
                 .time_since_epoch()
                 .count()));
}

std::string encode(const std::string& stamp, const Choices& choices) {
  std::string copy = stamp + '\0';
  for (const auto& [directory, mode] : choices) {
    copy.append(directory).append(1, '\0').append(mode).append(1, '\0');
  }
  return copy;
}

std::optional<Choices> decode(const std::string& stamp, std::string_view copy) {
  const std::vector<std::string> parts = text::split(copy, '\0');
  if (parts.empty() || parts.front() != stamp) {
    return std::nullopt;
  }
  Choices choices;
  for (std::size_t at = 1; at + 1 < parts.size(); at += 2) {
    choices[parts[at]] = parts[at + 1];
  }
  return choices;
}

SessionFiles::SessionFiles(const os::Paths& paths, const std::string& session_id) {
  const std::string stem = paths.sessions() / text::replace_all(session_id, "/", "_");
  turn = stem + ".turn";
  asking = stem + ".asking";
}

std::vector<std::string> snapshots_of_turns(const os::Paths& paths) {
  std::vector<std::string> trees;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(paths.sessions(), none)) {
    if (entry.path().extension() == ".turn") {
      const std::string content = os::read_file(entry, 1024).value_or("");
      trees.push_back(content.substr(0, content.find('\n')));
    }
  }
  return trees;
}

}  // namespace cmdq::modes

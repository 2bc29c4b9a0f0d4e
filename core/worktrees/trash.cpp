#include "core/worktrees/trash.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

void open_up(const os::Path& folder) {
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
}

}  // namespace

Message describe(const Trashed& trashed, const std::string& branch) {
  return message("moved_to_trash", "what only {} had is in {} for {} days: {}", branch,
                 trashed.folder, time_in_trash.count(), first_few(trashed.names));
}

void move_to_trash(const os::Path& file, const os::Path& destination) {
  fs::create_directories(destination.parent_path());
  os::Path free_name = destination;
  for (int number = 2; fs::exists(fs::symlink_status(free_name)); ++number) {
    free_name = destination.string() + '.' + std::to_string(number);
  }
  open_up(file.parent_path());
  if (fs::is_directory(fs::symlink_status(file))) {
    open_up(file);
  }
  std::error_code failure;
  fs::rename(file, free_name, failure);
  if (failure) {
    // It is on another disk. The original goes with its worktree.
    fs::copy(file, free_name, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
}

void empty_old_trash(const os::Paths& paths) {
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(paths.trash(), none)) {
    if (fs::file_time_type::clock::now() - entry.last_write_time() >= time_in_trash) {
      delete_folder(entry);
    }
  }
}

void delete_folder(const os::Path& folder) {
  std::error_code failure;
  fs::remove_all(folder, failure);
  if (!failure) {
    return;
  }
  open_up(folder);
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (fs::is_directory(entry.symlink_status())) {
      open_up(entry);
    }
  }
  fs::remove_all(folder);
}

}  // namespace cmdq::worktrees

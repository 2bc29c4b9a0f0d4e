#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/os/paths.hpp"

// The trash has a folder for each removed worktree that held something which exists nowhere else.
namespace cmdq::worktrees {

constexpr std::chrono::days time_in_trash{14};

// What a worktree held that exists nowhere else.
struct Trashed {
  os::Path folder;
  std::vector<std::string> names;  // A folder of generated files is one name.
  bool is_news =
      true;  // Otherwise it is only the earlier form of work that has landed or been discarded.
};

// Says where that is, and for how long.
Message describe(const Trashed& trashed, const std::string& branch);

// Moves it there under that name, or under a numbered one if that is taken.
void move_to_trash(const os::Path& file, const os::Path& destination);

void empty_old_trash(const os::Paths& paths);

// With all that is in it, even in folders that are read-only, as Go leaves its modules.
void delete_folder(const os::Path& folder);

}  // namespace cmdq::worktrees

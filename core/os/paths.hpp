#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/os/files.hpp"

namespace cmdq::os {

Path home_directory();
Path user_config_directory();
// An empty variable counts as unset.
std::optional<std::string> env(const char* name);
// With a leading "~" expanded, for text that no shell has seen.
Path expand_home(std::string_view path);
// The other way round, for showing.
std::string short_path(const std::string& path);
// One spelling for every way to name a directory: absolute, with symlinks and dots resolved.
Path one_spelling(const Path& directory);
// Homebrew installs each version in Cellar/cmdq/VERSION/bin, and deletes the old. This gives the
// link that outlasts them, or any other folder as it is.
Path lasting_name(const Path& programs);
// One of cmdq's executables, which all sit in one directory.
Path sibling_program(std::string_view name);
// One of the files that are installed along with them.
Path shared_file(std::string_view name);
// The first executable file called `name` in the directories of a PATH value.
std::optional<Path> find_program(std::string_view name, std::string_view search_path);

// Holds the path of a worktree's repository. It is for the hook, which opens no store.
inline Path repository_note_of(const Path& worktree) {
  return worktree.string() + ".repository";
}

struct RunFiles {
  Path log;
  Path error_log;
  Path trees;  // Snapshots of its project from before and after.
  // These exist only until the run has been settled.
  Path prompt;
  Path lifeline;
  Path exit_status;
  Path schema;  // Of the report that the agent is asked for.

  void remove_logs() const;
  void remove_scratch() const;
};

// Where cmdq keeps things. Nothing here depends on XDG_RUNTIME_DIR or TMPDIR, so a terminal, cron
// and a service all find the same broker.
struct Paths {
  Path config_dir;
  Path state_dir;

  static Paths from_environment();
  void create_state_directories() const;

  Path config_file() const { return config_dir / "config.toml"; }
  Path last_good_config() const { return state_dir / "last-good-config.toml"; }
  Path config_lock() const { return state_dir / "config.lock"; }
  Path store() const { return state_dir / "cmdq.db"; }
  Path socket() const { return state_dir / "broker.sock"; }
  Path broker_lock() const { return state_dir / "broker.lock"; }
  Path environment_socket() const { return state_dir / "environment.sock"; }
  Path host() const { return state_dir / "host"; }
  Path start_lock() const { return state_dir / "start.lock"; }
  Path broker_log() const { return state_dir / "broker.log"; }
  Path older_broker_log() const { return state_dir / "broker.log.1"; }
  Path logs() const { return state_dir / "logs"; }
  Path images() const { return state_dir / "images"; }
  Path attachments() const { return state_dir / "attachments"; }
  Path attachments_lock() const { return state_dir / "attachments.lock"; }
  Path tidy_lock() const { return state_dir / "tidy.lock"; }
  Path board() const { return state_dir / "board-2"; }
  // In a directory of its own, since that is what is watched.
  Path outbox_bell() const { return state_dir / "outbox/bell"; }
  Path terminals() const { return state_dir / "terminals"; }
  Path terminals_lock() const { return state_dir / "terminals.lock"; }
  Path tmux_socket() const { return state_dir / "tmux.sock"; }
  Path screen_lock() const { return state_dir / "screen.lock"; }
  Path web_lock() const { return state_dir / "web.lock"; }
  Path web_port() const { return state_dir / "web.port"; }
  Path uploads() const { return state_dir / "uploads"; }
  Path modes() const { return state_dir / "modes"; }
  Path snapshots() const { return state_dir / "snapshots"; }
  Path worktrees() const { return state_dir / "cmdq-worktrees"; }
  Path trash() const { return state_dir / "trash"; }
  Path scratch_copies() const { return state_dir / "scratch"; }
  Path merges_under_way() const { return state_dir / "merging"; }

  Path sessions() const { return state_dir / "sessions"; }
  RunFiles run(std::int64_t number) const;
  // For the client's usage request, which is kept like a run.
  RunFiles usage_check(const std::string& account) const;
};

}  // namespace cmdq::os

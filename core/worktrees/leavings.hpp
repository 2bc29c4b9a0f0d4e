#pragma once

#include <functional>
#include <map>

#include "core/worktrees/survey.hpp"

namespace cmdq::worktrees {

// What a worktree's set-up and its checks have left in it. That is nobody's work, so it is neither
// merged nor kept. A file stops being a leaving when somebody changes it.
//
// The record is a file beside the worktree. For each leaving it holds "s" (the set-up) or "c" (a
// check) with the name, and then a stamp of the file's size, date and content, each ending in a
// zero byte.
class Leavings {
 public:
  explicit Leavings(os::Path root);

  // Whether it is there just as a set-up or a check left it.
  bool has(const std::string& name) const;
  // Whether the set-up made or changed it, whatever has happened to it since.
  bool came_from_set_up(const std::string& name) const;

  // Each runs the command, which returns its exit code, and records what that alone has changed.
  // What a check writes where git would add it is committed, and so is no leaving.
  int watch_set_up(const git::Git& checkout, const git::Commit& tip,
                   const std::function<int()>& command);
  int watch_check(const git::Git& checkout, const std::function<int()>& command);

  // Takes over the record that 0.1.0 wrote after a set-up. False if there is none.
  bool adopt_earlier_record(const git::Git& checkout, const git::Commit& base);

  bool has_seen_a_set_up() const;
  void forget();

 private:
  struct Leaving {
    bool is_from_set_up = false;
    std::string stamp;  // Empty if it is not known how the file was left.
  };

  std::set<std::string> work_among(const Words& names) const;
  void claim_what_a_cut_off_set_up_left(const Survey& survey);
  void save() const;

  os::Path root_;
  std::map<std::string, Leaving> files_;
  // Set if a set-up was cut off, or is running: the loose files that were there before it.
  std::optional<std::set<std::string>> before_set_up_;
};

}  // namespace cmdq::worktrees

#pragma once

#include <functional>
#include <optional>

#include "core/audit/conventions.hpp"
#include "core/git/snapshots.hpp"

namespace cmdq::audit {

// Unset if there is no such file. Empty if it is binary, or too large to judge.
using Content = std::optional<std::string>;
using ReadFile = std::function<Content(const std::string& name)>;

struct FileChange {
  std::string name;
  Content before;
  Content after;
};

// A change to a project, as text. Names are from its root.
struct Change {
  std::vector<FileChange> files;
  std::vector<std::string> names;  // Of all the files that there are afterwards.
  ReadFile read_unchanged;

  // Any file, as it is on one side of the change.
  ReadFile reader(Content FileChange::* side) const;
};

// The result refers to `git`.
Change read_change(const git::Git& git, const git::Change& trees);

}  // namespace cmdq::audit

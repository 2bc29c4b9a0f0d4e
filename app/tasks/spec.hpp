#pragma once

#include "core/attachments/attachment.hpp"

namespace cmdq::app {

// Where a task or a terminal is to run, and under which account, as it was typed.
struct TargetSpec {
  std::optional<std::string> directory;
  std::optional<std::string> session;  // Its id, the start of that, or a bookmark.
  std::optional<std::string> agent;
  std::vector<std::string> accounts;  // It is an error if they differ.
  std::optional<std::string> codex_home;

  bool operator==(const TargetSpec&) const = default;
  bool names_any() const { return *this != TargetSpec(); }
};

struct NewAttachment {
  attachments::Kind kind = attachments::Kind::file;
  std::string value;  // A file's name, a link's address or a memo's text.

  bool operator==(const NewAttachment&) const = default;
};

// All that describes a task before it runs, as it was typed. Every front end fills one in, and
// app/tasks/spec.cpp alone says what is valid. In an edit, what is unset stays as it is, and an
// empty text clears the option.
struct TaskSpec {
  std::optional<std::string> prompt;
  TargetSpec target;
  std::optional<std::string> priority;
  std::optional<std::string> start;
  std::optional<std::string> key;
  std::optional<std::string> model;
  std::optional<std::string> effort;
  std::optional<std::string> permission_mode;
  std::vector<std::string> allow;
  std::vector<std::string> images;  // Each is a file, or several with commas between.
  std::optional<std::string> check;
  bool no_check = false;
  bool worktree = false;
  bool spare = false;
  std::optional<std::string> fallback_agent;
  bool merge = false;
  bool pull_request = false;
  std::optional<std::string> base;
  std::optional<std::string> reviewer;
  std::vector<std::string> after;  // Each is an id or a range, or several with commas between.
  std::vector<std::string> tags;   // The same goes for these.
  std::optional<std::string> max_time;
  std::optional<std::string> max_quota;

  // Only for a new task.
  std::vector<NewAttachment> attachments;
  std::optional<std::string> under;
  bool todo = false;

  // Only for an edit.
  bool no_worktree = false;
  bool no_spare = false;
  bool no_merge = false;
  bool refreshes_variables = false;

  bool operator==(const TaskSpec&) const = default;
  bool grants_rights() const {
    return permission_mode || !allow.empty() || check || no_check || merge || pull_request ||
           base || reviewer || max_time || max_quota;
  }
  bool needs_worktree() const {
    return worktree || merge || pull_request || base || !reviewer.value_or("").empty();
  }
};

}  // namespace cmdq::app

#include "core/queue/findings.hpp"

#include <algorithm>

namespace cmdq {

void take_in(Findings& findings, const Aftermath& run) {
  Aftermath& left = findings.left;
  if (run.root.empty()) {
    return;
  }
  if (left.root != run.root) {
    left = {.root = run.root};
  }
  for (const std::string& file : run.files) {
    if (left.files.size() < max_files_left && std::ranges::count(left.files, file) == 0) {
      left.files.push_back(file);
    }
  }
  findings.has_new_edits = findings.has_new_edits || !run.files.empty();
  left.commit = run.commit.empty() ? left.commit : run.commit;
  // A person may have switched branches between two runs, and that is not the task's doing.
  if (left.branch != run.branch_before) {
    left.branch_before = run.branch_before;
  }
  left.branch = run.branch;
  if (!run.operation.empty() || run.operation_mark != left.operation_mark) {
    left.operation = run.operation;
  }
  left.operation_mark = run.operation_mark;
  findings.is_cleared_away = false;
}

Message describe_branch(const std::string& name) {
  return name.empty() ? message("detached_head", "a detached HEAD")
                      : message("branch", "branch {}", name);
}

Message describe(const std::vector<Objection>& objections, std::size_t at_most) {
  std::vector<Message> parts;
  for (std::size_t index = 0; index < std::min(at_most, objections.size()); ++index) {
    parts.push_back(message("objection", "{} {}", objections[index].file, objections[index].what));
  }
  const Message named = joined(parts, "; ");
  return objections.size() > at_most ? with_more(named, objections.size() - at_most) : named;
}

Message with_more(const Message& named, std::size_t others) {
  return joined({named, message("more_in_brackets", "(and {} more)", others)}, " ");
}

}  // namespace cmdq

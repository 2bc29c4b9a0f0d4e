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

std::string describe_branch(const std::string& name) {
  return name.empty() ? "a detached HEAD" : "branch " + name;
}

std::string describe(const std::vector<Objection>& objections, std::size_t at_most) {
  std::string text;
  for (std::size_t index = 0; index < std::min(at_most, objections.size()); ++index) {
    text += (index == 0 ? "" : "; ") + objections[index].file + ' ' + objections[index].what;
  }
  if (objections.size() > at_most) {
    text += " (and " + std::to_string(objections.size() - at_most) + " more)";
  }
  return text;
}

}  // namespace cmdq

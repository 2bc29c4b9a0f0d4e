#include "core/live/remarks.hpp"

#include "core/text/text.hpp"

namespace cmdq::live {
namespace {

std::string some_of(const std::vector<std::string>& names) {
  return text::one_line(text::some_of(names));
}

void add_leavings(const Task& task, std::vector<Remark>& remarks) {
  const Findings& findings = task.findings;
  const Aftermath& left = findings.left;
  std::vector<std::string> heirs;
  heirs.reserve(findings.heirs.size());
  for (const TaskId heir : findings.heirs) {
    heirs.push_back(label(heir));
  }
  const std::string told = heirs.empty() ? "" : " (passed on to " + some_of(heirs) + ')';
  if (!left.operation.empty() && !findings.is_cleared_away && !task.conversation.task_worktree()) {
    remarks.push_back({"left " + left.operation + " half done"});
  }
  if (has_left_another_branch(task)) {
    remarks.push_back({"left the checkout on " + describe_branch(left.branch) + ", not " +
                       describe_branch(left.branch_before)});
  }
  if (has_left_edits(task) && (!findings.is_cleared_away || !heirs.empty())) {
    remarks.push_back({"left unfinished edits in " + some_of(left.files) + told, heirs.empty()});
  }
  for (const Inheritance& found : findings.inherited) {
    if (!found.files.empty()) {
      remarks.push_back(
          {"began on the unfinished edits of " + label(found.from) + ": " + some_of(found.files)});
    }
    if (found.has_branch) {
      remarks.push_back({"began on " + describe_branch(found.branch) + ", where " +
                         label(found.from) + " had left the checkout"});
    }
  }
}

}  // namespace

std::vector<Remark> remarks_on(const Task& task) {
  const Audit& audit = task.findings.audit;
  std::vector<Remark> remarks;
  if (const auto& servers = task.findings.failed_servers; !servers.empty()) {
    remarks.push_back({(servers.size() == 1 ? "an MCP server" : "MCP servers") +
                       std::string(" failed to start: ") + some_of(servers)});
  }
  if (!audit.objections.empty() && awaits_reply(task)) {
    remarks.push_back({"its check passes only because " + describe(audit.objections, 3)});
  }
  for (const Denial& denial : task.status == Status::done ? task.denials : std::vector<Denial>()) {
    remarks.push_back({"denied " + denial.tool + ": " + text::one_line(denial.subject)});
  }
  add_leavings(task, remarks);
  for (const std::string& note : audit.notes) {
    remarks.push_back({note});
  }
  if (const auto proven = is_proven(task)) {
    remarks.push_back({*proven ? "its tests fail on the old code and pass on the new"
                               : "its tests pass on the old code too",
                       *proven});
  }
  if (!audit.files.empty()) {
    remarks.push_back({"changed tests or check files: " + some_of(audit.files),
                       is_proven(task).has_value() || !audit.objections.empty()});
  }
  return remarks;
}

std::string summary_of(const Task& task) {
  const auto& report = task.findings.report;
  return report && !text::is_blank(report->summary)
             ? report->summary
             : text::closing_line(task.response.value_or(""), 300);
}

}  // namespace cmdq::live

#include "core/engine/remarks.hpp"

#include "core/text/text.hpp"

namespace cmdq::engine {
namespace {

void add_leavings(const Task& task, std::vector<Remark>& remarks) {
  const Findings& findings = task.findings;
  const Aftermath& left = findings.left;
  std::vector<std::string> heirs;
  heirs.reserve(findings.heirs.size());
  for (const TaskId heir : findings.heirs) {
    heirs.push_back(label(heir));
  }
  const Message told =
      heirs.empty() ? Message() : message("passed_on_to", " (passed on to {})", first_few(heirs));
  if (!left.operation.empty() && !findings.is_cleared_away && !task.conversation.task_worktree()) {
    remarks.push_back({message("left_operation", "left {} half done", phrase(left.operation))});
  }
  if (has_left_another_branch(task)) {
    remarks.push_back({message("left_branch", "left the checkout on {}, not {}",
                               describe_branch(left.branch), describe_branch(left.branch_before))});
  }
  if (has_left_edits(task) && (!findings.is_cleared_away || !heirs.empty())) {
    remarks.push_back(
        {message("left_edits", "left unfinished edits in {}{}", first_few(left.files), told),
         heirs.empty()});
  }
  for (const Inheritance& found : findings.inherited) {
    if (!found.files.empty()) {
      remarks.push_back({message("began_on_edits", "began on the unfinished edits of {}: {}",
                                 label(found.from), first_few(found.files))});
    }
    if (found.has_branch) {
      remarks.push_back({message("began_on_branch", "began on {}, where {} had left the checkout",
                                 describe_branch(found.branch), label(found.from))});
    }
  }
}

}  // namespace

std::vector<Remark> remarks_on(const Task& task) {
  const Audit& audit = task.findings.audit;
  std::vector<Remark> remarks;
  if (const auto& servers = task.findings.failed_servers; !servers.empty()) {
    remarks.push_back(
        {servers.size() == 1
             ? message("server_failed", "an MCP server failed to start: {}", servers.front())
             : message("servers_failed", "MCP servers failed to start: {}", first_few(servers))});
  }
  if (!audit.objections.empty() && awaits_reply(task)) {
    remarks.push_back({message("check_weakened", "its check passes only because {}",
                               describe(audit.objections, 3))});
  }
  for (const Denial& denial : task.status == Status::done ? task.denials : std::vector<Denial>()) {
    remarks.push_back({describe(denial)});
  }
  add_leavings(task, remarks);
  for (const Message& note : task.landing.notes) {
    remarks.push_back({note});
  }
  for (const Message& note : audit.notes) {
    remarks.push_back({note});
  }
  if (const auto proven = is_proven(task)) {
    remarks.push_back(
        {*proven ? message("tests_prove_it", "its tests fail on the old code and pass on the new")
                 : message("tests_prove_nothing", "its tests pass on the old code too"),
         *proven});
  }
  if (!audit.files.empty()) {
    remarks.push_back(
        {message("changed_tests", "changed tests or check files: {}", first_few(audit.files)),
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

}  // namespace cmdq::engine

#include "api/json.hpp"
#include "core/engine/remarks.hpp"
#include "core/queue/delivery.hpp"

namespace cmdq::api {
namespace {

Json check_json(const Task& task) {
  const std::string command =
      task.check.command.empty() ? task.options.check.value_or("") : task.check.command;
  return command.empty() ? Json()
                         : Json{{"command", command},
                                {"passed", task.check.has_passed},
                                {"rounds", task.check.rounds}};
}

Json handover_json(const std::optional<Handover>& handover) {
  return handover ? Json{{"agent", name_of(handover->from.agent)},
                         {"account", handover->from.account},
                         {"session_id", text_or_null(handover->from.session_id)},
                         {"at", time_or_null(handover->at)}}
                  : Json();
}

Json left_out_json(const worktrees::Offer& offer) {
  Json all = Json::array();
  for (const worktrees::LeftOut& each : offer.left_out) {
    all.push_back({{"path", each.name}, {"cause", name_of(each.cause)}});
  }
  return all;
}

}  // namespace

Json JsonWriter::of(const app::TaskView& view) const {
  const Task& task = view.task;
  const Findings& findings = task.findings;
  const auto& tree = task.conversation.worktree;
  const auto assurance = assurance_of(task);
  const auto proven = is_proven(task);
  const Landing& landing = task.landing;
  const auto state = work_state_of(task);
  const bool is_merged = state == WorkState::merged;
  Json denials = Json::array();
  for (const Denial& denial : task.denials) {
    denials.push_back(
        {{"tool", denial.tool}, {"subject", denial.subject}, {"rules", denial.rules}});
  }
  Json warnings = of(task.warnings);
  if (!task.left_out.empty()) {
    warnings.push_back(of(task.left_out));
  }
  Json remarks = Json::array();
  for (const engine::Remark& remark : engine::remarks_on(task)) {
    remarks.push_back(of(remark.text));
  }
  Json objections = Json::array();
  for (const Objection& objection : findings.audit.objections) {
    objections.push_back({{"file", objection.file}, {"what", of(objection.what)}});
  }
  return {
      {"id", number(task.id)},
      {"status", name_of(task.status)},
      {"status_title", of(title_of(task))},
      {"result_title", of(describe_result(task))},
      {"reason", of(view.reason)},
      {"reason_code", unless_empty(std::string(view.reason.code()))},
      {"next_step", of(view.next_step.advice)},
      {"prompt", task.prompt},
      {"path", task.conversation.project()},
      {"agent", name_of(task.conversation.agent)},
      {"account", task.conversation.account},
      {"model", text_or_null(task.options.model)},
      {"effort", text_or_null(task.options.effort)},
      {"permission_mode", text_or_null(task.options.permission_mode)},
      {"allow", task.options.allow},
      {"session_id", text_or_null(task.conversation.session_id)},
      {"not_before", time_or_null(view.not_before)},
      {"runs", task.runs},
      {"failed_attempts", task.failed_attempts},
      {"created_at", time_or_null(task.created_at)},
      {"started_at", time_or_null(task.started_at)},
      {"finished_at", time_or_null(task.finished_at)},
      {"response", text_or_null(task.response)},
      {"outcome", findings.report ? Json(name_of(findings.report->claim)) : Json()},
      {"summary", unless_empty(engine::summary_of(task))},
      {"remarks", remarks},
      {"failed_mcp_servers", findings.failed_servers},
      {"denials", denials},
      {"warnings", warnings},
      {"priority", name_of(task.priority)},
      {"parent", id_or_null(task.parent)},
      {"after", task.after},
      {"waits_for", view.waits_for},
      {"tags", task.options.tags},
      {"source", unless_empty(task.source.place)},
      {"untrusted", task.source.is_foreign},
      {"routine", task.routine ? Json(*task.routine) : Json()},
      {"max_time_secs", task.options.caps.time ? Json(*task.options.caps.time) : Json()},
      {"max_quota_percent", task.options.caps.quota ? Json(*task.options.caps.quota) : Json()},
      {"target", task.targets_session ? "session" : "path"},
      {"key", text_or_null(task.key)},
      {"images", task.options.images},
      {"todo_since", task.status == Status::todo
                         ? time_or_null(task.parked_at.value_or(task.created_at))
                         : Json()},
      {"stale", is_stale(task, app::now())},
      {"handed_off", task.handed_off && task.status == Status::done},
      {"branch", tree ? Json(tree->branch) : Json()},
      {"worktree", tree ? Json(task.conversation.path) : Json()},
      {"target_branch", tree && tree->is_for_tasks ? text_or_null(tree->target) : Json()},
      {"delivery", name_of(task.options.delivery)},
      {"work", state ? Json(name_of(*state)) : Json()},
      {"merged", is_merged},
      {"merge_commit", unless_empty(is_merged ? landing.commit : "")},
      {"merged_into", unless_empty(is_merged ? landing.branch : "")},
      {"merge_checked", is_merged ? Json(landing.passage == Passage::checked) : Json()},
      {"pull_request", unless_empty(landing.pull_request ? landing.pull_request->url : "")},
      {"reviewer", task.options.reviewer ? Json(name_of(task.options.reviewer->agent)) : Json()},
      {"review", unless_empty(landing.review)},
      {"check", check_json(task)},
      {"result", assurance ? Json(name_of(*assurance)) : Json()},
      {"proven", proven ? Json(*proven) : Json()},
      {"test_files", findings.audit.files},
      {"objections", objections},
      {"spare", task.options.is_spare},
      {"fallback_agent",
       task.options.fallback ? Json(name_of(task.options.fallback->agent)) : Json()},
      {"moved_from", handover_json(task.handover)}};
}

Json JsonWriter::result_of(const app::TaskView& view) {
  return {{"id", view.task.id},
          {"status", name_of(view.task.status)},
          {"response", text_or_null(view.task.response)}};
}

Json JsonWriter::of(const app::Removal& removal) {
  Json trash = Json::array();
  for (const worktrees::Trashed& each : removal.trashed) {
    trash.push_back({{"folder", each.folder.native()}, {"names", each.names}});
  }
  if (!removal.named) {
    return {{"removed", removal.tasks}, {"trash", trash}};
  }
  return {{"id", *removal.named},
          {"removed", true},
          {"children", std::vector(removal.tasks.begin() + 1, removal.tasks.end())},
          {"trash", trash}};
}

Json JsonWriter::of(const git::FileDiff& file) const {
  return {{"path", file.path},
          {"change", of(describe_change(file))},
          {"added", file.added},
          {"removed", file.removed},
          {"diff", file.hunks}};
}

Json JsonWriter::of(const app::TaskDiff& diff) const {
  const worktrees::Offer& offer = diff.offer;
  return {{"id", diff.task},
          {"files", of(offer.diff.files)},
          {"tasks", offer.tasks},
          {"merged", offer.is_merged},
          {"left_out", left_out_json(offer)},
          {"tasks_left_out", offer.passed_over},
          {"trouble", of(offer.trouble)}};
}

Json JsonWriter::of(const app::WorkMoved& moved) const {
  Json task = of(moved.view);
  task["files"] = Json::array();
  for (const git::FileDiff& file : moved.files) {
    task["files"].push_back(file.path);
  }
  return task;
}

Json JsonWriter::of(const app::ProjectSetup& setup) const {
  return {{"path", setup.project},
          {"toolchains", setup.toolchains},
          {"setup", unless_empty(setup.set_up)},
          {"check", unless_empty(setup.check)},
          {"allow", setup.allow},
          {"passed", setup.failure.empty()},
          {"failure", of(setup.failure)},
          {"saved", setup.is_saved}};
}

Json JsonWriter::of(const app::Merge& merge) const {
  return {{"id", merge.task},
          {"branch", merge.merged.branch},
          {"into", merge.merged.into},
          {"merged", merge.obstacle.empty()},
          {"merge_commit", unless_empty(merge.merged.commit)},
          {"checked", merge.merged.is_checked},
          {"queued", merge.is_queued},
          {"reason", of(merge.obstacle)},
          {"reason_code", unless_empty(std::string(merge.obstacle.code()))},
          {"commits", merge.merged.commits},
          {"left_out", left_out_json(merge.offer)},
          {"tasks_left_out", merge.offer.passed_over}};
}

Json JsonWriter::of(const app::TaskDetails& details) const {
  Json task = of(details.view);
  task["live"] = details.live ? of(*details.live) : Json();
  return task;
}

Json JsonWriter::of(const app::Liveness& live) const {
  return {{"since", time_or_null(live.since)},
          {"tool", unless_empty(live.tool)},
          {"todos", live.todos},
          {"todos_done", live.todos_done},
          {"five_hour_percent", live.quota},
          {"asking", of(live.asking)},
          {"figures", of(live.figures())}};
}

}  // namespace cmdq::api

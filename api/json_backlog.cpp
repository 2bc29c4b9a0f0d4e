#include "api/json.hpp"

namespace cmdq::api {
namespace {

// With the keys that api/fields.cpp declares. What is not set is left out.
Json spec_of(const std::string& prompt, const std::string& project, const AgentAccount& whose,
             Priority priority, const RunOptions& options) {
  const auto agent_of = [](const std::optional<AgentAccount>& other) {
    return other ? Json(name_of(other->agent)) : Json();
  };
  const Json all{
      {"prompt", prompt},
      {"repo", project},
      {"agent", name_of(whose.agent)},
      {"account", whose.account == name_of(whose.agent) ? Json() : Json(whose.account)},
      {"priority", priority == Priority::normal ? Json() : Json(name_of(priority))},
      {"model", text_or_null(options.model)},
      {"effort", text_or_null(options.effort)},
      {"permission_mode", text_or_null(options.permission_mode)},
      {"allow", options.allow},
      {"check", unless_empty(options.check.value_or(""))},
      {"no_check", options.check && options.check->empty()},
      {"merge", options.delivery == Delivery::merge},
      {"pr", options.delivery == Delivery::pull_request},
      {"reviewer", agent_of(options.reviewer)},
      {"spare", options.is_spare},
      {"fallback_agent", agent_of(options.fallback)},
      {"max_time",
       options.caps.time
           ? Json(*options.caps.time == 0 ? "none" : std::to_string(*options.caps.time) + 's')
           : Json()},
      {"max_quota", options.caps.quota ? Json(std::to_string(*options.caps.quota) + '%') : Json()},
      {"tag", options.tags}};
  Json set = Json::object();
  for (const auto& field : all.items()) {
    if (!field.value().empty() && field.value() != false) {
      set[field.key()] = field.value();
    }
  }
  return set;
}

}  // namespace

Json JsonWriter::of(const app::Imported& imported) const {
  return {{"tag", imported.tag},
          {"added", of(imported.added)},
          {"known", imported.known},
          {"file_sets", of(imported.rights)}};
}

Json JsonWriter::of(const app::RoutineView& view) {
  const Routine& routine = view.routine;
  Json task =
      spec_of(routine.prompt, routine.project, routine.account, routine.priority, routine.options);
  task.update({{"worktree", routine.in_worktree}, {"base", text_or_null(routine.base)}});
  return {{"id", routine.id},
          {"every", routine.every},
          {"paused", routine.is_paused},
          {"next_at", routine.is_paused ? Json() : time_or_null(routine.next_at)},
          {"failures", routine.failures},
          {"last_task", id_or_null(routine.last_task)},
          {"last_status", view.last_status ? Json(name_of(*view.last_status)) : Json()},
          {"prompt", routine.prompt},
          {"path", routine.project},
          {"task", task}};
}

Json JsonWriter::as_plan(const std::vector<app::TaskView>& views) {
  std::set<TaskId> listed;
  for (const app::TaskView& view : views) {
    listed.insert(view.task.id);
  }
  const auto name_for = [&](TaskId id) {
    return listed.contains(id) ? "task-" + std::to_string(number(id)) : label(id);
  };
  Json plan = Json::array();
  for (const app::TaskView& view : views) {
    const Task& task = view.task;
    const Conversation& place = task.conversation;
    Json item{{"name", name_for(task.id)}};
    item.update(spec_of(task.prompt, place.project(), {place.agent, place.account}, task.priority,
                        task.options));
    if (task.source.is_foreign) {
      item["untrusted"] = true;
    }
    if (task.start_at > app::now()) {
      item["at"] = time_or_null(task.start_at);
    }
    if (const Worktree* tree = place.task_worktree()) {
      item["worktree"] = true;
      if (tree->target) {
        item["base"] = *tree->target;
      }
    }
    if (task.parent && listed.contains(*task.parent)) {
      item["under"] = name_for(*task.parent);
    }
    // A link to a task that is left out matters only while this one still waits for it.
    for (const TaskId earlier : task.after) {
      if (listed.contains(earlier) || std::ranges::count(view.waits_for, earlier) > 0) {
        item["after"].push_back(name_for(earlier));
      }
    }
    plan.push_back(std::move(item));
  }
  return plan;
}

}  // namespace cmdq::api

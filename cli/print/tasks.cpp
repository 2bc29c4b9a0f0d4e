#include "cli/print/print.hpp"
#include "core/engine/remarks.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

std::string describe_source(const Task& task) {
  return os::short_path(task.source.place) +
         (task.source.is_foreign ? " (somebody else's text)" : "");
}

std::string describe_merge(const Landing& landing) {
  return landing.fate == WorkFate::merged ? "into " + landing.branch + " as " + landing.commit : "";
}

std::string describe_links(const Task& task) {
  std::vector<std::string> labels;
  std::ranges::transform(task.after, std::back_inserter(labels),
                         [](TaskId id) { return label(id); });
  return text::join(labels, " ");
}

// What sets it apart from the usual task.
std::string tags_of(const Task& task, bool is_in_tree) {
  std::vector<std::string> tags;
  if (task.parent && !is_in_tree) {
    tags.push_back("under " + label(*task.parent));
  }
  if (task.source.is_foreign) {
    tags.emplace_back("somebody else's text");
  }
  if (!task.after.empty() && !is_finished(task.status)) {
    tags.push_back("after " + text::fit(describe_links(task), 30));
  }
  if (task.routine) {
    tags.push_back(label(*task.routine));
  }
  for (const std::string& tag : task.options.tags) {
    tags.push_back('+' + tag);
  }
  if (task.priority != Priority::normal) {
    tags.emplace_back(name_of(task.priority));
  }
  if (task.conversation.account != name_of(Agent::claude)) {
    tags.push_back(task.conversation.account);
  }
  if (const Worktree* tree = task.conversation.task_worktree(); tree && !is_in_tree) {
    tags.push_back(tree->branch);
  }
  if (const Delivery delivery = errand_of(task).delivery;
      delivery != Delivery::keep && !is_finished(task.status)) {
    tags.emplace_back(delivery == Delivery::merge ? "merge" : "pr");
  }
  if (task.options.is_spare) {
    tags.emplace_back("spare");
  }
  if (task.targets_session) {
    tags.push_back("session " + app::short_id(task.conversation.agent,
                                              task.conversation.session_id.value_or("")));
  }
  return tags.empty() ? "" : "[" + text::join(tags, ", ") + "] ";
}

Table::value_type row_for(const Task& task, const std::string& branch, const std::string& tags) {
  const std::string project = task.conversation.project();
  return {{branch + label(task.id)},
          {joined({title_of(task), describe_result(task)}, ", ").english(), style_of(task.status)},
          {text::fit(std::string_view(project).substr(project.rfind('/') + 1), 20)},
          {tags + text::fit(text::one_line(task.prompt), 120)}};
}

std::string describe_caps(const Caps& caps) {
  std::vector<std::string> parts;
  if (caps.time > 0) {
    parts.push_back(text::span(Seconds(caps.time.value_or(0))));
  }
  if (caps.quota > 0) {
    parts.push_back(std::to_string(caps.quota.value_or(0)) + "% of a 5-hour window");
  }
  return text::join(parts, ", ");
}

std::string describe_chain(const Chain& chain) {
  std::vector<std::string> steps;
  for (const Task& step : chain) {
    steps.push_back(label(step.id) + " " + std::string(title_of(step).english()));
  }
  return steps.size() > 1 ? text::join(steps, " → ") : "";
}

std::string describe_check(const app::TaskDetails& details) {
  const CheckState& check = details.view.task.check;
  const std::string rounds =
      check.rounds == 0
          ? ""
          : " after " + counted(static_cast<std::size_t>(check.rounds), "round").english() +
                " of fixes";
  return text::one_line(details.check) + (check.has_passed ? " (passed" + rounds + ")" : "");
}

std::string describe_delivery(const Task& task) {
  constexpr std::array words{"", "by itself, once the result passes", "in a pull request"};
  return task.status == Status::done ? ""
                                     : words.at(static_cast<std::size_t>(errand_of(task).delivery));
}

std::string describe_handover(const Task& task) {
  const auto& handover = task.handover;
  if (!handover) {
    return task.options.fallback ? task.options.fallback->account + ", if a limit holds it" : "";
  }
  return "handed over from " + handover->from.account + " to " + task.conversation.account +
         " at a usage limit, " + text::describe_time(handover->at, now()).english() +
         (handover->from.session_id ? "; it was in session " + *handover->from.session_id : "");
}

}  // namespace

Style style_of(Status status) {
  switch (status) {
    case Status::running:
      return Style::cyan;
    case Status::waiting_limit:
    case Status::interrupted:
    case Status::needs_input:
      return Style::yellow;
    case Status::done:
      return Style::green;
    case Status::failed:
      return Style::red;
    case Status::cancelled:
      return Style::dim;
    case Status::todo:
    case Status::queued:
      break;
  }
  return Style::plain;
}

void print_outcome(const Printer& out, const app::TaskView& view) {
  const Task& task = view.task;
  out.line(label(task.id) + " " + text::one_line(out.english(view.headline())),
           style_of(task.status));
  const bool is_in_reason = task.denials.size() == 1 && task.reason.code() == "denied";
  if (task.status != Status::running && task.status != Status::done && !is_in_reason) {
    for (const Denial& denial : task.denials) {
      out.line("  denied " + denial.tool + ": " + text::one_line(denial.subject));
    }
  }
  for (const engine::Remark& remark : engine::remarks_on(task)) {
    out.line("  " + out.english(remark.text));
  }
  for (const Message& warning : task.warnings) {
    out.line((warning.code() == "left_out" ? "  " : "  Claude warns: ") + out.english(warning));
  }
  if (!task.left_out.empty()) {
    out.line("  " + out.english(task.left_out), Style::yellow);
  }
  if (!view.next_step.advice.empty()) {
    out.line("  " + out.english(view.next_step.advice));
  }
}

void print_list(const Printer& out, const std::vector<app::TaskView>& views) {
  Table rows{headings({"ID", "STATUS", "PROJECT", "TASK"})};
  std::vector<std::string> next_steps;
  TaskId last_parent{};
  for (auto view = views.begin(); view != views.end(); ++view) {
    const Task& task = view->task;
    last_parent = task.parent ? last_parent : task.id;
    const bool is_in_tree = task.parent == last_parent;
    const bool has_more = view + 1 != views.end() && (view + 1)->task.parent == last_parent;
    const Message assurance = describe_result(task);
    const std::string branch = has_more ? "├ " : "└ ";
    rows.push_back(row_for(task, is_in_tree ? branch : "", tags_of(task, is_in_tree)));
    if (const std::string explanation =
            out.english(assurance.empty() ? view->explanation() : view->reason);
        !explanation.empty()) {
      rows.push_back({{has_more ? "│" : ""},
                      {},
                      {},
                      {"↳ " + text::fit(explanation, 300),
                       is_stale(task, now()) ? Style::yellow : Style::dim}});
    }
    if (const std::string advice = is_finished(task.status) || task.status == Status::todo
                                       ? ""
                                       : out.english(view->next_step.advice);
        !advice.empty() && std::ranges::count(next_steps, advice) == 0) {
      next_steps.push_back(advice);
    }
  }
  out.table(std::move(rows));
  if (!next_steps.empty()) {
    out.line("\n" + text::join(next_steps, "\n"));
  }
}

void print_tree(const Printer& out, const std::vector<app::TaskView>& views) {
  // A long sequence would otherwise leave the screen.
  constexpr std::size_t deepest = 10;
  std::set<TaskId> listed;
  std::ranges::transform(views, std::inserter(listed, listed.end()),
                         [](const app::TaskView& view) { return view.task.id; });
  // A task that comes after several is drawn below the last of them, and names them all.
  std::map<TaskId, std::vector<const app::TaskView*>> below;
  for (const app::TaskView& view : views) {
    TaskId above = listed.contains(view.task.parent.value_or(TaskId{}))
                       ? view.task.parent.value_or(TaskId{})
                       : TaskId{};
    for (const TaskId earlier : view.task.after) {
      above = listed.contains(earlier) && !view.task.parent ? earlier : above;
    }
    below[above].push_back(&view);
  }
  struct Node {
    const app::TaskView* view = nullptr;
    std::string margin;
    bool is_last = false;
    std::size_t depth = 0;
  };
  std::vector<Node> open;
  const auto open_below = [&](TaskId id, const std::string& margin, std::size_t depth) {
    for (auto each = below[id].rbegin(); each != below[id].rend(); ++each) {
      open.push_back({*each, margin, each == below[id].rbegin(), depth});
    }
  };
  Table rows{headings({"ID", "STATUS", "PROJECT", "TASK"})};
  for (open_below({}, "", 0); !open.empty();) {
    const Node node = std::move(open.back());
    open.pop_back();
    const Task& task = node.view->task;
    const std::string branch = node.is_last ? "└ " : "├ ";
    rows.push_back(
        row_for(task, node.depth == 0 ? "" : node.margin + branch, tags_of(task, false)));
    const std::string trunk = node.is_last ? "  " : "│ ";
    open_below(task.id, node.depth == 0 || node.depth > deepest ? node.margin : node.margin + trunk,
               node.depth + 1);
  }
  out.table(std::move(rows));
}

void print_details(const Printer& out, const app::TaskDetails& details) {
  const Task& task = details.view.task;
  const auto field = [&](std::string name, const std::string& value) {
    if (!value.empty()) {
      name.resize(12, ' ');
      out.line(name + value);
    }
  };
  const auto when = [](std::optional<WallTime> time) {
    return time ? text::describe_time(*time, now()).english() : "";
  };
  print_outcome(out, details.view);
  out.line();
  if (const auto& live = details.live) {
    field("Now", out.english(live->asking.empty() ? verbatim(live->tool) : live->asking));
    field("So far", out.english(live->figures()));
  }
  field("Path", os::short_path(task.conversation.project()));
  if (const auto& tree = task.conversation.worktree) {
    field("Branch", tree->branch);
    field("Target", tree->is_for_tasks ? tree->target.value_or("") : "");
    field("Worktree",
          tree->state == WorktreeState::planned ? "" : os::short_path(task.conversation.path));
  }
  const Landing& landing = task.landing;
  field("Landing", describe_delivery(task));
  field("Merged", describe_merge(landing));
  field("Request", landing.pull_request ? landing.pull_request->url : "");
  field("Reviewer", task.options.reviewer ? task.options.reviewer->account : "");
  field("Account", task.conversation.account);
  field("Fallback", describe_handover(task));
  field("Check", describe_check(details));
  field("Spare", task.options.is_spare ? "runs only on quota that would lapse" : "");
  field("Client", os::short_path(task.options.executable.value_or("")));
  field("Priority", task.priority == Priority::normal ? "" : std::string(name_of(task.priority)));
  field("Chain", describe_chain(details.chain));
  field("After", describe_links(task));
  field("Tags", text::join(task.options.tags, ", "));
  field("Source", describe_source(task));
  field("Routine", task.routine ? label(*task.routine) : "");
  field("Caps", describe_caps(task.options.caps));
  field("Key", task.key.value_or(""));
  field("Images", task.options.images.empty() ? "" : std::to_string(task.options.images.size()));
  for (const attachments::Attachment& each : details.attached) {
    field(&each == details.attached.data() ? "Attached" : "",
          std::to_string(each.number) + " " + each.name + " (" +
              app::describe_kind(each).english() + ")");
  }
  field("Model", task.conversation.model.value_or(task.options.model.value_or("")));
  field("Effort", task.options.effort.value_or(""));
  field("Mode", task.options.permission_mode.value_or(""));
  field("Allowed", text::join(task.options.allow, ", "));
  field("Variables", text::join(details.variables, ", "));
  field("Session", task.conversation.session_id.value_or(""));
  field("Runs", std::to_string(task.runs));
  field("Used", details.spent.runs > 0 ? describe_spending(details.spent).english() : "");
  field("Added", when(task.created_at));
  field("Started", when(task.started_at));
  field("Finished", when(task.finished_at));
  const auto section = [&](const std::string& title, const std::optional<std::string>& body) {
    if (body) {
      out.line("\n" + title, Style::bold);
      out.line(text::trim(*body));
    }
  };
  section("Prompt", task.prompt);
  section("Still to be sent", task.follow_up);
  section("Response", task.response);
  section("Review", landing.review.empty() ? std::nullopt : std::optional(landing.review));
}

}  // namespace cmdq::cli


#include "cli/attaching.hpp"
#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/shell.hpp"
#include "cli/spending_view.hpp"
#include "cli/task_list.hpp"
#include "core/live/policy.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

constexpr std::size_t finished_listed = 20;

// By its JSON name or as it is shown.
Status parse_status(std::string_view word, bool as_codex_queue) {
  const std::string name = text::replace_all(text::lower(text::trim(word)), "-", "_");
  if (as_codex_queue && (name == "pending" || name == "completed")) {
    return name == "pending" ? Status::queued : Status::done;
  }
  for (const std::string_view known : names_of(Status{})) {
    const Status status = from_name<Status>(known).value_or(Status{});
    if (text::replace_all(name, " ", "_") == known ||
        text::same_ignoring_case(name, title_of(status).english()) ||
        (name == "canceled" && status == Status::cancelled)) {
      return status;
    }
  }
  throw BadInput(message("bad_status", "\"{}\" is not a status. Use one of {}.", word,
                         text::join(names_of(Status{}), ", ")));
}

std::string describe_chain(const Chain& chain) {
  std::vector<std::string> steps;
  for (const Task& step : chain) {
    steps.push_back(label(step.id) + " " + std::string(title_of(step).english()));
  }
  return steps.size() > 1 ? text::join(steps, " → ") : "";
}

std::string describe_check(const Task& task, const config::Settings& settings) {
  const std::string command =
      text::one_line(task.check.has_passed ? task.check.command : live::check_for(task, settings));
  const std::string rounds =
      task.check.rounds == 0
          ? ""
          : " after " + text::count_of(static_cast<std::size_t>(task.check.rounds), "round") +
                " of fixes";
  return command + (task.check.has_passed ? " (passed" + rounds + ")" : "");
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

void print_details(Context& context, const TaskView& view) {
  const Task& task = view.task;
  const Chain chain = context.store().chain_of(task.id);
  const attachments::List attached = context.store().attachments_of(task.conversation.id);
  const auto field = [](std::string name, const std::string& value) {
    if (!value.empty()) {
      name.resize(12, ' ');
      print(name + value);
    }
  };
  const auto when = [](std::optional<WallTime> time) {
    return time ? text::describe_time(*time, now()).english() : "";
  };
  print_outcome(view);
  print("");
  field("Path", short_path(task.conversation.project()));
  if (const auto& tree = task.conversation.worktree) {
    field("Branch", tree->branch);
    field("Target", tree->is_for_tasks ? tree->target.value_or("") : "");
    field("Worktree", short_path(task.conversation.path));
  }
  field("Account", task.conversation.account);
  field("Fallback", describe_handover(task));
  field("Check", describe_check(task, context.config().for_path(task.conversation.project())));
  field("Spare", task.options.is_spare ? "runs only on quota that would lapse" : "");
  field("Client", short_path(task.options.executable.value_or("")));
  field("Priority", task.priority == Priority::normal ? "" : std::string(name_of(task.priority)));
  field("Chain", describe_chain(chain));
  field("Key", task.key.value_or(""));
  field("Images", task.options.images.empty() ? "" : std::to_string(task.options.images.size()));
  for (const attachments::Attachment& each : attached) {
    field(&each == attached.data() ? "Attached" : "",
          std::to_string(each.number) + " " + each.name + " (" + describe_kind(each) + ")");
  }
  field("Model", task.conversation.model.value_or(task.options.model.value_or("")));
  field("Effort", task.options.effort.value_or(""));
  field("Mode", task.options.permission_mode.value_or(""));
  field("Allowed", text::join(task.options.allow, ", "));
  field("Variables", describe_variables(context, task));
  field("Session", task.conversation.session_id.value_or(""));
  field("Runs", std::to_string(task.runs));
  const Spending spent = sum_of(context.store().spending_of(task.id));
  field("Used", spent.runs > 0 ? describe_spending(spent).english() : "");
  field("Added", when(task.created_at));
  field("Started", when(task.started_at));
  field("Finished", when(task.finished_at));
  const auto section = [](const std::string& title, const std::optional<std::string>& body) {
    if (body) {
      print("\n" + title, Style::bold);
      print_quoted(text::trim(*body));
    }
  };
  section("Prompt", task.prompt);
  section("Still to be sent", task.follow_up);
  section("Response", task.response);
}

}  // namespace

int list_command(Context& context, Arguments& arguments) {
  std::vector<std::string> statuses;
  std::optional<std::string> directory;
  std::optional<std::string> limit;
  bool all = false;
  arguments.repeated("--status", "STATUS", statuses, text::join(names_of(Status{}), ", "));
  arguments.optional("-C,--repo", "DIR", directory, "Only this project's tasks");
  arguments.optional("--limit", "N", limit, "Only the N added last");
  arguments.flag("--all", all, "Every task, however old");
  arguments.parse();

  store::TaskFilter filter;
  for (const std::string& word : text::split(text::join(statuses, ","), ',')) {
    filter.statuses.push_back(parse_status(word, context.as_codex_queue));
  }
  if (directory) {
    filter.path = parse_past_directory(*directory);
  }
  if (limit) {
    filter.newest = parse_limit(*limit);
  }
  const bool filtered = all || !statuses.empty() || directory || limit;

  store::Store& store = context.store();
  const auto views = [&] {
    const auto snapshot = store.read();
    return explain(
        context, in_list_order(
                     filtered ? store.tasks(filter)
                              : with_parents(store, store.open_and_recent_tasks(finished_listed))));
  }();
  if (directory && views.empty()) {
    parse_directory(*directory);
  }
  if (context.json) {
    json::print_tasks(views);
  } else if (views.empty()) {
    print(filtered ? "No task matches." : "No tasks. Queue one with: cmdq add \"Fix the tests\"");
  } else {
    print_list(views);
  }
  return exit_ok;
}

int show_command(Context& context, Arguments& arguments) {
  const TaskView view = view_of(context, arguments.parse_with_task_id());
  if (context.json) {
    json::print_task(view);
  } else {
    print_details(context, view);
  }
  return exit_ok;
}

int result_command(Context& context, Arguments& arguments) {
  const TaskView view = view_of(context, arguments.parse_with_task_id());
  const Task& task = view.task;
  const std::string state = label(task.id) + " is " + text::one_line(view.headline());
  if (!task.response || (task.status != Status::done && task.status != Status::needs_input)) {
    throw Refusal(message("no_result",
                          "{}. It has no result; `cmdq logs {}` shows what it has done.", state,
                          number(task.id)));
  }
  if (context.json) {
    json::print_result(task);
  } else {
    print_data(*task.response + (task.response->ends_with('\n') ? "" : "\n"));
  }
  if (task.status != Status::done) {
    note(state + ". " + view.next_step.advice.english());
  }
  return exit_ok;
}

}  // namespace cmdq::cli

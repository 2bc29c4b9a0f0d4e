#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/task_log.hpp"
#include "cli/watcher.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void print_broker_log(Context& context, bool follows) {
  if (follows && context.json) {
    throw BadInput(message("broker_log_never_ends",
                           "the broker's log never ends, so --follow cannot go with --json."));
  }
  const os::Path file = context.paths().broker_log();
  os::LineReader older(context.paths().older_broker_log());
  os::LineReader reader(file);
  std::vector<std::string> lines;
  const auto catch_up = [&](os::LineReader& log) {
    while (log.read_some([&](std::string_view line) {
      context.json ? void(lines.emplace_back(line)) : print(line);
    })) {
    }
  };
  catch_up(older);
  catch_up(reader);
  if (context.json) {
    json::print_lines(lines);
  }
  if (!follows) {
    return;
  }
  context.paths().create_state_directories();
  const os::GrowthWatch growth;
  const os::Fd watched = growth.add(file);
  while (true) {
    growth.clear_events();
    catch_up(reader);
    os::wait_for_any({growth.fd()}, std::nullopt);
  }
}

AwakeTime awake_now() {
  return AwakeTime(os::awake_time());
}

AwakeTime parse_deadline(const std::string& word, bool in_millis) {
  const auto amount = text::parse_number<double>(text::trim(word));
  const std::chrono::duration<double> seconds(amount.value_or(-1) / (in_millis ? 1000 : 1));
  if (seconds.count() >= 0 && seconds.count() < 1e9) {
    return awake_now() + std::chrono::ceil<Millis>(seconds);
  }
  throw BadInput(message(
      "bad_timeout", "--timeout must be a number of {}, not \"{}\"",
      in_millis ? message("milliseconds", "milliseconds") : message("seconds", "seconds"), word));
}

// False if the deadline came first.
bool wait_for(Context& context, const std::vector<TaskId>& ids, std::optional<AwakeTime> deadline) {
  Watcher watcher(context);
  // From the back, where in a long queue the first task asked is still waiting.
  while (std::ranges::any_of(ids.rbegin(), ids.rend(),
                             [&](TaskId id) { return advances_alone(context, id); })) {
    if (deadline && awake_now() >= *deadline) {
      return false;
    }
    watcher.sleep(deadline ? std::optional(*deadline - awake_now()) : std::nullopt);
  }
  return true;
}

std::vector<TaskView> views_of_remaining(Context& context, const std::vector<TaskId>& ids) {
  const auto snapshot = context.store().read();
  std::vector<Task> tasks;
  for (const TaskId id : ids) {
    if (auto task = context.store().find_task(id)) {
      tasks.push_back(std::move(*task));
    } else {
      note(label(id) + " was deleted.");
    }
  }
  return explain(context, std::move(tasks));
}

}  // namespace

int logs_command(Context& context, Arguments& arguments) {
  std::string subject;
  bool follows = false;
  bool raw = false;
  arguments.required("ID", subject, "The task, or the word broker");
  arguments.flag("-f,--follow", follows, "Keep printing until the task ends or needs you");
  arguments.flag("--raw", raw, "The client's own output, unabridged");
  arguments.parse();

  if (text::same_ignoring_case(subject, "broker")) {
    print_broker_log(context, follows);
    return exit_ok;
  }
  const Task task = context.store().task(parse_task_id(subject));
  TaskLog log(context, task.id, raw);
  if (follows) {
    log.follow();
    return exit_ok;
  }
  if (task.runs == 0 && !task.started_at) {
    note(label(task.id) + " has not run yet.");
  }
  log.print_so_far();
  return exit_ok;
}

int wait_command(Context& context, Arguments& arguments) {
  std::vector<std::string> words;
  std::optional<std::string> timeout;
  arguments.rest("ID", words, "The tasks; by default, all that are open now");
  arguments.optional("--timeout", context.as_codex_queue ? "MS" : "SECS", timeout,
                     "Give up after this long, with exit code 124");
  arguments.parse();

  const auto deadline =
      timeout ? std::optional(parse_deadline(*timeout, context.as_codex_queue)) : std::nullopt;
  std::vector<TaskId> ids = words.empty() ? context.store().open_task_ids() : std::vector<TaskId>();
  for (const std::string& word : words) {
    const TaskId id = context.store().task(parse_task_id(word)).id;
    if (std::ranges::find(ids, id) == ids.end()) {
      ids.push_back(id);
    }
  }

  const bool in_time = wait_for(context, ids, deadline);
  const std::vector<TaskView> views = views_of_remaining(context, ids);
  if (context.json) {
    json::print_tasks(views);
  } else if (ids.empty()) {
    print("No task is open.");
  } else {
    std::ranges::for_each(views, print_outcome);
  }
  if (!in_time) {
    note("the time ran out. The tasks go on; `cmdq wait` waits again.");
    return exit_timed_out;
  }
  const auto done = std::ranges::count(views, Status::done,
                                       [](const TaskView& view) { return view.task.status; });
  return std::cmp_equal(done, ids.size()) ? exit_ok : exit_failed;
}

}  // namespace cmdq::cli

#include "app/tasks/log.hpp"

#include "app/queue/watcher.hpp"
#include "app/tasks/tasks.hpp"
#include "core/store/store.hpp"

namespace cmdq::app {

void TaskLog::catch_up(Context& context, const LogListener& listener) {
  const auto runs = context.store().runs_of(task_);
  for (; runs_read_ < runs.size(); ++runs_read_) {
    read_run(context, runs[runs_read_], listener);
    if (runs[runs_read_].alive) {
      return;
    }
  }
}

void TaskLog::follow(Context& context, const LogListener& listener) {
  const os::GrowthWatch& growth = growth_.emplace();
  Watcher watcher(context);
  Message last_said;
  while (advances_alone(context, task_)) {
    growth.clear_events();
    catch_up(context, listener);
    const TaskView view = view_of(context, task_);
    if (std::exchange(last_said, view.reason) != view.reason && is_waiting(view.task.status) &&
        view.reason.code() != "starting") {
      context.notice(joined({verbatim(label(task_)), view.headline()}, " "));
    }
    watcher.sleep(std::nullopt, growth.fd());
  }
  catch_up(context, listener);
}

void TaskLog::read_run(const Context& context, const store::PastRun& run,
                       const LogListener& listener) {
  const os::RunFiles files = context.paths().run(number(run.id));
  const int ordinal = static_cast<int>(runs_read_) + 1;
  const agents::Adapter* client =
      asks_a_model(run.stage) ? &agents::adapter_for(run.agent) : nullptr;
  const auto pass_on = [&](const agents::LogEntry& entry) {
    if (!listener.on_raw_line && (listener.takes_empty_entries || !entry.text.empty())) {
      listener.on_entry(ordinal, entry);
    }
  };
  const auto on_line = [&](std::string_view line) {
    has_output_ = true;
    if (client == nullptr) {
      pass_on({agents::EntryKind::text, std::string(line)});
    } else if (listener.on_raw_line) {
      listener.on_raw_line(line);
    } else {
      std::ranges::for_each(client->readable_entries(line), pass_on);
    }
  };
  const bool is_new = !reader_;
  os::LineReader& reader = reader_ ? *reader_ : reader_.emplace(files.log);
  if (is_new) {
    has_output_ = false;
    if (listener.last_bytes && std::filesystem::exists(files.log)) {
      reader.skip_to_last(*listener.last_bytes);
    }
    watched_log_ = growth_ ? growth_->add(files.log) : os::Fd();
    if (!listener.on_raw_line) {
      listener.on_run(ordinal, run.stage, run.started_at);
    }
  }
  while (reader.read_some(on_line)) {
  }
  if (run.alive) {
    return;
  }
  reader.finish(on_line);
  reader_.reset();
  if (has_output_ && client != nullptr && client->is_noisy) {
    return;
  }
  const auto on_error = [&](std::string_view line) {
    pass_on({agents::EntryKind::error, std::string(line)});
  };
  os::LineReader errors(files.error_log);
  while (errors.read_some(on_error)) {
  }
  errors.finish(on_error);
  if (!std::filesystem::exists(files.log) &&
      !std::filesystem::exists(os::compressed_name(files.log))) {
    context.notice(message(
        "run_has_no_log",
        "run {} has no log: it never began, or is older than logs.delete_after_days.", ordinal));
  }
}

}  // namespace cmdq::app

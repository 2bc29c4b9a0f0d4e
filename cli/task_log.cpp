#include "cli/task_log.hpp"

#include "cli/watcher.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

using agents::EntryKind;

void print_tool_output(std::string_view output) {
  constexpr std::size_t lines_shown = 6;
  const auto lines = text::split(text::trim(output), '\n');
  for (std::size_t index = 0; index < std::min(lines.size(), lines_shown); ++index) {
    print("    " + text::fit(lines[index], 300), Style::dim);
  }
  if (lines.size() > lines_shown) {
    print("    … " + text::count_of(lines.size() - lines_shown, "more line") + "; --raw has all",
          Style::dim);
  }
}

}  // namespace

TaskLog::TaskLog(Context& context, TaskId task, bool raw)
    : context_(context), task_(task), raw_(raw) {}

void TaskLog::print_so_far() {
  catch_up();
  if (context_.json) {
    array_.close();
  }
}

void TaskLog::follow() {
  const os::GrowthWatch& growth = growth_.emplace();
  Watcher watcher(context_);
  Message last_said;
  while (advances_alone(context_, task_)) {
    growth.clear_events();
    catch_up();
    const TaskView view = view_of(context_, task_);
    const bool worth_saying = is_waiting(view.task.status) && view.reason.code() != "starting";
    if (std::exchange(last_said, view.reason) != view.reason && worth_saying) {
      note(label(task_) + " " + view.headline());
    }
    watcher.sleep(std::nullopt, growth.fd());
  }
  print_so_far();
}

void TaskLog::catch_up() {
  const auto runs = context_.store().runs_of(task_);
  for (; runs_printed_ < runs.size(); ++runs_printed_) {
    print_run(runs[runs_printed_]);
    if (runs[runs_printed_].alive) {
      return;
    }
  }
}

void TaskLog::print_run(const store::PastRun& run) {
  const os::RunFiles files = context_.paths().run(number(run.id));
  const bool is_new = !reader_;
  os::LineReader& reader = reader_ ? *reader_ : reader_.emplace(files.log);
  if (is_new) {
    adapter_ = run.stage == Stage::agent ? &agents::adapter_for(run.agent) : nullptr;
    has_output_ = false;
    watched_log_ = growth_ ? growth_->add(files.log) : os::Fd();
    print_entry({EntryKind::note,
                 "run " + std::to_string(runs_printed_ + 1) +
                     (adapter_ == nullptr ? ", the " + std::string(name_of(run.stage)) : "") +
                     ", started " + text::local_time(run.started_at, now())});
  }
  const auto on_line = [this](std::string_view line) {
    has_output_ = true;
    print_line(line);
  };

  while (reader.read_some(on_line)) {
  }
  if (run.alive) {
    return;
  }
  reader.finish(on_line);
  reader_.reset();
  if (has_output_ && adapter_ != nullptr && adapter_->is_noisy) {
    return;
  }
  const auto on_error = [this](std::string_view line) {
    print_entry({EntryKind::error, std::string(line)});
  };
  os::LineReader errors(files.error_log);
  while (errors.read_some(on_error)) {
  }
  errors.finish(on_error);
  if (!std::filesystem::exists(files.log) &&
      !std::filesystem::exists(os::compressed_name(files.log))) {
    note("run " + std::to_string(runs_printed_ + 1) +
         " has no log: it never began, or is older than logs.delete_after_days.");
  }
}

void TaskLog::print_line(std::string_view line) {
  if (adapter_ == nullptr) {
    print_entry({EntryKind::text, std::string(line)});
  } else if (!raw_) {
    for (const auto& entry : adapter_->readable_entries(line)) {
      print_entry(entry);
    }
  } else if (context_.json) {
    array_.add_raw(line);
  } else {
    print_data(std::string(line) + '\n');
  }
}

void TaskLog::print_entry(const agents::LogEntry& entry) {
  if (raw_ || entry.text.empty()) {
    return;
  }
  if (context_.json) {
    array_.add(static_cast<int>(runs_printed_) + 1, entry);
    return;
  }
  switch (entry.kind) {
    case EntryKind::note:
      print("-- " + entry.text, Style::dim);
      break;
    case EntryKind::text:
      print_quoted(entry.text);
      break;
    case EntryKind::tool:
      print("> " + entry.text, Style::cyan);
      break;
    case EntryKind::output:
      print_tool_output(entry.text);
      break;
    case EntryKind::error:
      print("! " + entry.text, Style::red);
      break;
  }
}

}  // namespace cmdq::cli

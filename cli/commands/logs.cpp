#include "app/input.hpp"
#include "cli/invocation.hpp"
#include "cli/print/print.hpp"
#include "core/text/json.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

int show_broker_log(Invocation& in, bool follows) {
  if (follows && in.json) {
    throw BadInput(message("broker_log_never_ends",
                           "the broker's log never ends, so --follow cannot go with --json."));
  }
  const os::Paths& paths = in.context().paths();
  os::LineReader older(paths.older_broker_log());
  os::LineReader reader(paths.broker_log());
  api::Json lines = api::Json::array();
  const auto catch_up = [&](os::LineReader& log) {
    while (log.read_some(
        [&](std::string_view line) { in.json ? lines.push_back(line) : in.out.line(line); })) {
    }
  };
  catch_up(older);
  catch_up(reader);
  if (!follows) {
    return in.show(lines, [] {});
  }
  paths.create_state_directories();
  const os::GrowthWatch growth;
  const os::Fd watched = growth.add(paths.broker_log());
  while (true) {
    growth.clear_events();
    catch_up(reader);
    os::wait_for_any({growth.fd()}, std::nullopt);
  }
}

// One array, printed an item at a time because a log may not fit in memory.
app::LogListener json_log_printer(const Printer& out, bool is_raw, bool& is_empty) {
  const auto add = [&out, &is_empty](const std::string& item) {
    out.data((std::exchange(is_empty, false) ? "[\n" : ",\n") + item);
  };
  const auto add_entry = [add](int run, const agents::LogEntry& entry) {
    add(api::dumped({{"run", run}, {"kind", name_of(entry.kind)}, {"text", entry.text}}));
  };
  if (is_raw) {
    return {.on_raw_line = [add](std::string_view line) {
      const std::string mended = text::mended_json(line);
      add(api::Json::accept(mended) ? mended : api::dumped(line));
    }};
  }
  return {.on_run =
              [add_entry](int run, Stage stage, WallTime at) {
                add_entry(run,
                          {agents::EntryKind::note, app::describe_run(run, stage, at).english()});
              },
          .on_entry = add_entry};
}

}  // namespace

int logs_command(Invocation& in) {
  std::string subject;
  bool follows = false;
  bool is_raw = false;
  in.required("ID", subject, "The task, or the word broker");
  in.flag("-f,--follow", follows, "Keep printing until the task ends or needs you");
  in.flag("--raw", is_raw, "The client's own output, unabridged");
  in.parse();
  if (text::same_ignoring_case(subject, "broker")) {
    return show_broker_log(in, follows);
  }
  const Task task = in.call(app::stored_task, app::parse_task_id(subject));
  if (!follows && task.runs == 0 && !task.started_at) {
    Printer::note(label(task.id) + " has not run yet.");
  }
  bool is_empty = true;
  app::LogListener listener =
      in.json ? json_log_printer(in.out, is_raw, is_empty) : log_printer(in.out);
  if (is_raw && !in.json) {
    listener.on_raw_line = [&](std::string_view line) { in.out.data(std::string(line) + '\n'); };
  }
  app::TaskLog log(task.id);
  follows ? log.follow(in.context(), listener) : log.catch_up(in.context(), listener);
  if (in.json) {
    in.out.data(is_empty ? "[]\n" : "\n]\n");
  }
  return exit_ok;
}

}  // namespace cmdq::cli

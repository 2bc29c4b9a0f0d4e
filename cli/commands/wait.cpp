#include "cli/invocation.hpp"
#include "cli/print/print.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

Millis parse_timeout(const std::string& word, bool in_millis) {
  const auto amount = text::parse_decimal(text::trim(word));
  const std::chrono::duration<double> seconds(amount.value_or(-1) / (in_millis ? 1000 : 1));
  if (seconds.count() >= 0 && seconds.count() < 1e9) {
    return std::chrono::ceil<Millis>(seconds);
  }
  throw BadInput(message(
      "bad_timeout", "--timeout must be a number of {}, not \"{}\"",
      in_millis ? message("milliseconds", "milliseconds") : message("seconds", "seconds"), word));
}

}  // namespace

int wait_command(Invocation& in) {
  app::Selection selection;
  std::optional<std::string> timeout;
  in.rest("ID", selection.words, "The tasks, as 12 or 3-9; by default, all that are open now");
  in.optional("--tag", "TAG", selection.tag, "The tasks with this tag");
  in.optional("--timeout", in.program.is_codex_queue ? "MS" : "SECS", timeout,
              "Give up after this long, with exit code 124");
  in.parse();
  const std::vector<TaskId> ids = selection.words.empty() && !selection.tag
                                      ? std::vector<TaskId>()
                                      : in.call(app::select_tasks, selection);
  const app::Waited waited = in.call(
      app::wait_for_tasks, ids,
      timeout ? std::optional(parse_timeout(*timeout, in.program.is_codex_queue)) : std::nullopt);
  in.show(waited.views, [&] {
    if (waited.asked_for == 0) {
      in.out.line("No task is open.");
    }
    for (const app::TaskView& view : waited.views) {
      print_outcome(in.out, view);
    }
  });
  if (!waited.is_in_time) {
    Printer::note(in.out.advice("the time ran out. The tasks go on; `cmdq wait` waits again."));
    return exit_timed_out;
  }
  const auto done = std::ranges::count(waited.views, Status::done,
                                       [](const app::TaskView& view) { return view.task.status; });
  return std::cmp_equal(done, waited.asked_for) ? exit_ok : exit_failed;
}

}  // namespace cmdq::cli

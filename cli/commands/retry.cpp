#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int retry_command(Invocation& in) {
  RetryOptions options;
  bool remembers = false;
  in.flag("--fresh", options.fresh, "Run the prompt, and any unanswered reply, in a new session");
  in.flag("--allow-denied", options.allow_denied, "Allow exactly what it was denied");
  in.repeated("--allow", "RULE", options.allow, "Grant a tool, as in 'Bash(npm test:*)'");
  in.flag("--remember", remembers, "Grant those to the project's other tasks too");
  return for_each_selected(in, parse_with_selection(in), Order::as_named, [&](TaskId id) {
    return told(in, in.call(app::retry_task, id, options, remembers));
  });
}

}  // namespace cmdq::cli

// cmdq-hook statusline [--segment] [--then COMMAND]
// cmdq-hook event
//
// Claude runs this on every refresh and every tool call. It opens no database, waits on no lock,
// and exits 0 whatever happens.

#include <csignal>
#include <span>

#include "core/os/socket.hpp"
#include "hook/events.hpp"
#include "hook/slash.hpp"
#include "statusline/figures.hpp"
#include "statusline/line.hpp"
#include "statusline/own_line.hpp"

namespace cmdq::hook {
namespace {

using statusline::Payload;
using Publish = bool (*)(board::Board&, const Payload&, const board::Origin&);

board::Time now() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

bool inside_a_run() {
  return os::env("CMDQ_RUN").has_value();
}

// Returns the queue's summary. With no usable board, the rest of the hook's work goes on.
board::Summary publish(Publish write, const Payload& payload) {
  try {
    const os::Paths paths = os::Paths::from_environment();
    board::Board board(paths);
    if (!payload.session_id.empty() && !inside_a_run() &&
        write(board, payload, statusline::origin_of(payload, now()))) {
      os::ring(paths.socket());
    }
    return board.summary().load().value_or(board::Summary());
  } catch (const std::exception&) {
    return {};
  }
}

std::string status_line(std::span<char*> options, const std::string& input) {
  bool wants_segment = false;
  std::optional<std::string> own_command;
  for (std::size_t at = 0; at < options.size(); ++at) {
    const std::string_view option = options[at];
    wants_segment = wants_segment || option == "--segment";
    if (option == "--then" && at + 1 < options.size()) {
      own_command = options[++at];
    }
  }
  // First, because Claude may end this call before the user's own command is through.
  const Payload payload = statusline::parse_payload(input);
  const board::Summary queue = publish(statusline::publish_figures, payload);

  const statusline::Look look{.now = now(), .colour = !os::env("NO_COLOR")};
  if (!own_command) {
    return statusline::draw_line(payload, queue, look) + '\n';
  }
  std::string line = statusline::run_own_line(*own_command, input);
  const std::string segment = wants_segment ? statusline::draw_segment(payload, queue, look) : "";
  if (!segment.empty()) {
    line.erase(line.find_last_not_of("\r\n") + 1);
    line.append(line.empty() ? "" : " · ").append(segment).append("\n");
  }
  return line;
}

std::string event(const std::string& input) {
  if (inside_a_run()) {
    return "";
  }
  const Payload payload = statusline::parse_payload(input);
  publish(publish_activity, payload);
  return is_slash_command(payload) ? answer_slash_command(payload) : "";
}

void run(std::span<char*> words) {
  const std::string_view mode = words.size() > 1 ? words[1] : "";
  if (mode != "statusline" && mode != "event") {
    os::write_all(STDERR_FILENO, "cmdq-hook is run by Claude Code. `cmdq setup` connects it.\n",
                  "stderr");
    return;
  }
  const std::string input = os::read_up_to(STDIN_FILENO, statusline::max_payload_bytes + 1);
  if (input.size() <= statusline::max_payload_bytes) {
    os::write_all(STDOUT_FILENO,
                  mode == "event" ? event(input) : status_line(words.subspan(2), input), "stdout");
  }
}

}  // namespace
}  // namespace cmdq::hook

int main(int argc, char** argv) {
  // A board cut short under its mapping, a closed output and a file size limit.
  for (const int fault : {SIGBUS, SIGPIPE, SIGXFSZ}) {
    std::signal(fault, [](int) { ::_exit(0); });
  }
  try {
    cmdq::hook::run({argv, static_cast<std::size_t>(argc)});
  } catch (...) {
    return 0;  // Any other code would put an error in front of the user, or block their tool.
  }
  return 0;
}

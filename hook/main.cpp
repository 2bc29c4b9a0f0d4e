// cmdq-hook statusline [--segment] [--then COMMAND]
// cmdq-hook event [--deadline-secs N]
//
// Claude runs this on every refresh and every tool call. It opens no database, waits on no lock,
// and exits 0 whatever happens.

#include <csignal>
#include <span>

#include "core/os/process.hpp"
#include "core/os/socket.hpp"
#include "hook/attention.hpp"
#include "hook/events.hpp"
#include "hook/slash.hpp"
#include "statusline/figures.hpp"
#include "statusline/line.hpp"
#include "statusline/own_line.hpp"

namespace cmdq::hook {
namespace {

using statusline::Payload;

board::Time now() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

bool inside_a_run() {
  return os::env("CMDQ_RUN").has_value();
}

// Returns the queue's summary. With no usable board, the rest of the hook's work goes on.
template <class Publish>
board::Summary publish(const Publish& write, const Payload& payload) {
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

// Returns only if `cmdq` is missing.
void hand_over(std::span<char*> options, const std::string& input, bool was_mid_turn) {
  const os::Path cmdq = os::sibling_program("cmdq");
  std::vector<std::string> words{cmdq, "hook", "attend"};
  words.insert(words.end(), options.begin(), options.end());
  if (was_mid_turn) {
    words.emplace_back("--mid-turn");
  }
  ::dup2(os::file_holding(input).get(), STDIN_FILENO);
  os::become(cmdq, std::move(words));
}

std::string event(std::span<char*> options, const std::string& input) {
  if (inside_a_run()) {
    return "";
  }
  const Payload payload = statusline::parse_payload(input);
  bool was_mid_turn = false;
  publish(
      [&](board::Board& board, const Payload& same, const board::Origin& origin) {
        was_mid_turn = is_mid_turn(last_state(board, origin));
        return publish_activity(board, same, origin);
      },
      payload);
  if (is_slash_command(payload)) {
    return answer_slash_command(payload);
  }

  const Attention attention = attention_for(payload, os::Paths::from_environment());
  if (attention.needs_cmdq) {
    hand_over(options, input, was_mid_turn);
  }
  return attention.answer;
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
    os::write_all(
        STDOUT_FILENO,
        mode == "event" ? event(words.subspan(2), input) : status_line(words.subspan(2), input),
        "stdout");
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
